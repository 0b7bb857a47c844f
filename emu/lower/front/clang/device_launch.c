/* device_launch.c: turn a launch from device code into a call of the runtime.
 *
 * clang emits it as a call that pushes the configuration, and then a plain call of the kernel. Since
 * version 22 it fills a buffer from cudaGetParameterBuffer instead, and hands that to cudaLaunchDevice.
 *
 * Needs: nothing inlined, so that each launch is alone in the lambda that cushim-cc wraps it in.  Leaves: no call of a
 * kernel. */
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/passes.h"

#include <string.h>

enum { GRID, BLOCK, SHARED_BYTES, STREAM };

static bool is_destructor(LLVMValueRef function)
{
    return strstr(cushim_demangle(name_of(function)), "::~");
}

/* A kernel of another unit bears no mark, so it is known by its place: only its arguments' clean-up follows it. */
static LLVMValueRef find_kernel_call(LLVMValueRef function)
{
    LLVMValueRef found = NULL;
    FOR_EACH_IN_FUNCTION (instruction, function) {
        LLVMValueRef callee = callee_of(instruction);
        if (LLVMIsACallInst(instruction) && !(callee && (LLVMGetIntrinsicID(callee) || is_destructor(callee))))
            found = instruction;
    }
    return found;
}

static LLVMValueRef build_spill(const struct ir *ir, LLVMValueRef value)
{
    if (LLVMTypeOf(value) == ir->i1)
        value = build_resize(ir, value, ir->i8);
    LLVMValueRef address = build_variable(ir, LLVMTypeOf(value));
    build_store(ir, value, address);
    return address;
}

static LLVMValueRef build_argument_addresses(const struct ir *ir, LLVMValueRef call)
{
    unsigned count = LLVMGetNumArgOperands(call);
    unsigned by_value = attribute_kind("byval");
    LLVMValueRef addresses = build_variable(ir, LLVMArrayType2(ir->pointer, count + 1));
    for (unsigned i = 0; i < count; i++) {
        bool is_address = LLVMGetCallSiteEnumAttribute(call, i + 1, by_value);
        build_store(ir, is_address ? operand(call, i) : build_spill(ir, operand(call, i)),
                    build_element(ir, ir->pointer, addresses, constant(ir->i64, i)));
    }
    return addresses;
}

static void lower_launch(const struct ir *ir, LLVMValueRef push)
{
    LLVMValueRef call = find_kernel_call(function_of(push));
    LLVMTypeRef dim3 = LLVMArrayType2(ir->i32, 3);
    position_before(ir, push);
    LLVMValueRef grid = build_spill(ir, build_load(ir, dim3, operand(push, GRID)));
    LLVMValueRef block = build_spill(ir, build_load(ir, dim3, operand(push, BLOCK)));
    position_before(ir, call);
    LLVMValueRef arguments = build_argument_addresses(ir, call);
    build_call(
        ir, "cushim_in_kernel_launch", ir->i32,
        VALUES(LLVMGetCalledValue(call), grid, block, operand(push, SHARED_BYTES), operand(push, STREAM), arguments));
    LLVMInstructionEraseFromParent(call);
    replace_instruction(push, constant(ir->i32, 0));
}

/* The runtime copies the buffer, so the stack can hold it. A call that the user wrote is left undefined. */
static void lower_packed_launch(const struct ir *ir, LLVMValueRef call)
{
    LLVMValueRef buffer = operand(call, 1), arguments[6];
    if (!is_call_to(buffer, "cudaGetParameterBuffer") || !LLVMIsAConstantInt(operand(buffer, 0)) ||
        !LLVMIsAConstantInt(operand(buffer, 1)))
        return;
    position_before(ir, call);
    uint64_t bytes = LLVMConstIntGetZExtValue(operand(buffer, 1)) + 1;
    replace_instruction(buffer, build_buffer(ir, bytes, (unsigned)LLVMConstIntGetZExtValue(operand(buffer, 0))));
    for (unsigned i = 0; i < COUNT_OF(arguments); i++)
        arguments[i] = operand(call, i);
    replace_instruction(call,
                        build_call(ir, "cushim_in_kernel_launch_packed", ir->i32, arguments, COUNT_OF(arguments)));
}

void lower_device_launches(struct unit *unit)
{
    static const struct form {
        const char *callee;
        void (*lower)(const struct ir *ir, LLVMValueRef call);
    } forms[] = {
        {"__cudaPushCallConfiguration", lower_launch},
        {"__cudaPushCallConfiguration_ptsz", lower_launch}, /* for --default-stream per-thread */
        {"cudaLaunchDevice", lower_packed_launch},
    };
    for (const struct form *form = forms; form < forms + COUNT_OF(forms); form++) {
        LLVMValueRef function = LLVMGetNamedFunction(unit->device.module, form->callee);
        value_list calls = function ? users_of(function) : (value_list){0};
        FOR_EACH (call, calls)
            if (unit->options.relocatable && callee_of(call) == function)
                form->lower(&unit->device, call);
            else if (form->lower == lower_launch)
                report_error(call, "a launch from device code needs -rdc=true");
    }
}
