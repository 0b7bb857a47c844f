/* managed.c: managed memory. Host and devices share one copy, so advice and prefetches are only remembered. */
#include "emu/api/managed.h"

#include "emu/api/context.h"
#include "emu/api/memory.h"
#include "emu/support/arithmetic.h"

enum { PAGE_BYTES = 4096 };

static struct cushim_api_kind notes = {CUSHIM_API_ON_DEVICE(struct cushim_api_advice)};

static void set_pages(struct cushim_api_advice *note, const void *pointer, size_t bytes)
{
    note->start = (uintptr_t)pointer / PAGE_BYTES * PAGE_BYTES;
    note->end = round_up((uintptr_t)pointer + bytes, PAGE_BYTES);
}

cudaError_t cushim_api_advice_find_pages(struct cushim_api_advice *note, const void *pointer, size_t bytes)
{
    cudaError_t err = cushim_api_enter(NULL);
    if (err)
        return err;
    struct cushim_api_place place = cushim_api_place_of(pointer);
    bool migrates =
        place.type == cudaMemoryTypeManaged || (place.type == cudaMemoryTypeUnregistered && cushim_settings()->hmm);
    if (!migrates || bytes == 0 || bytes > place.bytes_left)
        return cushim_api_result(cudaErrorInvalidValue);
    set_pages(note, pointer, bytes);
    note->device = place.device;
    return cudaSuccess;
}

static bool add_note(const struct cushim_api_advice *model, uintptr_t start, uintptr_t end)
{
    if (start >= end)
        return true;
    struct cushim_api_advice *note = cushim_api_handle_create(&notes);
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
static bool erase(const struct cushim_api_advice *range, bool all_topics)
{
    CUSHIM_API_LOCKED;
    struct cushim_api_handle *next;
    for (struct cushim_api_handle *each = notes.live; each; each = next) {
        next = each->next;
        struct cushim_api_advice *note = (struct cushim_api_advice *)each;
        if ((!all_topics && note->topic != range->topic) || note->end <= range->start || note->start >= range->end)
            continue;
        if (!add_note(note, note->start, range->start) || !add_note(note, range->end, note->end))
            return false;
        cushim_api_handle_destroy(note);
    }
    return true;
}

cudaError_t cushim_api_advice_remember(const struct cushim_api_advice *note, bool is_set)
{
    CUSHIM_API_LOCKED;
    return cushim_api_memory_result(erase(note, false) && (!is_set || add_note(note, note->start, note->end)));
}

int cushim_api_advice_recall(const struct cushim_api_advice *range, int topic, int otherwise)
{
    CUSHIM_API_LOCKED;
    uintptr_t covered = 0;
    int value = otherwise;
    for (const struct cushim_api_handle *each = notes.live; each; each = each->next) {
        const struct cushim_api_advice *note = (const struct cushim_api_advice *)each;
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
    struct cushim_api_advice range = {0};
    set_pages(&range, start, cushim_api_place_of(start).bytes_left);
    erase(&range, true);
}

void cushim_api_advice_reset(int device)
{
    cushim_api_handle_visit(&notes, cushim_api_handle_destroy, device);
}
