/* twin.c: what only a cross-check's twin needs: its roundings, and the padding in its kernels' parameters.
 *
 * A twin gets its events before optimisation, which would move floats as integers, merge stores from different lines
 * and lose the padding of structs. */
#include "emu/lower/instrument/instrument.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/passes.h"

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
                build_call(ir, "cushim_twin_padding", ir->void_type,
                           VALUES(constant_string(ir, cushim_unmarked_symbol(kernel->name)), constant(ir->i32, i),
                                  constant(ir->i32, field.offset), constant(ir->i32, field.bytes)));
    }
}

/* Leaves the functions free to be inlined, so that an access in a toolkit header gets its caller's line. */
void prepare_twin(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    FOR_EACH (kernel, unit->kernels)
        report_padding(ir, kernel);
    FOR_EACH_OF (function, defined_functions(ir->module)) {
        remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
        /* Inlining infers nothing here, but clang has passed on what `const` and `pure` promise. */
        remove_attribute(function, LLVMAttributeFunctionIndex, "memory");
    }
}
