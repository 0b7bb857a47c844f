/* host.c: --check's calls in host code: the line of each call of the runtime, and a test of each access against the
 * range of device memory.
 *
 * Lines are noted before optimisation, which would inline the runtime's C++ wrappers. Accesses are tested after it, so
 * that the host's own loops stay vectorised. */
#include "emu/lower/instrument/check/instrument.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/passes.h"

#include <string.h>

/* Functions of the C library, with a bit for each argument that they read or write through. */
static const struct {
    const char *name;
    unsigned reads, writes;
} accessors[] = {
    {"memcpy", 2, 1}, {"memmove", 2, 1}, {"memset", 0, 1}, {"memcmp", 3, 0}, {"bcmp", 3, 0},  {"strlen", 1, 0},
    {"strcmp", 3, 0}, {"strcpy", 2, 1},  {"puts", 1, 0},   {"fwrite", 1, 0}, {"fread", 0, 1}, {"qsort", 0, 1},
};

static LLVMValueRef declared(const struct ir *ir, const char *name, LLVMTypeRef type)
{
    LLVMValueRef global = LLVMGetNamedGlobal(ir->module, name);
    return global ? global : LLVMAddGlobal(ir->module, type, name);
}

static const char *called_name(LLVMValueRef instruction)
{
    return callee_of(instruction) ? name_of(callee_of(instruction)) : "";
}

static LLVMValueRef note_line(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
    const char *name = called_name(instruction);
    if ((!strstr(name, "cuda") && !starts_with(name, "cu")) || !frame_of(instruction).is_users)
        return NULL;
    LLVMValueRef variable = declared(ir, "cushim_check_host_site", ir->pointer);
    LLVMSetThreadLocal(variable, true);
    build_store(ir, build_plain_site(ir, instruction, 0), variable);
    return NULL;
}

void note_host_lines(struct unit *unit)
{
    rewrite_module(&unit->host, note_line, NULL);
}

static bool is_hosts_own(LLVMValueRef root)
{
    return LLVMIsAAllocaInst(root) || LLVMIsAGlobalValue(root) || is_call_to(root, "llvm.threadlocal");
}

static void test_pointer(const struct ir *ir, LLVMValueRef instruction, LLVMValueRef pointer, bool writes)
{
    if (LLVMTypeOf(pointer) != ir->pointer || all_roots_are(pointer, is_hosts_own))
        return;
    LLVMValueRef range = declared(ir, "cushim_check_device_range", LLVMArrayType2(ir->i64, 2));
    LLVMValueRef start = build_load(ir, ir->i64, range);
    LLVMValueRef bytes = build_load(ir, ir->i64, build_offset(ir, range, offsetof(struct cushim_span, bytes)));
    LLVMValueRef offset = build_binary(ir, LLVMSub, build_cast(ir, LLVMPtrToInt, pointer, ir->i64), start);
    build_call_if(ir, "cushim_check_host_access",
                  VALUES(build_compare(ir, LLVMIntULT, offset, bytes),
                         build_plain_site(ir, instruction, writes ? CUSHIM_ACCESS_WRITES : CUSHIM_ACCESS_READS),
                         pointer));
}

static bool is_named(const char *name, const char *function)
{
    return strcmp(name, function) == 0 || starts_with(name, format_string("llvm.%s.", function));
}

static LLVMValueRef test_access(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
    if (address_of(instruction))
        test_pointer(ir, instruction, address_of(instruction), opcode_of(instruction) != LLVMLoad);
    const char *name = called_name(instruction);
    for (size_t i = 0; *name && i < COUNT_OF(accessors); i++)
        for (unsigned index = 0; index < 2 && index < LLVMGetNumArgOperands(instruction); index++)
            if ((accessors[i].reads | accessors[i].writes) >> index & 1 && is_named(name, accessors[i].name))
                test_pointer(ir, instruction, operand(instruction, index), accessors[i].writes >> index & 1);
    return NULL;
}

void instrument_host(struct unit *unit)
{
    rewrite_module(&unit->host, test_access, NULL);
    inline_conditional_calls(&unit->target, unit->host.module);
}
