/* aarch64.c: the core's processor functions for 64-bit Arm. */
#include "emu/core/os/cpu/cpu.h"
#include "emu/support/list.h"

#ifdef CUSHIM_CPU_AARCH64

#include <string.h>
#include <sys/auxv.h>
#include <ucontext.h>

enum { FPCR_FLUSH = 1 << 24 };

/* What a switch leaves on the stack, lowest address first. */
struct frame {
    void *x19;
    void (*x20)(void *);
    void *x21_to_x29[9];
    void (*x30)(void);
    double d8_to_d15[8];
};

__attribute__((visibility("hidden"))) void cushim_cpu_enter_stack(void);

__asm__(".pushsection .text\n"
        ".p2align 4\n"
        ".globl cushim_cpu_switch_stack\n"
        ".hidden cushim_cpu_switch_stack\n"
        ".type cushim_cpu_switch_stack, %function\n"
        "cushim_cpu_switch_stack:\n"
        "    sub sp, sp, #160\n"
        "    stp x19, x20, [sp, #0];  stp x21, x22, [sp, #16];  stp x23, x24, [sp, #32]\n"
        "    stp x25, x26, [sp, #48]; stp x27, x28, [sp, #64];  stp x29, x30, [sp, #80]\n"
        "    stp d8, d9, [sp, #96];   stp d10, d11, [sp, #112]; stp d12, d13, [sp, #128]; stp d14, d15, [sp, #144]\n"
        "    mov x3, sp\n"
        "    str x3, [x0]\n"
        "    mov sp, x1\n"
        "    ldp x19, x20, [sp, #0];  ldp x21, x22, [sp, #16];  ldp x23, x24, [sp, #32]\n"
        "    ldp x25, x26, [sp, #48]; ldp x27, x28, [sp, #64];  ldp x29, x30, [sp, #80]\n"
        "    ldp d8, d9, [sp, #96];   ldp d10, d11, [sp, #112]; ldp d12, d13, [sp, #128]; ldp d14, d15, [sp, #144]\n"
        "    add sp, sp, #160\n"
        "    mov w0, w2\n"
        "    ret\n"
        ".size cushim_cpu_switch_stack, . - cushim_cpu_switch_stack\n"
        ".globl cushim_cpu_enter_stack\n"
        ".hidden cushim_cpu_enter_stack\n"
        ".type cushim_cpu_enter_stack, %function\n"
        "cushim_cpu_enter_stack:\n"
        "    .cfi_startproc\n"
        "    .cfi_undefined x30\n" /* a debugger's backtrace ends here */
        "    mov x0, x19\n"
        "    blr x20\n"
        "    brk #0\n"
        "    .cfi_endproc\n"
        ".size cushim_cpu_enter_stack, . - cushim_cpu_enter_stack\n"
        ".popsection\n");

void *cushim_cpu_prepare_stack(char *bottom, char *top, void (*entry)(void *), void *argument)
{
    (void)bottom;
    struct frame frame = {.x19 = argument, .x20 = entry, .x30 = cushim_cpu_enter_stack};
    return memcpy(top - sizeof frame, &frame, sizeof frame);
}

void cushim_cpu_set_float_modes(bool flush_subnormals, struct cushim_float_modes *saved)
{
    __asm__ volatile("mrs %0, fpcr" : "=r"(saved->words[0]));
    saved->words[1] = flush_subnormals ? FPCR_FLUSH : 0;
    if (saved->words[0] != saved->words[1])
        __asm__ volatile("msr fpcr, %0" : : "r"(saved->words[1]));
}

void cushim_cpu_restore_float_modes(const struct cushim_float_modes *saved)
{
    if (saved->words[0] != saved->words[1])
        __asm__ volatile("msr fpcr, %0" : : "r"(saved->words[0]));
}

void cushim_cpu_relax(void)
{
    __asm__ volatile("isb");
}

const void *cushim_cpu_interrupted_at(const void *signal_context)
{
    const ucontext_t *context = signal_context;
    const void *address;
    memcpy((void *)&address, &context->uc_mcontext.pc, sizeof address);
    return address;
}

bool cushim_cpu_lacks(const char *feature)
{
    /* The bits are Linux's, by number because older C libraries do not name them all. */
    static const struct {
        const char *name;
        unsigned long word;
        unsigned bit;
    } features[] = {
        {"lse", AT_HWCAP, 8},   {"fullfp16", AT_HWCAP, 10}, {"rdm", AT_HWCAP, 12},
        {"rcpc", AT_HWCAP, 15}, {"dotprod", AT_HWCAP, 20},  {"sve", AT_HWCAP, 22},
        {"sve2", AT_HWCAP2, 1}, {"i8mm", AT_HWCAP2, 13},    {"bf16", AT_HWCAP2, 14},
    };
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (strcmp(features[i].name, feature) == 0)
            return !(getauxval(features[i].word) >> features[i].bit & 1);
    return false;
}

struct cushim_cpu_signature cushim_cpu_signature(void)
{
    return (struct cushim_cpu_signature){{getauxval(AT_HWCAP), getauxval(AT_HWCAP2)}};
}

#endif
