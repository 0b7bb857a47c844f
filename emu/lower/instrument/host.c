/* host.c: --check's calls in host code: the line of each call of the runtime, and a test of each access against the
 * range of device memory.
 *
 * Lines are noted before optimisation, which would inline the runtime's C++ wrappers. Accesses are tested after it, so
 * that the host's own loops stay vectorised. */
#include "emu/lower/instrument/instrument.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/place.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"

#include <string.h>

#define TEST_NAME "cushim.test_host_access"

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

LLVMValueRef note_host_lines(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
    const char *name = called_name(instruction);
    if ((!strstr(name, "cuda") && !starts_with(name, "cu")) || !frame_of(instruction).is_users)
        return NULL;
    LLVMValueRef variable = declared(ir, "cushim_check_host_place", ir->pointer);
    LLVMSetThreadLocal(variable, true);
    build_store(ir, place_constant(ir, instruction), variable);
    return NULL;
}

static bool is_hosts_own(LLVMValueRef root)
{
    return LLVMIsAAllocaInst(root) || LLVMIsAGlobalValue(root) || is_call_to(root, "llvm.threadlocal");
}

/* test(site, pointer). Once it is inlined, that is a branch, which LLVM-C could not have put in the middle of a block.
 */
static void define_test(const struct ir *ir)
{
    LLVMValueRef test = begin_function(ir, TEST_NAME, ir->void_type, TYPES(ir->pointer, ir->pointer));
    add_attribute(test, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    LLVMValueRef site = LLVMGetParam(test, 0), pointer = LLVMGetParam(test, 1);
    LLVMValueRef range = declared(ir, "cushim_check_device_range", LLVMArrayType2(ir->i64, 2));
    LLVMValueRef start = build_load(ir, ir->i64, range);
    LLVMValueRef bytes = build_load(ir, ir->i64, build_offset(ir, range, offsetof(struct cushim_span, bytes)));
    LLVMValueRef offset = build_binary(ir, LLVMSub, build_cast(ir, LLVMPtrToInt, pointer, ir->i64), start);
    LLVMBasicBlockRef stray = new_block(ir, "stray"), end = new_block(ir, "end");
    LLVMBuildCondBr(ir->builder, build_compare(ir, LLVMIntULT, offset, bytes), stray, end);
    position_at_end(ir, stray);
    LLVMValueRef call = build_call(ir, "cushim_check_host_access", ir->void_type, VALUES(site, pointer));
    add_attribute(callee_of(call), LLVMAttributeFunctionIndex, "cold", 0);
    LLVMBuildBr(ir->builder, end);
    position_at_end(ir, end);
    LLVMBuildRetVoid(ir->builder);
}

static void test_pointer(const struct ir *ir, LLVMValueRef instruction, LLVMValueRef pointer, bool writes)
{
    if (LLVMTypeOf(pointer) != ir->pointer || all_roots_are(pointer, is_hosts_own))
        return;
    struct cushim_site site = {.flags = writes ? CUSHIM_SITE_WRITES : CUSHIM_SITE_READS};
    build_call(ir, TEST_NAME, ir->void_type, VALUES(build_site(ir, instruction, site), pointer));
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
    define_test(&unit->host);
    rewrite_module(&unit->host, test_access, NULL);
    run_passes(&unit->target, unit->host.module, "always-inline");
}
