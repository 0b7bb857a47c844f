/* words.c: a write is a small copy, and a wait is a host function that watches the word. */
#include "emu/api/words.h"

#include "emu/api/memory.h"
#include "emu/core/memory/protection.h"
#include "emu/core/os/pthreads.h"
#include "emu/support/arithmetic.h"

#include <string.h>

enum { MOST_STEPS = 256, FIRST_PAUSE_NANOSECONDS = 10000 };

static bool is_wait(CUstreamBatchMemOpType type)
{
    return type == CU_STREAM_MEM_OP_WAIT_VALUE_32 || type == CU_STREAM_MEM_OP_WAIT_VALUE_64;
}

static bool is_write(CUstreamBatchMemOpType type)
{
    return type == CU_STREAM_MEM_OP_WRITE_VALUE_32 || type == CU_STREAM_MEM_OP_WRITE_VALUE_64;
}

static size_t word_bytes(CUstreamBatchMemOpType type)
{
    return type == CU_STREAM_MEM_OP_WAIT_VALUE_64 || type == CU_STREAM_MEM_OP_WRITE_VALUE_64 ? 8 : 4;
}

static bool is_word(CUdeviceptr address, CUstreamBatchMemOpType type)
{
    struct cushim_api_place place = cushim_api_place_of((void *)(uintptr_t)address);
    return place.type != cudaMemoryTypeUnregistered && address % word_bytes(type) == 0 &&
           cushim_api_place_holds(&place, &(struct cushim_box){word_bytes(type), 1, 1}, &(struct cushim_pitch){0, 0},
                                  is_write(type));
}

static cudaError_t check_step(const CUstreamBatchMemOpParams *step)
{
    CUstreamBatchMemOpType type = step->operation;
    if (type == CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES ||
        (is_wait(type) && step->waitValue.flags & CU_STREAM_WAIT_VALUE_FLUSH))
        return cudaErrorNotSupported;
    if (is_wait(type))
        return cushim_api_require(step->waitValue.flags <= CU_STREAM_WAIT_VALUE_NOR &&
                                  is_word(step->waitValue.address, type));
    if (is_write(type))
        return cushim_api_require(step->writeValue.flags == 0 && is_word(step->writeValue.address, type));
    return cushim_api_require(type == CU_STREAM_MEM_OP_BARRIER &&
                              step->memoryBarrier.flags <= CU_STREAM_MEMORY_BARRIER_TYPE_GPU);
}

cudaError_t cushim_api_words_check(const struct cushim_api_words *words)
{
    cudaError_t err =
        cushim_api_require(words->flags == 0 && words->count <= MOST_STEPS && (words->steps || !words->count));
    for (unsigned i = 0; !err && i < words->count; i++)
        err = check_step(&words->steps[i]);
    return err;
}

bool cushim_api_words_own(struct cushim_api_words *words)
{
    CUstreamBatchMemOpParams *copy = calloc(words->count + 1, sizeof *copy);
    for (unsigned i = 0; copy && i < words->count; i++)
        copy[i] = words->steps[i];
    words->steps = copy;
    return copy;
}

struct wait {
    struct CUstreamMemOpWaitValueParams_st step;
    int device;
};

/* A narrow word stands in the high half, so that it wraps around as a wide one does. */
static bool is_met(const struct CUstreamMemOpWaitValueParams_st *step)
{
    bool is_wide = word_bytes(step->operation) == 8;
    uint64_t wanted = is_wide ? step->value64 : (uint64_t)step->value << 32;
    cushim_protection_enter();
    uint64_t word = is_wide ? *(_Atomic uint64_t *)(uintptr_t)step->address
                            : (uint64_t)*(_Atomic uint32_t *)(uintptr_t)step->address << 32;
    cushim_protection_leave();
    switch (step->flags) {
    case CU_STREAM_WAIT_VALUE_GEQ:
        return (int64_t)(word - wanted) >= 0;
    case CU_STREAM_WAIT_VALUE_EQ:
        return word == wanted;
    case CU_STREAM_WAIT_VALUE_AND:
        return word & wanted;
    default:
        return ~(word | wanted) >> (is_wide ? 0 : 32);
    }
}

static void watch(void *data, enum cushim_fault fault)
{
    struct wait *wait = data;
    for (uint64_t pause = FIRST_PAUSE_NANOSECONDS; !fault && !is_met(&wait->step);
         pause = smaller(2 * pause, MILLISECOND)) {
        cushim_pthread_sleep(pause);
        fault = cushim_fault_raised(wait->device);
    }
    free(wait);
}

static bool enqueue_wait(struct cushim_queue *queue, const struct CUstreamMemOpWaitValueParams_st *step)
{
    struct wait *wait = malloc(sizeof *wait);
    if (!wait)
        return false;
    *wait = (struct wait){*step, cushim_queue_device(queue)};
    if (cushim_queue_call(queue, watch, wait))
        return true;
    free(wait);
    return false;
}

static bool enqueue_write(struct cushim_queue *queue, const struct CUstreamMemOpWriteValueParams_st *step)
{
    return cushim_queue_copy(queue, &(struct cushim_transfer){.to = (void *)(uintptr_t)step->address,
                                                              .from = &step->value64,
                                                              .box.row_bytes = word_bytes(step->operation),
                                                              .staged = true});
}

cudaError_t cushim_api_words_enqueue(struct cushim_queue *queue, const struct cushim_api_words *words)
{
    bool is_queued = true;
    for (unsigned i = 0; is_queued && i < words->count; i++) {
        const CUstreamBatchMemOpParams *step = &words->steps[i];
        if (is_wait(step->operation))
            is_queued = enqueue_wait(queue, &step->waitValue);
        else if (is_write(step->operation))
            is_queued = enqueue_write(queue, &step->writeValue);
    }
    return cushim_api_memory_result(is_queued);
}
