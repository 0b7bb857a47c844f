/* managed.c: managed memory. Host and devices share one copy, so advice and prefetches are only remembered. */
#include "emu/api/managed.h"

#include "emu/api/context.h"
#include "emu/api/memory.h"
#include "emu/api/stream.h"
#include "emu/support/arithmetic.h"

#include <stdlib.h>

enum { PAGE_BYTES = 4096 };

/* Whether a processor has been said to access a page is a topic of its own; the host comes first. */
enum topic { READ_MOSTLY, PREFERRED_LOCATION, LAST_PREFETCH, ACCESSED_BY_HOST, ACCESSED_BY_DEVICE };

/* What was last said, on one topic, of whole pages. Notes on a topic never overlap. */
struct note {
    struct cushim_api_handle handle;
    uintptr_t start, end;
    int topic, value;
    int device; /* that allocated the memory */
};

static struct cushim_api_kind notes = {.object_bytes = sizeof(struct note)};

cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned flags)
{
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
        return cushim_api_result(cudaErrorInvalidValue);
    return cushim_api_allocate(pointer, bytes, CUSHIM_MEMORY_MANAGED, flags, __builtin_return_address(0));
}

/* Fills in the pages and the device of a note on a range of managed memory. */
static cudaError_t find_pages(struct note *note, const void *pointer, size_t bytes)
{
    cudaError_t err = cushim_api_enter(NULL);
    if (err)
        return err;
    struct cushim_api_place place = cushim_api_place_of(pointer);
    bool migrates =
        place.type == cudaMemoryTypeManaged || (place.type == cudaMemoryTypeUnregistered && cushim_settings()->hmm);
    if (!migrates || bytes == 0 || bytes > place.bytes_left)
        return cushim_api_result(cudaErrorInvalidValue);
    note->start = (uintptr_t)pointer / PAGE_BYTES * PAGE_BYTES;
    note->end = round_up((uintptr_t)pointer + bytes, PAGE_BYTES);
    note->device = place.device;
    return cudaSuccess;
}

static bool add_note(const struct note *model, uintptr_t start, uintptr_t end)
{
    if (start >= end)
        return true;
    struct note *note = cushim_api_handle_create(&notes);
    if (!note)
        return false;
    note->start = start;
    note->end = end;
    note->topic = model->topic;
    note->value = model->value;
    note->device = model->device;
    return true;
}

/* Takes the pages of `range` out of the notes on its topic, or on all topics. */
static bool erase(const struct note *range, bool all_topics)
{
    CUSHIM_API_LOCKED;
    struct cushim_api_handle *next;
    for (struct cushim_api_handle *each = notes.live; each; each = next) {
        next = each->next;
        struct note *note = (struct note *)each;
        if ((!all_topics && note->topic != range->topic) || note->end <= range->start || note->start >= range->end)
            continue;
        if (!add_note(note, note->start, range->start) || !add_note(note, range->end, note->end))
            return false;
        cushim_api_handle_destroy(note);
    }
    return true;
}

static cudaError_t remember(const struct note *note, bool is_set)
{
    CUSHIM_API_LOCKED;
    return cushim_api_memory_result(erase(note, false) && (!is_set || add_note(note, note->start, note->end)));
}

/* The value that every page of `range` has on a topic, or else `otherwise`. */
static int recall(const struct note *range, int topic, int otherwise)
{
    CUSHIM_API_LOCKED;
    uintptr_t covered = 0;
    int value = otherwise;
    for (const struct cushim_api_handle *each = notes.live; each; each = each->next) {
        const struct note *note = (const struct note *)each;
        uintptr_t start = larger(note->start, range->start);
        uintptr_t end = smaller(note->end, range->end);
        if (note->topic != topic || start >= end)
            continue;
        if (covered && note->value != value)
            return otherwise;
        value = note->value;
        covered += end - start;
    }
    return covered == range->end - range->start ? value : otherwise;
}

void cushim_api_advice_forget(const void *start)
{
    struct note range = {0};
    if (find_pages(&range, start, cushim_api_place_of(start).bytes_left) == cudaSuccess)
        erase(&range, true);
}

static void forget_if_on(void *note, int device)
{
    if (((struct note *)note)->device == device)
        cushim_api_handle_destroy(note);
}

void cushim_api_advice_reset(int device)
{
    cushim_api_handle_visit(&notes, forget_if_on, device);
}

/* A device's number, or cudaCpuDeviceId. */
static cudaError_t find_processor(int *processor, struct cudaMemLocation location)
{
    *processor = location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
    if (location.type == cudaMemLocationTypeDevice)
        return cushim_api_check_ordinal(location.id);
    return cushim_api_require(location.type >= cudaMemLocationTypeHost &&
                              location.type <= cudaMemLocationTypeHostNumaCurrent);
}

cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation location)
{
    struct note note = {.value = 1};
    cudaError_t err = find_pages(&note, pointer, bytes);
    if (err)
        return err;
    switch (advice) {
    case cudaMemAdviseSetReadMostly:
    case cudaMemAdviseUnsetReadMostly:
        note.topic = READ_MOSTLY;
        return remember(&note, advice == cudaMemAdviseSetReadMostly);
    case cudaMemAdviseSetPreferredLocation:
        note.topic = PREFERRED_LOCATION;
        err = find_processor(&note.value, location);
        return err ? err : remember(&note, true);
    case cudaMemAdviseUnsetPreferredLocation:
        note.topic = PREFERRED_LOCATION;
        return remember(&note, false);
    case cudaMemAdviseSetAccessedBy:
    case cudaMemAdviseUnsetAccessedBy:
        err = find_processor(&note.value, location);
        if (err)
            return err;
        note.topic = ACCESSED_BY_DEVICE + note.value;
        return remember(&note, advice == cudaMemAdviseSetAccessedBy);
    }
    return cushim_api_result(cudaErrorInvalidValue);
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, struct cudaMemLocation location, unsigned flags,
                                 cudaStream_t stream)
{
    struct note note = {.topic = LAST_PREFETCH};
    cudaError_t err = cushim_api_stream_enter_uncaptured(&stream);
    if (!err)
        err = cushim_api_require(flags == 0);
    if (!err)
        err = find_pages(&note, pointer, bytes);
    if (!err)
        err = find_processor(&note.value, location);
    return err ? err : remember(&note, true);
}

static void list_accessors(int *processors, size_t capacity, const struct note *range)
{
    size_t count = 0;
    for (int topic = ACCESSED_BY_HOST; topic < ACCESSED_BY_DEVICE + cushim_gpu_count() && count < capacity; topic++) {
        processors[count] = recall(range, topic, cudaInvalidDeviceId);
        count += processors[count] != cudaInvalidDeviceId;
    }
    while (count < capacity)
        processors[count++] = cudaInvalidDeviceId;
}

static int location_type(int processor)
{
    if (processor == cudaInvalidDeviceId)
        return cudaMemLocationTypeInvalid;
    return processor == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
}

cudaError_t cudaMemRangeGetAttribute(void *value, size_t value_bytes, enum cudaMemRangeAttribute attribute,
                                     const void *pointer, size_t bytes)
{
    struct note range = {0};
    cudaError_t err = find_pages(&range, pointer, bytes);
    if (err)
        return err;
    int *answer = value;
    size_t count = value_bytes / sizeof *answer;
    if (!answer || count == 0 || value_bytes % sizeof *answer ||
        (count > 1 && attribute != cudaMemRangeAttributeAccessedBy))
        return cushim_api_result(cudaErrorInvalidValue);
    switch (attribute) {
    case cudaMemRangeAttributeReadMostly:
        *answer = recall(&range, READ_MOSTLY, 0);
        return cudaSuccess;
    case cudaMemRangeAttributeAccessedBy:
        list_accessors(answer, count, &range);
        return cudaSuccess;
    case cudaMemRangeAttributePreferredLocation:
    case cudaMemRangeAttributePreferredLocationId:
        *answer = recall(&range, PREFERRED_LOCATION, cudaInvalidDeviceId);
        return cudaSuccess;
    case cudaMemRangeAttributePreferredLocationType:
        *answer = location_type(recall(&range, PREFERRED_LOCATION, cudaInvalidDeviceId));
        return cudaSuccess;
    case cudaMemRangeAttributeLastPrefetchLocation:
    case cudaMemRangeAttributeLastPrefetchLocationId:
        *answer = recall(&range, LAST_PREFETCH, cudaInvalidDeviceId);
        return cudaSuccess;
    case cudaMemRangeAttributeLastPrefetchLocationType:
        *answer = location_type(recall(&range, LAST_PREFETCH, cudaInvalidDeviceId));
        return cudaSuccess;
    }
    return cushim_api_result(cudaErrorInvalidValue);
}

cudaError_t cudaMemRangeGetAttributes(void **values, size_t *value_bytes, enum cudaMemRangeAttribute *attributes,
                                      size_t count, const void *pointer, size_t bytes)
{
    cudaError_t err = cushim_api_require(values && value_bytes && attributes && count > 0);
    for (size_t i = 0; !err && i < count; i++)
        err = cudaMemRangeGetAttribute(values[i], value_bytes[i], attributes[i], pointer, bytes);
    return err;
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t bytes, unsigned flags)
{
    cudaError_t err = cushim_api_stream_enter_uncaptured(&stream);
    if (err)
        return err;
    struct cushim_api_place place = cushim_api_place_of(pointer);
    bool valid_flags = flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
                       (flags == cudaMemAttachSingle && stream->role != CUSHIM_API_LEGACY_STREAM);
    return cushim_api_require(valid_flags && place.type == cudaMemoryTypeManaged &&
                              (bytes == 0 || bytes == place.bytes_left));
}
