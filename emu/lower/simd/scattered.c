/* scattered.c: loads and stores whose addresses have no pattern: by gathers and scatters, or else lane by lane. */
#include "emu/lower/ir/offsets.h"
#include "emu/lower/simd/access.h"

/* An address as a uniform pointer and the terms that differ between lanes. */
struct sum {
    LLVMValueRef root;
    LIST(struct term) uniform, varying;
};

static struct sum split_address(const struct widener *w, LLVMValueRef pointer)
{
    struct sum sum = {.root = pointer};
    for (; !is_uniform(shape_of(w->region, sum.root)) && opcode_of(sum.root) == LLVMGetElementPtr;
         sum.root = operand(sum.root, 0))
        for (int i = 1; i < LLVMGetNumOperands(sum.root); i++) {
            struct term term = term_of(w->ir, sum.root, i);
            if (is_uniform(shape_of(w->region, term.value)))
                APPEND(&sum.uniform, term);
            else
                APPEND(&sum.varying, term);
        }
    return sum;
}

static bool is_extended(LLVMValueRef index)
{
    return HAS_OPCODE(index, LLVMSExt, LLVMZExt) && integer_bits(LLVMTypeOf(operand(index, 0))) <= 32;
}

static LLVMValueRef low_words(const struct widener *w, LLVMValueRef index)
{
    bool is_signed = opcode_of(index) != LLVMZExt;
    LLVMValueRef vector = vector_of(w, is_extended(index) ? operand(index, 0) : index);
    return LLVMBuildIntCast2(w->ir->builder, vector, wide_type(w->ir->i32), is_signed, "");
}

static LLVMValueRef uniform_part(const struct widener *w, const struct sum *sum)
{
    LLVMValueRef base = base_of(w, sum->root, 0);
    FOR_EACH (term, sum->uniform)
        base = build_scaled(w->ir, base, base_of(w, term.value, 0), term.scale);
    return base;
}

/* Any place in the block's own memory is within 32 bits of its start, though the root and each term may not be. */
static LLVMValueRef by_small_offsets(const struct widener *w, const struct sum *sum, int64_t unit)
{
    const struct ir *ir = w->ir;
    struct shape root = shape_of(w->region, sum->root);
    FOR_EACH (term, sum->uniform)
        unit = term.scale % unit ? 1 : unit;
    FOR_EACH (term, sum->varying)
        unit = term.scale % unit ? 1 : unit;
    for (unsigned lane = 0; lane < LANES; lane++)
        unit = offset_at(root, lane) % unit ? 1 : unit;

    int64_t starts[LANES];
    for (unsigned lane = 0; lane < LANES; lane++)
        starts[lane] = offset_at(root, lane) / unit;
    LLVMValueRef origin = private_origin(w, sum->root), indices = constant_vector(ir->i32, starts, LANES);
    LLVMValueRef distance = build_distance(ir, origin, base_of(w, sum->root, 0));
    LLVMValueRef common = build_resize(ir, build_with_constant(ir, LLVMUDiv, distance, unit), ir->i32);
    FOR_EACH (term, sum->uniform) {
        LLVMValueRef index = LLVMBuildIntCast2(ir->builder, base_of(w, term.value, 0), ir->i32, true, "");
        common = build_binary(ir, LLVMAdd, common, build_with_constant(ir, LLVMMul, index, term.scale / unit));
    }
    FOR_EACH (term, sum->varying)
        indices = build_binary(ir, LLVMAdd, indices,
                               build_with_constant(ir, LLVMMul, low_words(w, term.value), term.scale / unit));
    indices = build_binary(ir, LLVMAdd, indices, build_splat(ir, common, LANES));
    return build_scaled(ir, build_scaled(ir, origin, build_with_constant(ir, LLVMURem, distance, unit), 1), indices,
                        unit);
}

static bool has_one_index(const struct widener *w, const struct sum *sum)
{
    return is_uniform(shape_of(w->region, sum->root)) && sum->varying.count == 1 &&
           is_extended(sum->varying.items[0].value);
}

static struct indexed by_one_index(const struct widener *w, const struct sum *sum)
{
    const struct ir *ir = w->ir;
    struct term term = sum->varying.items[0];
    struct indexed indexed = {uniform_part(w, sum), term.value, term.scale, 0};
    /* The instructions take signed indices, so unsigned ones count from the middle of their range. */
    if (opcode_of(term.value) == LLVMZExt && LLVMTypeOf(operand(term.value, 0)) == ir->i32 &&
        !LLVMGetNNeg(term.value)) {
        indexed.bias = UINT32_C(1) << 31;
        indexed.base = build_scaled(ir, indexed.base, constant(ir->i64, indexed.bias), term.scale);
    }
    return indexed;
}

struct indexed find_indexed(const struct widener *w, LLVMValueRef pointer)
{
    struct sum sum = split_address(w, pointer);
    struct indexed indexed = has_one_index(w, &sum) ? by_one_index(w, &sum) : (struct indexed){0};
    CLEAR(&sum.uniform);
    CLEAR(&sum.varying);
    return indexed;
}

LLVMValueRef build_indices(const struct widener *w, struct indexed indexed)
{
    LLVMValueRef indices = low_words(w, indexed.index);
    return indexed.bias ? build_with_constant(w->ir, LLVMXor, indices, indexed.bias) : indices;
}

/* Where it can, with a scalar base and 32-bit indices, of which a register holds twice as many as of pointers. */
static LLVMValueRef pointer_vector(const struct access *access)
{
    const struct widener *w = access->w;
    struct indexed indexed = find_indexed(w, access->pointer);
    if (indexed.base)
        return build_scaled(w->ir, indexed.base, build_indices(w, indexed), indexed.scale);
    struct sum sum = split_address(w, access->pointer);
    LLVMValueRef pointers = access->is_private && shape_of(w->region, sum.root).level <= PER_WARP
                                ? by_small_offsets(w, &sum, access->bytes)
                                : vector_of(w, access->pointer);
    CLEAR(&sum.uniform);
    CLEAR(&sum.varying);
    return pointers;
}

LLVMValueRef access_scattered(const struct access *access, bool is_hot)
{
    struct widener *w = access->w;
    const struct ir *ir = w->ir;
    bool has_instruction = access->is_store ? w->target->has_scatters : w->target->has_gathers;
    /* AMD's scatters are microcode, and worth it only to spare a loop over a mask. */
    if (access->is_store && w->target->is_zen && is_full(w->mask) && is_hot)
        has_instruction = false;
    if (!has_instruction || !is_plain_element(access) || access->bytes < 4 || is_volatile(access->instruction))
        return for_each_lane(w, access->instruction, repeat_in_lane, is_hot);

    LLVMTypeRef type = wide_type(access->type), pointers = wide_type(ir->pointer);
    LLVMValueRef addresses = pointer_vector(access), one = constant(ir->i32, 1);
    LLVMValueRef mask =
        w->target->has_scatters ? bits_to_vector(w, w->mask) : build_lane_mask(ir, w->mask, NULL, LANES);
    if (!access->is_store)
        return build_overloaded(ir, "llvm.masked.gather", TYPES(type, pointers),
                                VALUES(addresses, one, mask, LLVMConstNull(type)));
    build_overloaded(ir, "llvm.masked.scatter", TYPES(type, pointers),
                     VALUES(vector_of(w, operand(access->instruction, 0)), addresses, one, mask));
    return NULL;
}

bool is_lookup(const struct access *access)
{
    LLVMValueRef pointer = access->pointer;
    if (access->is_store || !is_plain_element(access) || access->bytes < 4 || opcode_of(pointer) != LLVMGetElementPtr ||
        LLVMGetNumOperands(pointer) != 2 || LLVMGetGEPSourceElementType(pointer) != access->type)
        return false;
    LLVMValueRef table = operand(pointer, 0), index = operand(pointer, 1);
    return LLVMIsAGlobalVariable(table) && LLVMIsGlobalConstant(table) && opcode_of(index) == LLVMZExt &&
           LLVMTypeOf(operand(index, 0)) == access->w->ir->i32 && is_full(access->w->mask) &&
           !access->w->version->geometry.is_compact;
}

/* Or LLVM would extract the indices from their registers, and hold all 32 at once. */
static LLVMValueRef load_in_order(const struct ir *ir, LLVMTypeRef type, LLVMValueRef array, LLVMValueRef index)
{
    LLVMValueRef load = build_load(ir, type, build_element(ir, type, array, index));
    LLVMSetVolatile(load, true);
    return load;
}

/* The indices into such a table as the math library's have no stride worth testing for, and its elements are in the
 * cache. Inserting each straight into the vector is faster than AMD's gathers, and needs no loop. */
LLVMValueRef access_as_lookup(const struct access *access)
{
    const struct widener *w = access->w;
    const struct ir *ir = w->ir;
    LLVMValueRef indices = build_variable(ir, wide_type(ir->i32));
    build_store(ir, vector_of(w, operand(operand(access->pointer, 1), 0)), indices);
    LLVMValueRef elements = LLVMGetPoison(wide_type(access->type));
    for (unsigned lane = 0; lane < LANES; lane++) {
        LLVMValueRef number = constant(ir->i64, lane);
        LLVMValueRef index = build_resize(ir, load_in_order(ir, ir->i32, indices, number), ir->i64);
        LLVMValueRef element = load_in_order(ir, access->type, operand(access->pointer, 0), index);
        elements = LLVMBuildInsertElement(ir->builder, elements, element, number, "");
    }
    return elements;
}
