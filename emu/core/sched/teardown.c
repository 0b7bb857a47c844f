/* teardown.c: resets devices and unloads modules, once no work needs them. */
#include "emu/core/memory/kernel_heap.h"
#include "emu/core/module/late.h"
#include "emu/core/module/variables.h"
#include "emu/core/sched/observer.h"
#include "emu/core/sched/process.h"
#include "emu/core/sched/schedule.h"
#include "emu/core/sched/wait.h"

void cushim_gpu_reset(int device)
{
    if (cushim_gpu_wait(device) == CUSHIM_FAULT_FORKED)
        return;
    CUSHIM_NOTIFY(resetting, device);
    cushim_kernel_heap_reset(device);
    cushim_heap_reset(device);
    cushim_variables_reset(device);
    cushim_gpu_clear(device);
}

#define IS_AMONG(item, array, count) ((uintptr_t)(item) - (uintptr_t)(array) < (count) * sizeof *(array))

static bool uses(const struct cushim_command *command, const struct cushim_module *module)
{
    if (!command->transfer)
        return IS_AMONG(cushim_kernel_as_listed(command->kernel), module->kernels, module->kernel_count);
    return IS_AMONG(cushim_variable_by_address(command->transfer->to), module->variables, module->variable_count) ||
           IS_AMONG(cushim_variable_by_address(command->transfer->from), module->variables, module->variable_count);
}

static const struct cushim_command *find_last_use(const struct cushim_module *module, int device)
{
    const struct cushim_command *command =
        cushim_backlog_last(cushim_schedule_backlog(device, CUSHIM_BACKLOG_OF_DEVICE));
    while (command && !uses(command, module))
        command = TAILQ_PREV(command, cushim_commands, links[CUSHIM_BACKLOG_OF_DEVICE]);
    return command;
}

void cushim_gpu_wait_for_module(const struct cushim_module *module)
{
    cushim_schedule_lock();
    for (int device = 0; device < CUSHIM_MAX_DEVICES; device++)
        for (const struct cushim_command *use; (use = find_last_use(module, device));)
            cushim_wait_for(&(struct cushim_goal){&use->queue->backlog, use->ticket});
    cushim_schedule_unlock();
}

/* At exit the module stays: kernels in flight must not hold the process up, and destructors may yet launch more. */
void cushim_module_unload(const struct cushim_module *module)
{
    struct cushim_loaded_module *loaded = cushim_process_is_exiting() ? NULL : cushim_module_find(module);
    if (!loaded)
        return;
    cushim_gpu_wait_for_module(module);
    cushim_module_destroy(loaded);
}
