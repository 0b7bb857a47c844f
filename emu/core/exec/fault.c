/* fault.c: each device's sticky fault. */
#include "emu/core/exec/fault.h"

#include "emu/core/report.h"

_Atomic enum cushim_fault cushim_raised_faults[CUSHIM_MAX_DEVICES];
static _Atomic enum cushim_fault noticed_faults[CUSHIM_MAX_DEVICES];

bool cushim_fault_raise(int device, enum cushim_fault fault)
{
    enum cushim_fault none = CUSHIM_FAULT_NONE;
    return atomic_compare_exchange_strong(&cushim_raised_faults[device], &none, fault);
}

enum cushim_fault cushim_fault_notice(int device)
{
    enum cushim_fault fault = cushim_fault_raised(device);
    if (fault)
        noticed_faults[device] = fault;
    return cushim_gpu_fault(device);
}

enum cushim_fault cushim_gpu_fault(int device)
{
    static atomic_flag has_explained = ATOMIC_FLAG_INIT;
    enum cushim_fault fault = noticed_faults[device];
    if (fault == CUSHIM_FAULT_FORKED && !atomic_flag_test_and_set(&has_explained))
        cushim_report_error(NULL, "a forked process cannot use the device once its parent has; fork first, or exec");
    return fault;
}

void cushim_fault_clear(int device)
{
    cushim_raised_faults[device] = CUSHIM_FAULT_NONE;
    noticed_faults[device] = CUSHIM_FAULT_NONE;
}

void cushim_fault_all_forked(void)
{
    for (int device = 0; device < CUSHIM_MAX_DEVICES; device++) {
        cushim_raised_faults[device] = CUSHIM_FAULT_FORKED;
        noticed_faults[device] = CUSHIM_FAULT_FORKED;
    }
}
