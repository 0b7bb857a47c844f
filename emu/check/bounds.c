/* bounds.c: where an access lands, judged by the object that its pointer came from. */
#include "emu/check/bounds.h"

#include "emu/check/describe.h"
#include "emu/support/arithmetic.h"

#include <inttypes.h>

enum { NULL_PAGE_BYTES = 64 * 1024 };

struct access {
    struct cushim_site *site;
    struct cushim_pointer pointer;
    uint64_t bytes;
};

static const struct cushim_target invalid = {.is_valid = false}, unshadowed = {.is_valid = true};

static const char *verb_of(const struct access *access)
{
    return access->site->flags & CUSHIM_SITE_WRITES ? "write" : "read";
}

static bool fits(const struct access *access, const char *start, uint64_t size)
{
    return cushim_lies_within(access->pointer.address, access->bytes, start, size);
}

static bool is_in_window(const char *address, uint64_t bytes)
{
    return cushim_lies_within(address, bytes, cushim_checked_block->window, CUSHIM_SHARED_WINDOW_BYTES);
}

static struct cushim_target report_overrun(const struct access *access, const char *start, uint64_t size,
                                           const struct cushim_object *object)
{
    struct cushim_finding *finding = cushim_finding_begin(CUSHIM_KIND_OUT_OF_BOUNDS, access->site);
    if (!finding)
        return invalid;
    char text[CUSHIM_DESCRIPTION_BYTES];
    bool is_dynamic = access->pointer.extent == CUSHIM_EXTENT_DYNAMIC_SHARED;
    const char *what = is_dynamic ? "dynamic shared memory" : cushim_describe_memory(access->site, object, text);
    if (!is_dynamic && !object && !access->site->object && !is_in_window(start, 1))
        what = "an array";
    cushim_finding_state(finding, "%" PRIu64 "-byte %s at offset %td of %s, which ends at %" PRIu64, access->bytes,
                         verb_of(access), access->pointer.address - start, what, size);
    cushim_relate_object(finding, object);
    cushim_finding_advise(finding, is_dynamic
                                       ? "check the index, and that the launch's third argument is in bytes"
                                       : "guard the index against the size, and check that sizes are in the same unit");
    return invalid;
}

static struct cushim_target report_freed(const struct access *access, const struct cushim_object *object)
{
    struct cushim_finding *finding = cushim_finding_begin(CUSHIM_KIND_USE_AFTER_FREE, access->site);
    if (!finding)
        return invalid;
    cushim_finding_state(finding, "%s of a %" PRIu64 "-byte allocation that has been freed", verb_of(access),
                         object->bytes);
    cushim_relate_object(finding, object);
    cushim_finding_advise(finding, "update every copy of the pointer when the memory is replaced, or free it later");
    return invalid;
}

static struct cushim_target report_stray(const struct access *access)
{
    bool is_null = (uintptr_t)access->pointer.root < NULL_PAGE_BYTES;
    struct cushim_finding *finding =
        cushim_finding_begin(is_null ? CUSHIM_KIND_OUT_OF_BOUNDS : CUSHIM_KIND_HOST_POINTER, access->site);
    if (!finding)
        return invalid;
    cushim_finding_state(finding, is_null ? "%s at %p, through a null pointer" : "%s at %p, which is not device memory",
                         verb_of(access), (void *)access->pointer.address);
    cushim_finding_advise(finding,
                          is_null ? "check that the allocation succeeded, and that its pointer is the one passed"
                                  : "pass memory from cudaMalloc, cudaMallocManaged or cudaHostAlloc, and copy to it");
    return invalid;
}

static struct cushim_target in_window(const struct access *access)
{
    struct cushim_checked_block *block = cushim_checked_block;
    uint64_t offset = (uint64_t)(access->pointer.address - block->window);
    /* The headers' own exchanges, which they order by other means. */
    if (offset >= CUSHIM_SHARED_SCRATCH_START && offset < CUSHIM_SHARED_WINDOW_BYTES)
        return unshadowed;
    if (fits(access, block->window + CUSHIM_SHARED_COMMON_START,
             CUSHIM_SHARED_SCRATCH_START - CUSHIM_SHARED_COMMON_START))
        block->common_bytes = larger(block->common_bytes, offset + access->bytes - CUSHIM_SHARED_COMMON_START);
    else if (!fits(access, block->window, block->own_bytes))
        return report_overrun(access, block->window, block->own_bytes, NULL);
    return (struct cushim_target){block->shadow, offset, true, true};
}

static struct cushim_target in_object(const struct access *access, const struct cushim_object *object)
{
    if (object->is_freed)
        return report_freed(access, object);
    if (!fits(access, object->start, object->bytes))
        return report_overrun(access, object->start, object->bytes, object);
    return (struct cushim_target){object->shadow, (uint64_t)(access->pointer.address - object->start), true, false};
}

/* A pointer may be biased far outside its array, to be indexed back into it. Such a root tells nothing. */
static const struct cushim_object *object_of(struct cushim_pointer pointer)
{
    const struct cushim_object *object = cushim_object_find(pointer.root);
    if (object && cushim_lies_within(pointer.root, 0, object->start, object->bytes))
        return object;
    const struct cushim_object *landed = cushim_object_find(pointer.address);
    return landed ? landed : object;
}

struct cushim_target cushim_locate(struct cushim_site *site, struct cushim_pointer pointer, uint64_t bytes)
{
    struct cushim_target target = cushim_locate_quickly(pointer, bytes);
    if (target.is_valid)
        return target;
    const struct access access = {site, pointer, bytes};
    const struct cushim_grid *grid = cushim_checked_block->grid;
    uint64_t extent = pointer.extent == CUSHIM_EXTENT_DYNAMIC_SHARED ? grid->dynamic_shared_bytes : pointer.extent;
    if (pointer.extent != CUSHIM_EXTENT_UNKNOWN && !fits(&access, pointer.root, extent))
        return report_overrun(&access, pointer.root, extent, NULL);

    if (is_in_window(pointer.root, 1) || is_in_window(pointer.address, bytes))
        return in_window(&access);
    if (cushim_is_on_kernel_stack(pointer.address) || fits(&access, grid->parameters, grid->kernel->parameter_bytes))
        return unshadowed;
    const struct cushim_object *object = object_of(pointer);
    return object ? in_object(&access, object) : report_stray(&access);
}
