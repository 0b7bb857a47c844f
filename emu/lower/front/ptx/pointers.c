/* pointers.c: make pointers of PTX's integers, with the roots and indices that the later passes read.
 *
 *     p = phi(a + 4 * sext(i), p + n)           d = phi(0, d + n)
 *     load inttoptr(p)                  to      load &((float *)a)[sext(i)] + d
 *
 * That also undoes nvcc's strength reduction: what differs between lanes is left outside the loop. A shared address,
 * or a local one of 32 bits, wraps, so its offsets are summed in 32 bits and extended once.
 *
 * Needs: registers in SSA form, or little is recovered.  Leaves: none of the primitives PTX_*. */
#include "emu/lower/front/ptx/derivations.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/shared.h"

enum { LARGEST_SCALE_BITS = 20 };

struct replacement {
    LLVMValueRef old, new;
};

struct recovery {
    const struct ir *ir;
    struct derivations tree;
    LLVMTypeRef offset_type;
    LIST(struct derivation *) phis;        /* those that have steps, whose inputs are added last */
    LIST(struct replacement) replacements; /* put off, since the tree names the old values */
};

/* Where all that an instruction is computed from is at hand, ahead of its users. */
static void position_beside(const struct ir *ir, LLVMValueRef instruction)
{
    if (opcode_of(instruction) == LLVMPHI)
        position_after(ir, instruction);
    else
        position_before(ir, instruction);
}

/* Offsets */

static LLVMValueRef build_sum(const struct ir *ir, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMIsNull(a) ? b : LLVMIsNull(b) ? a : build_binary(ir, LLVMAdd, a, b);
}

static LLVMValueRef step_of(struct recovery *r, struct derivation *derived);

static LLVMValueRef build_distance_from(struct recovery *r, const struct derivation *ancestor, LLVMValueRef value,
                                        LLVMValueRef before)
{
    LLVMValueRef distance = LLVMConstNull(r->offset_type);
    for (struct derivation *at = derivation_of(&r->tree, value); at && at != ancestor; at = at->parent) {
        LLVMValueRef step = step_of(r, at);
        position_before(r->ir, before);
        distance = build_sum(r->ir, step, distance);
    }
    return distance;
}

static LLVMValueRef build_step(struct recovery *r, struct derivation *derived)
{
    const struct ir *ir = r->ir;
    LLVMValueRef value = derived->value;
    if (opcode_of(value) == LLVMSelect) {
        LLVMValueRef yes = build_distance_from(r, derived->parent, operand(value, 1), value);
        LLVMValueRef no = build_distance_from(r, derived->parent, operand(value, 2), value);
        position_before(ir, value);
        return build_select(ir, operand(value, 0), yes, no);
    }
    position_before(ir, value);
    if (opcode_of(value) == LLVMPHI) {
        APPEND(&r->phis, derived);
        return LLVMBuildPhi(ir->builder, r->offset_type, "");
    }
    if (!HAS_OPCODE(value, LLVMAdd, LLVMSub))
        return LLVMConstNull(r->offset_type);
    LLVMValueRef other = build_resize(ir, operand(value, !derived->side), r->offset_type);
    return opcode_of(value) == LLVMSub ? LLVMBuildNeg(ir->builder, other, "") : other;
}

/* A value less its parent. */
static LLVMValueRef step_of(struct recovery *r, struct derivation *derived)
{
    if (!derived->step)
        derived->step = build_step(r, derived);
    return derived->step;
}

/* The old phi gives way too, so that a loop which compares addresses comes to compare steps. */
static void complete_phi(struct recovery *r, const struct derivation *derived)
{
    LLVMValueRef phi = derived->value;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        unsigned first = incoming_index(phi, from);
        LLVMValueRef distance = first < i ? LLVMGetIncomingValue(derived->step, first)
                                          : build_distance_from(r, derived->parent, LLVMGetIncomingValue(phi, i),
                                                                LLVMGetBasicBlockTerminator(from));
        add_incoming(derived->step, distance, from);
    }
    if (LLVMTypeOf(phi) == r->offset_type && LLVMTypeOf(derived->parent->value) == r->offset_type) {
        position_after(r->ir, phi);
        APPEND(&r->replacements, {phi, build_binary(r->ir, LLVMAdd, derived->parent->value, derived->step)});
    }
}

static struct recovery start_recovery(const struct ir *ir, LLVMValueRef function, bool is_narrow)
{
    return (struct recovery){ir, find_derivations(function, is_narrow), .offset_type = is_narrow ? ir->i32 : ir->i64};
}

static void finish_recovery(struct recovery *r)
{
    FOR_EACH (phi, r->phis)
        complete_phi(r, phi);
    FOR_EACH (each, r->replacements)
        replace_instruction(each.old, each.new);
    CLEAR(&r->phis);
    CLEAR(&r->replacements);
    free_derivations(&r->tree);
}

/* Whole addresses */

static LLVMValueRef build_moved(const struct ir *ir, LLVMValueRef pointer, LLVMValueRef bytes)
{
    if (LLVMIsAConstantInt(bytes))
        return build_offset(ir, pointer, LLVMConstIntGetSExtValue(bytes));
    if (HAS_OPCODE(bytes, LLVMMul, LLVMShl) && LLVMIsAConstantInt(operand(bytes, 1))) {
        uint64_t scale = LLVMConstIntGetZExtValue(operand(bytes, 1));
        if (opcode_of(bytes) == LLVMShl)
            scale = scale < LARGEST_SCALE_BITS ? UINT64_C(1) << scale : 0;
        if (scale && scale >> LARGEST_SCALE_BITS == 0)
            return build_scaled(ir, pointer, operand(bytes, 0), scale);
    }
    return build_element(ir, ir->i8, pointer, bytes);
}

static LLVMValueRef build_root(struct recovery *r, LLVMValueRef value)
{
    const struct ir *ir = r->ir;
    if (primitive_of(value) == PRIMITIVE_PTX_ADDRESS && !flat_address_in(&r->tree, operand(value, 0)))
        return operand(value, 0);
    position_after(ir, value);
    if (opcode_of(value) != LLVMLoad)
        return build_cast(ir, LLVMIntToPtr, value, ir->pointer);
    take_line_of(ir, value);
    LLVMValueRef pointer = build_load(ir, ir->pointer, address_of(value));
    LLVMSetAlignment(pointer, LLVMGetAlignment(value));
    LLVMSetVolatile(pointer, LLVMGetVolatile(value));
    LLVMSetOrdering(pointer, LLVMGetOrdering(value));
    APPEND(&r->replacements, {value, build_cast(ir, LLVMPtrToInt, pointer, ir->i64)});
    return pointer;
}

static LLVMValueRef pointer_of(struct recovery *r, struct derivation *derived)
{
    if (derived->total)
        return derived->total;
    if (!derived->parent)
        return derived->total = build_root(r, derived->value);
    LLVMValueRef base = pointer_of(r, derived->parent), step = step_of(r, derived);
    position_beside(r->ir, derived->value);
    return derived->total = build_moved(r->ir, base, step);
}

/* Once a call is inlined or a store forwarded, the casts on its two sides cancel. */
static void pass_on_pointers(struct recovery *r, LLVMValueRef user)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        struct derivation *derived = derivation_of(&r->tree, operand(user, i));
        if (!derived || !derived->parent || derived->kind != IS_ADDRESS)
            continue;
        LLVMValueRef pointer = pointer_of(r, derived);
        position_before(r->ir, user);
        LLVMSetOperand(user, i, build_cast(r->ir, LLVMPtrToInt, pointer, r->ir->i64));
    }
}

static void recover_whole_addresses(const struct ir *ir, LLVMValueRef function)
{
    struct recovery r = start_recovery(ir, function, false);
    FOR_EACH_OF (instruction, instructions_of(function)) {
        struct derivation *derived = derivation_of(&r.tree, flat_address_in(&r.tree, instruction));
        if (derived) {
            LLVMValueRef pointer = pointer_of(&r, derived);
            APPEND(&r.replacements, {instruction, pointer});
        } else if (HAS_OPCODE(instruction, LLVMStore, LLVMRet) ||
                   (opcode_of(instruction) == LLVMCall && !has_trait(instruction, IS_PURE))) {
            pass_on_pointers(&r, instruction);
        }
    }
    finish_recovery(&r);
}

/* Addresses of 32 bits */

static LLVMValueRef offset_from_root(struct recovery *r, struct derivation *derived)
{
    if (!derived->parent)
        return LLVMConstNull(r->offset_type);
    if (!derived->total) {
        LLVMValueRef start = offset_from_root(r, derived->parent), step = step_of(r, derived);
        position_beside(r->ir, derived->value);
        derived->total = build_sum(r->ir, start, step);
    }
    return derived->total;
}

static LLVMValueRef build_wrapped(const struct ir *ir, LLVMValueRef base, LLVMValueRef offset)
{
    return build_moved(ir, base, build_cast(ir, LLVMSExt, build_resize(ir, offset, ir->i32), ir->i64));
}

static LLVMValueRef build_window(const struct ir *ir)
{
    return build_primitive(ir, PRIMITIVE_SHARED_WINDOW, ir->pointer, NULL, 0);
}

static LLVMValueRef build_difference(const struct ir *ir, LLVMValueRef address, LLVMValueRef origin)
{
    return build_binary(ir, LLVMSub, address, build_cast(ir, LLVMPtrToInt, origin, ir->i64));
}

/* The GPU reads only the low bits of a shared address, so a generic pointer serves as well, and programs pass one. */
static LLVMValueRef build_in_window(const struct ir *ir, LLVMValueRef address)
{
    const uint64_t near = UINT64_C(1) << 30;
    LLVMValueRef window = build_window(ir);
    if (opcode_of(address) != LLVMZExt && !LLVMIsAConstant(address)) {
        LLVMValueRef offset = build_difference(ir, address, window);
        LLVMValueRef is_generic =
            build_compare(ir, LLVMIntULT, build_with_constant(ir, LLVMAdd, offset, near), constant(ir->i64, 2 * near));
        address = build_select(ir, is_generic, offset, address);
    }
    return build_wrapped(ir, window, address);
}

/* The address with these low bits that is nearest to the thread's own frame. */
static LLVMValueRef build_on_stack(const struct ir *ir, LLVMValueRef address)
{
    LLVMValueRef frame = build_variable(ir, ir->i8);
    LLVMValueRef distance = build_resize(ir, build_difference(ir, address, frame), ir->i32);
    LLVMValueRef whole = build_binary(ir, LLVMAdd, build_cast(ir, LLVMPtrToInt, frame, ir->i64),
                                      build_cast(ir, LLVMSExt, distance, ir->i64));
    return build_cast(ir, LLVMIntToPtr, whole, ir->pointer);
}

/* The pointer whose address in that space a root is, or null. */
static LLVMValueRef base_in_space(const struct derivation *root, bool is_shared)
{
    if (primitive_of(root->value) != (is_shared ? PRIMITIVE_PTX_SHARED_OFFSET : PRIMITIVE_PTX_ADDRESS))
        return NULL;
    LLVMValueRef base = operand(root->value, 0);
    return !is_shared || points_to_shared(base) ? base : NULL;
}

/* The pointers are replaced at once, since a later one may be based on an earlier. */
static void recover_narrow_address(struct recovery *r, LLVMValueRef pointer)
{
    bool is_shared = primitive_of(pointer) == PRIMITIVE_PTX_SHARED_POINTER;
    struct derivation *derived = derivation_of(&r->tree, operand(pointer, 0)), *root = derived;
    while (root && root->parent)
        root = root->parent;
    LLVMValueRef base = root ? base_in_space(root, is_shared) : NULL;
    LLVMValueRef offset = base ? offset_from_root(r, derived) : NULL;
    position_before(r->ir, pointer);
    replace_instruction(pointer, base        ? build_wrapped(r->ir, base, offset)
                                 : is_shared ? build_in_window(r->ir, operand(pointer, 0))
                                             : build_on_stack(r->ir, operand(pointer, 0)));
}

static void recover_narrow_addresses(const struct ir *ir, LLVMValueRef function)
{
    SCOPED value_list pointers = {0};
    FOR_EACH_IN_FUNCTION (each, function)
        if (primitive_of(each) == PRIMITIVE_PTX_SHARED_POINTER || primitive_of(each) == PRIMITIVE_PTX_LOCAL_POINTER)
            APPEND(&pointers, each);
    if (!pointers.count)
        return;
    struct recovery r = start_recovery(ir, function, true);
    FOR_EACH (pointer, pointers)
        recover_narrow_address(&r, pointer);
    finish_recovery(&r);
}

static LLVMValueRef spell_out_address(const struct ir *ir, LLVMValueRef call, void *data)
{
    (void)data;
    enum primitive primitive = primitive_of(call);
    if (primitive != PRIMITIVE_PTX_ADDRESS && primitive != PRIMITIVE_PTX_SHARED_OFFSET)
        return NULL;
    LLVMValueRef address = build_cast(ir, LLVMPtrToInt, operand(call, 0), ir->i64);
    return primitive == PRIMITIVE_PTX_ADDRESS ? address : build_difference(ir, address, build_window(ir));
}

void recover_pointers(const struct ir *ir, LLVMValueRef function)
{
    recover_whole_addresses(ir, function);
    recover_narrow_addresses(ir, function);
    rewrite_function(ir, function, spell_out_address, NULL);
}
