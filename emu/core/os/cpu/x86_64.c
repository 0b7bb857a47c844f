/* x86_64.c: the core's processor functions for x86-64 under the System V calling convention. */
#include "emu/core/os/cpu/cpu.h"
#include "emu/support/list.h"

#ifdef CUSHIM_CPU_X86_64

#include <cpuid.h>
#include <string.h>
#include <ucontext.h>
#include <xmmintrin.h>

enum { MXCSR_DEFAULT = 0x1f80, MXCSR_FLAGS = 0x3f, MXCSR_FLUSH = 0x8040 };

/* What a switch leaves on the stack, lowest address first. */
struct frame {
    void *r15, *r14;
    void (*r13)(void *);
    void *r12, *rbx, *rbp;
    void (*return_address)(void);
};

__attribute__((visibility("hidden"))) void cushim_cpu_enter_stack(void);

/* The switch ends in ret, not an indirect jump: fibers mostly wait at the same call, so the processor predicts it. */
__asm__(".pushsection .text\n"
        ".p2align 4\n"
        ".globl cushim_cpu_switch_stack\n"
        ".hidden cushim_cpu_switch_stack\n"
        ".type cushim_cpu_switch_stack, @function\n"
        "cushim_cpu_switch_stack:\n"
        "    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "    mov %rsp, (%rdi)\n"
        "    mov %rsi, %rsp\n"
        "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "    mov %edx, %eax\n"
        "    ret\n"
        ".size cushim_cpu_switch_stack, . - cushim_cpu_switch_stack\n"
        ".globl cushim_cpu_enter_stack\n"
        ".hidden cushim_cpu_enter_stack\n"
        ".type cushim_cpu_enter_stack, @function\n"
        "cushim_cpu_enter_stack:\n"
        "    .cfi_startproc\n"
        "    .cfi_undefined rip\n" /* a debugger's backtrace ends here */
        "    mov %r12, %rdi\n"
        "    call *%r13\n"
        "    ud2\n"
        "    .cfi_endproc\n"
        ".size cushim_cpu_enter_stack, . - cushim_cpu_enter_stack\n"
        ".popsection\n");

void *cushim_cpu_prepare_stack(char *bottom, char *top, void (*entry)(void *), void *argument)
{
    (void)bottom;
    struct frame frame = {.r13 = entry, .r12 = argument, .return_address = cushim_cpu_enter_stack};
    return memcpy(top - sizeof frame, &frame, sizeof frame);
}

void cushim_cpu_set_float_modes(bool flush_subnormals, struct cushim_float_modes *saved)
{
    unsigned wanted = MXCSR_DEFAULT | (flush_subnormals ? MXCSR_FLUSH : 0);
    saved->words[0] = _mm_getcsr();
    if ((saved->words[0] & ~(uint64_t)MXCSR_FLAGS) != wanted)
        _mm_setcsr(wanted);
}

void cushim_cpu_restore_float_modes(const struct cushim_float_modes *saved)
{
    if (_mm_getcsr() != saved->words[0])
        _mm_setcsr((unsigned)saved->words[0]);
}

void cushim_cpu_relax(void)
{
    _mm_pause();
}

const void *cushim_cpu_interrupted_at(const void *signal_context)
{
    const ucontext_t *context = signal_context;
    const void *address;
    memcpy((void *)&address, &context->uc_mcontext.gregs[REG_RIP], sizeof address);
    return address;
}

bool cushim_cpu_lacks(const char *feature)
{
    __builtin_cpu_init(); /* modules load ahead of the constructor that would call it */
#define FEATURE(name) {name, __builtin_cpu_supports(name) != 0}
    const struct {
        const char *name;
        bool is_present;
    } features[] = {
        FEATURE("sse3"),        FEATURE("ssse3"),      FEATURE("sse4.1"),       FEATURE("sse4.2"),
        FEATURE("sse4a"),       FEATURE("popcnt"),     FEATURE("avx"),          FEATURE("avx2"),
        FEATURE("fma"),         FEATURE("fma4"),       FEATURE("xop"),          FEATURE("bmi"),
        FEATURE("bmi2"),        FEATURE("gfni"),       FEATURE("avx512f"),      FEATURE("avx512vl"),
        FEATURE("avx512bw"),    FEATURE("avx512dq"),   FEATURE("avx512cd"),     FEATURE("avx512vbmi"),
        FEATURE("avx512vbmi2"), FEATURE("avx512ifma"), FEATURE("avx512bitalg"), FEATURE("avx512vpopcntdq"),
        FEATURE("avx512vnni"),
    };
#undef FEATURE
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (strcmp(features[i].name, feature) == 0)
            return !features[i].is_present;
    return false;
}

/* The model, and the leaves that list features. The system may have switched some off. */
struct cushim_cpu_signature cushim_cpu_signature(void)
{
    unsigned basic[4] = {0}, extended[4] = {0}, later[4] = {0}, amds[4] = {0};
    __get_cpuid(1, &basic[0], &basic[1], &basic[2], &basic[3]);
    __get_cpuid_count(7, 0, &extended[0], &extended[1], &extended[2], &extended[3]);
    __get_cpuid_count(7, 1, &later[0], &later[1], &later[2], &later[3]);
    __get_cpuid(0x80000001, &amds[0], &amds[1], &amds[2], &amds[3]);
    return (struct cushim_cpu_signature){{basic[0], basic[2], extended[1], extended[2], extended[3], later[0], amds[2],
                                          cushim_cpu_lacks("avx") + cushim_cpu_lacks("avx512f")}};
}

#endif
