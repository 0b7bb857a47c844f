/* sites.c: build sites and events, and turn the events of code that runs as one thread into calls.
 *
 * Until then an event is one call, event(condition, site, address, root, extent, value, operand), whose condition is no
 * branch. A branch would keep products from their sums, and would cost the simd engine a mask; simd/events.c widens the
 * call instead. */
#include "emu/lower/instrument/instrument.h"
#include "emu/lower/ir/place.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"

#include <assert.h>
#include <string.h>

static LLVMValueRef build_fields(const struct ir *ir, const struct cushim_field *fields, size_t count)
{
    if (!count)
        return LLVMConstNull(ir->pointer);
    SCOPED value_list rows = {0};
    for (const struct cushim_field *field = fields; field < fields + count; field++)
        APPEND(&rows, LLVMConstStructInContext(ir->context,
                                               VALUES(constant(ir->i64, field->offset), constant(ir->i64, field->bytes),
                                                      constant(ir->i32, field->type)),
                                               false));
    LLVMValueRef array = LLVMConstArray2(LLVMTypeOf(rows.items[0]), rows.items, count);
    return define_variable(ir, "cushim.fields", array, LLVMPrivateLinkage);
}

LLVMValueRef build_site(const struct ir *ir, LLVMValueRef instruction, struct cushim_site site)
{
    LLVMValueRef members[] = {
        place_constant(ir, instruction),
        shared_string(ir, site.object),
        build_fields(ir, site.fields, site.field_count),
        constant(ir->i32, site.field_count),
        constant(ir->i32, site.serial),
        constant(ir->i32, site.kind),
        constant(ir->i32, site.action),
        constant(ir->i32, site.flags),
        constant(ir->i32, site.bytes),
        constant(ir->i32, site.alignment ? site.alignment : 1),
        constant(ir->i32, 0),
        LLVMConstNull(ir->pointer),
    };
    LLVMValueRef record = LLVMConstStructInContext(ir->context, members, COUNT_OF(members), false);
    assert(size_of(ir, LLVMTypeOf(record)) == sizeof site);
    return define_variable(ir, "cushim.site", record, LLVMPrivateLinkage);
}

static LLVMTypeRef answer_type(const struct ir *ir)
{
    return LLVMStructTypeInContext(ir->context, TYPES(ir->pointer, ir->i64), false);
}

static LLVMValueRef or_poison(LLVMValueRef value, LLVMTypeRef type)
{
    return value ? value : LLVMGetPoison(type);
}

LLVMValueRef build_event(struct instrumenter *in, LLVMValueRef instruction, struct cushim_site site, struct event event)
{
    const struct ir *ir = in->ir;
    site.serial = in->sites++;
    LLVMValueRef call = build_primitive(ir, PRIMITIVE_EVENT, answer_type(ir),
                                        VALUES(event.condition ? event.condition : constant(ir->i1, true),
                                               build_site(ir, instruction, site), or_poison(event.address, ir->pointer),
                                               or_poison(event.root, ir->pointer), or_poison(event.extent, ir->i64),
                                               or_poison(event.value, ir->i64), or_poison(event.operand, ir->i64)));
    /* All lanes at a call must have one site. */
    add_attribute(callee_of(call), LLVMAttributeFunctionIndex, "nomerge", 0);
    return call;
}

LLVMValueRef build_answer(const struct ir *ir, LLVMValueRef event, enum answer answer)
{
    return LLVMBuildExtractValue(ir->builder, event, answer, "");
}

LLVMValueRef build_bits(const struct ir *ir, LLVMValueRef value)
{
    LLVMTypeRef type = value ? LLVMTypeOf(value) : ir->void_type;
    if (has_kind(type, LLVMPointerTypeKind))
        return build_cast(ir, LLVMPtrToInt, value, ir->i64);
    if (type == ir->f32 || type == ir->f64) {
        type = type == ir->f32 ? ir->i32 : ir->i64;
        value = build_cast(ir, LLVMBitCast, value, type);
    }
    unsigned bits = integer_bits(type);
    return bits && bits <= 64 ? build_resize(ir, LLVMBuildFreeze(ir->builder, value, ""), ir->i64) : NULL;
}

/* LLVM-C cannot put a branch in the middle of a block, but it can inline one; and that folds a constant condition. */
void lower_events(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    LLVMValueRef function = LLVMGetNamedFunction(ir->module, "cushim.event");
    if (!function)
        return;
    LLVMValueRef parameters[EVENT_ARGUMENTS];
    LLVMGetParams(function, parameters);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    position_at_end(ir, LLVMAppendBasicBlockInContext(ir->context, function, ""));
    LLVMSetCurrentDebugLocation2(ir->builder, NULL);
    LLVMBasicBlockRef emit = new_block(ir, "emit"), skip = new_block(ir, "skip");
    LLVMValueRef weights =
        LLVMMetadataAsValue(ir->context, LLVMMDStringInContext2(ir->context, TEXT("branch_weights")));
    set_metadata(LLVMBuildCondBr(ir->builder, parameters[EVENT_CONDITION], emit, skip), "prof",
                 VALUES(weights, constant(ir->i32, 1), constant(ir->i32, UINT16_MAX)));
    position_at_end(ir, emit);
    LLVMBuildRet(ir->builder, build_call(ir, "cushim_emit_lane", answer_type(ir), &parameters[EVENT_SITE],
                                         EVENT_ARGUMENTS - EVENT_SITE));
    position_at_end(ir, skip);
    LLVMBuildRet(ir->builder, LLVMGetPoison(answer_type(ir)));
    run_passes(&unit->target, ir->module, "always-inline");
}
