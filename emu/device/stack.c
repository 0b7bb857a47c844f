/* stack.c: the depth of a recursion, and the stacks that simd code keeps for its threads. */
#include "emu/core/exec/blocks.h"
#include "emu/core/exec/crash.h"

/* Compiled code counts less than a GPU's frames take, but nvcc may inline a few levels of a recursion. */
enum { STACK_LENIENCY = 2 };

__attribute__((noreturn)) static void overflow(const char *return_address)
{
    cushim_runner_crash(cushim_current_runner(), &(struct cushim_crash){.fault = CUSHIM_FAULT_STACK_OVERFLOW,
                                                                        .instruction = return_address - 1});
}

void cushim_stack_overflow(void)
{
    overflow(__builtin_return_address(0));
}

uint32_t cushim_stack_limit(void)
{
    return STACK_LENIENCY * cushim_gpu_limit(cushim_current_runner()->device, CUSHIM_LIMIT_STACK_BYTES);
}

void cushim_count_stack(int32_t bytes)
{
    struct cushim_thread *thread = cushim_current_thread;
    thread->stack_bytes += bytes;
    if (bytes > 0 && thread->stack_bytes > cushim_stack_limit())
        overflow(__builtin_return_address(0));
}

char *cushim_thread_stacks(void)
{
    return cushim_current_runner()->context->bottom;
}

uint64_t cushim_thread_stack_bytes(void)
{
    return cushim_blocks_thread_stack_bytes(cushim_current_runner()->device);
}
