/* twin.c: what only a cross-check's twin needs: its roundings, and the padding in its kernels' parameters.
 *
 * A twin gets its events before optimisation, which would move floats as integers, merge stores from different lines
 * and lose the padding of structs. */
#include "emu/lower/instrument/instrument.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/offsets.h"
#include "emu/lower/passes.h"
#include "emu/support/arithmetic.h"

#include <string.h>

/* Whether a call is to a function of the math library, or an intrinsic, whose result is rounded. */
static bool is_rounding_call(LLVMValueRef call)
{
    static const char *const exact[] = {"floor", "ceil",  "trunc",    "round",    "rint",      "nearbyint",   "min",
                                        "max",   "fabs",  "copysign", "saturate", "flush",     "_to_",        "modf",
                                        "logb",  "scalb", "ldexp",    "frexp",    "nextafter", "canonicalize"};
    LLVMValueRef callee = callee_of(call);
    if (!callee || !LLVMGetNumArgOperands(call) || LLVMTypeOf(operand(call, 0)) != LLVMTypeOf(call) ||
        !(starts_with(name_of(callee), "cushim_") || starts_with(name_of(callee), "llvm.")))
        return false;
    for (size_t i = 0; i < COUNT_OF(exact); i++)
        if (strstr(name_of(callee), exact[i]))
            return false;
    return true;
}

void report_rounding(struct instrumenter *in, LLVMValueRef instruction)
{
    const struct ir *ir = in->ir;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMOpcode opcode = opcode_of(instruction);
    bool is_binary = opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul || opcode == LLVMFDiv;
    if ((type != ir->f32 && type != ir->f64) || !(is_binary || opcode == LLVMFPTrunc || is_rounding_call(instruction)))
        return;
    LLVMValueRef result = build_copy(ir, instruction), words[2];
    for (unsigned i = 0; i < COUNT_OF(words); i++) {
        bool is_operand = (int)i < LLVMGetNumOperands(result) && LLVMTypeOf(operand(result, i)) == type;
        words[i] = build_bits(ir, is_operand ? operand(result, i) : result);
    }
    LLVMValueRef answers =
        build_event(in, result, (struct cushim_site){.kind = CUSHIM_EVENT_ROUNDING, .bytes = size_of(ir, type)},
                    (struct event){.extent = words[0], .value = words[1], .operand = build_bits(ir, result)});
    LLVMValueRef bits =
        build_resize(ir, build_answer(ir, answers, ANSWER_OPERAND), type == ir->f32 ? ir->i32 : ir->i64);
    replace_instruction(instruction, build_cast(ir, LLVMBitCast, bits, type));
}

static void build_report(const struct ir *ir, const struct kernel *kernel, size_t parameter, uint64_t offset,
                         uint64_t bytes)
{
    build_call(ir, "cushim_twin_padding", ir->void_type,
               VALUES(constant_string(ir, cushim_unmarked_symbol(kernel->name)), constant(ir->i32, parameter),
                      constant(ir->i32, offset), constant(ir->i32, bytes)));
}

static void report_padding(const struct ir *ir, const struct kernel *kernel)
{
    LLVMValueRef body = LLVMGetNamedFunction(ir->module, format_string("body.%s", kernel->name));
    position_at_entry(ir, kernel->run_thread);
    for (unsigned i = 0; i < LLVMCountParams(body); i++) {
        LLVMAttributeRef by_value = find_attribute(body, i + 1, "byval");
        field_list fields = by_value ? fields_of_type(ir, LLVMGetTypeAttributeValue(by_value)) : (field_list){0};
        bool is_empty = kernel->parameters.items[i].size == 1; /* an empty class, as far as the IR can tell */
        FOR_EACH (field, fields)
            if (field.type == CUSHIM_TYPE_PADDING || is_empty)
                build_report(ir, kernel, i, field.offset, field.bytes);
    }
}

/* Any use but a load at a constant offset may read them all. */
static void mark_read_bytes(const struct ir *ir, const struct kernel *kernel, LLVMValueRef pointer, uint64_t offset,
                            bool *is_read)
{
    FOR_EACH_OF (user, users_of(pointer)) {
        LLVMValueRef root = NULL;
        int64_t further = 0;
        uint64_t start = offset, end = kernel->parameter_bytes;
        if (is_offset(user) && find_constant_offset(ir, user, &root, &further) && further >= 0) {
            mark_read_bytes(ir, kernel, user, (uint64_t)further, is_read);
            continue;
        }
        if (opcode_of(user) == LLVMLoad)
            end = smaller(end, offset + size_of(ir, LLVMTypeOf(user)));
        else
            start = 0;
        for (uint64_t at = start; at < end; at++)
            is_read[at] = true;
    }
}

/* PTX has no structs, but what a kernel never reads is as good as padding. */
static void report_unread_bytes(const struct ir *ir, const struct kernel *kernel)
{
    LLVMValueRef body = LLVMGetNamedFunction(ir->module, format_string("body.%s", kernel->name));
    bool *is_read = allocate(kernel->parameter_bytes + 1, sizeof *is_read);
    mark_read_bytes(ir, kernel, LLVMGetParam(body, 0), 0, is_read);
    position_at_entry(ir, kernel->run_thread);
    FOR_EACH (parameter, kernel->parameters)
        for (uint32_t start = 0, end; start < parameter.size; start = end + 1) {
            for (end = start; end < parameter.size && !is_read[parameter.offset + end];)
                end++;
            if (end > start)
                build_report(ir, kernel, parameter_index, start, end - start);
        }
    free(is_read);
}

/* Leaves the functions free to be inlined, so that an access in a toolkit header gets its caller's line. */
void prepare_twin(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    FOR_EACH (kernel, unit->kernels)
        (unit->ptx ? report_unread_bytes : report_padding)(ir, kernel);
    FOR_EACH_OF (function, defined_functions(ir->module)) {
        remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
        /* Inlining infers nothing here, but clang has passed on what `const` and `pure` promise. */
        remove_attribute(function, LLVMAttributeFunctionIndex, "memory");
    }
}
