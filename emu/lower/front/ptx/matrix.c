/* matrix.c: ldmatrix, stmatrix, movmatrix and mma.sync.
 *
 * A fragment is a stack of tiles of 8 lines. Four neighbouring lanes share a line, a register each. For a product the
 * lanes put their registers in the warp's scratch memory and one of them calls the tensor core: unrolled kernels hold
 * hundreds of products, so each must be little code. */
#include "emu/lower/front/ptx/matrix.h"

#include <stddef.h>
#include <stdlib.h>
#include <sys/param.h>

enum { MOST_REGISTERS = 8 };

LLVMValueRef lane_line(const struct ir *ir)
{
    return build_with_constant(ir, LLVMUDiv, build_read_register(ir, CUSHIM_LANE), CUSHIM_LANES_PER_LINE);
}

LLVMValueRef lane_place(const struct ir *ir)
{
    return build_with_constant(ir, LLVMURem, build_read_register(ir, CUSHIM_LANE), CUSHIM_LANES_PER_LINE);
}

static LLVMValueRef scale_and_add(const struct ir *ir, LLVMValueRef value, unsigned factor, LLVMValueRef addend)
{
    return build_binary(ir, LLVMAdd, build_with_constant(ir, LLVMMul, value, factor), addend);
}

void synchronise_warp(const struct ir *ir)
{
    build_primitive(ir, PRIMITIVE_WARP_SYNC, ir->void_type, VALUES(LLVMConstAllOnes(ir->i32)));
}

LLVMValueRef from_lane(const struct ir *ir, LLVMValueRef value, LLVMValueRef lane)
{
    return build_primitive(ir, PRIMITIVE_WARP_SHUFFLE, ir->i32, VALUES(LLVMConstAllOnes(ir->i32), value, lane));
}

/* Tiles of 16-bit elements */

/* A lane's two elements come from lines 2 * place and the next, at the column that is its own line. */
static LLVMValueRef transpose(const struct translator *t, LLVMValueRef word)
{
    const struct ir *ir = t->ir;
    LLVMValueRef line = lane_line(ir), halves[2];
    LLVMValueRef first =
        scale_and_add(ir, lane_place(ir), 2 * CUSHIM_LANES_PER_LINE, build_with_constant(ir, LLVMUDiv, line, 2));
    LLVMValueRef shift = build_with_constant(ir, LLVMMul, build_with_constant(ir, LLVMURem, line, 2), 16);
    for (size_t i = 0; i < 2; i++) {
        LLVMValueRef pair = from_lane(ir, word, build_with_constant(ir, LLVMAdd, first, i * CUSHIM_LANES_PER_LINE));
        halves[i] = extract_part(t, build_binary(ir, LLVMLShr, pair, shift), 16, 0);
    }
    return pack_parts(t, halves, 2);
}

static void take_tile_form(struct translator *t)
{
    require_choice(t, "sync");
    take_modifier(t, "aligned");
    require_choice(t, "m8n8");
    if (take_type(t) != &ptx_b16)
        reject_instruction(t);
}

static LLVMValueRef shared_pointer(const struct translator *t, LLVMValueRef offset)
{
    return pointer_in_space(t, build_resize(t->ir, offset, t->ir->i64), SPACE_SHARED);
}

static void require_aligned_lines(struct translator *t, LLVMValueRef offset, unsigned lines)
{
    enum { LOW_BITS = 15 };
    const struct ir *ir = t->ir;
    LLVMValueRef is_used =
        build_compare(ir, LLVMIntULT, build_read_register(ir, CUSHIM_LANE), constant(ir->i32, lines));
    LLVMValueRef is_misaligned = build_is_nonzero(ir, build_with_constant(ir, LLVMAnd, offset, LOW_BITS));
    LLVMBasicBlockRef after = begin_guard(t, build_binary(ir, LLVMAnd, is_used, is_misaligned));
    build_call(ir, "cushim_guard_access", ir->void_type,
               VALUES(LLVMConstNull(ir->pointer), shared_pointer(t, offset), constant(ir->i32, LOW_BITS)));
    end_guard(t, after);
}

/* Its line's alignment has been tested. */
static LLVMValueRef unguarded(LLVMValueRef access)
{
    LLVMSetAlignment(access, 1);
    return access;
}

/* Lane 8 * tile + line names each line. Leaves the address of this lane's word in each tile, and returns the count. */
static unsigned locate_words(struct translator *t, unsigned address_index, LLVMValueRef *addresses)
{
    const struct ir *ir = t->ir;
    take_tile_form(t);
    unsigned count = 1U << require_choice(t, "x1 x2 x4");
    LLVMValueRef named =
        extract_part(t, address_in_space(t, read_address(t, address_index, take_space(t)), SPACE_SHARED), 32, 0);
    require_aligned_lines(t, named, count * CUSHIM_TILE_LINES);
    for (size_t tile = 0; tile < count; tile++) {
        LLVMValueRef line =
            from_lane(ir, named, build_with_constant(ir, LLVMAdd, lane_line(ir), tile * CUSHIM_TILE_LINES));
        addresses[tile] = shared_pointer(t, scale_and_add(ir, lane_place(ir), sizeof(uint32_t), line));
    }
    return count;
}

void translate_ldmatrix(struct translator *t)
{
    LLVMValueRef words[MAX_VECTOR];
    unsigned count = locate_words(t, 1, words);
    for (unsigned i = 0; i < count; i++)
        words[i] = unguarded(build_load(t->ir, t->ir->i32, words[i]));
    synchronise_warp(t->ir);
    if (take_modifier(t, "trans"))
        for (unsigned i = 0; i < count; i++)
            words[i] = transpose(t, words[i]);
    write_results(t, &ptx_b32, words, count);
}

void translate_stmatrix(struct translator *t)
{
    LLVMValueRef addresses[MAX_VECTOR], words[MAX_VECTOR];
    unsigned count = locate_words(t, 0, addresses);
    bool transposes = take_modifier(t, "trans");
    read_sources(t, 1, &ptx_b32, words, count);
    for (unsigned i = 0; i < count; i++)
        unguarded(build_store(t->ir, transposes ? transpose(t, words[i]) : words[i], addresses[i]));
    synchronise_warp(t->ir);
}

void translate_movmatrix(struct translator *t)
{
    take_tile_form(t);
    require_choice(t, "trans");
    write_result(t, &ptx_b32, transpose(t, read_source(t, 1, &ptx_b32)));
}

/* Products */

const struct ptx_type *fragment_register_type(const struct fragment *fragment)
{
    return fragment->type == &ptx_f64 ? &ptx_b64 : &ptx_b32;
}

struct fragment make_fragment(const struct translator *t, const struct ptx_type *type, unsigned lines, unsigned length)
{
    struct fragment fragment = {.type = type, .lines = lines, .length = length};
    unsigned bits = lines * length * type->bits, warp_bits = CUSHIM_WARP_SIZE * fragment_register_type(&fragment)->bits;
    fragment.count = bits / warp_bits;
    if (bits % warp_bits || fragment.count > MOST_REGISTERS)
        reject_instruction(t);
    return fragment;
}

static LLVMValueRef place_of(const struct translator *t, const struct fragment *fragment, LLVMValueRef matrix,
                             unsigned i)
{
    const struct ir *ir = t->ir;
    unsigned bits = fragment_register_type(fragment)->bits;
    LLVMValueRef lane = build_resize(ir, build_read_register(ir, CUSHIM_LANE), ir->i64);
    return build_offset(ir, build_element(ir, integer_of_width(t, bits), matrix, lane),
                        (int64_t)i * CUSHIM_WARP_SIZE * bits / 8);
}

static void put_fragment(const struct translator *t, const struct fragment *fragment, LLVMValueRef matrix)
{
    for (unsigned i = 0; i < fragment->count; i++)
        build_store(t->ir, fragment->registers[i], place_of(t, fragment, matrix, i));
}

static const struct element {
    const struct ptx_type *type, *sum; /* what a product of such elements is added to, if they may be factors */
    enum cushim_matrix_element code;
} elements[] = {
    {&ptx_f16, &ptx_f32, CUSHIM_MATRIX_HALF},   {&ptx_bf16, &ptx_f32, CUSHIM_MATRIX_BFLOAT16},
    {&ptx_tf32, &ptx_f32, CUSHIM_MATRIX_TF32},  {&ptx_f32, NULL, CUSHIM_MATRIX_FLOAT},
    {&ptx_f64, &ptx_f64, CUSHIM_MATRIX_DOUBLE}, {&ptx_s32, NULL, CUSHIM_MATRIX_INT32},
    {&ptx_s8, &ptx_s32, CUSHIM_MATRIX_INT8},    {&ptx_u8, &ptx_s32, CUSHIM_MATRIX_UINT8},
    {&ptx_s4, &ptx_s32, CUSHIM_MATRIX_INT4},    {&ptx_u4, &ptx_s32, CUSHIM_MATRIX_UINT4},
    {&ptx_b1, &ptx_s32, CUSHIM_MATRIX_BIT},     {&ptx_e4m3, &ptx_f32, CUSHIM_MATRIX_E4M3},
    {&ptx_e5m2, &ptx_f32, CUSHIM_MATRIX_E5M2},
};

static const struct element *element_of(const struct translator *t, const struct fragment *fragment)
{
    for (size_t i = 0; i < COUNT_OF(elements); i++)
        if (elements[i].type == fragment->type)
            return &elements[i];
    reject_instruction(t);
}

enum cushim_matrix_element fragment_element(const struct translator *t, const struct fragment *fragment)
{
    return element_of(t, fragment)->code;
}

static bool is_fp8(const struct fragment *fragment)
{
    return fragment->type == &ptx_e4m3 || fragment->type == &ptx_e5m2;
}

static bool adds_to(const struct translator *t, const struct fragment *factor, const struct fragment *sum)
{
    return element_of(t, factor)->sum == sum->type ||
           ((factor->type == &ptx_f16 || is_fp8(factor)) && sum->type == &ptx_f16);
}

static bool is_known_product(const struct translator *t, const struct product *p)
{
    enum { LONGEST_LINE_BITS = 256, LONGEST_LINE_OF_DOUBLES = 16 };
    if (!adds_to(t, &p->a, &p->c) || !adds_to(t, &p->b, &p->d) || p->a.type->bits != p->b.type->bits)
        return false;
    if (p->a.type == &ptx_f64)
        return p->a.length <= LONGEST_LINE_OF_DOUBLES;
    if (p->a.length * p->a.type->bits > LONGEST_LINE_BITS)
        return false;
    if (is_fp8(&p->a) || is_fp8(&p->b))
        return is_fp8(&p->a) && is_fp8(&p->b) && p->c.type == p->d.type;
    return p->a.type->kind != KIND_REAL || p->a.type == p->b.type;
}

void require_known_product(const struct translator *t, const struct product *p)
{
    if (!is_known_product(t, p))
        reject_instruction(t);
}

#define FIELD(scratch, name) build_offset(t->ir, scratch, offsetof(struct cushim_warp_scratch, fragments.name))

static void call_tensor_core(const struct translator *t, const struct product *p, LLVMValueRef scratch)
{
    const unsigned settings[] = {p->a.lines,
                                 p->b.lines,
                                 p->a.length,
                                 fragment_element(t, &p->a),
                                 fragment_element(t, &p->b),
                                 fragment_element(t, &p->c),
                                 fragment_element(t, &p->d),
                                 p->flags};
    LLVMValueRef arguments[1 + COUNT_OF(settings)] = {
        build_offset(t->ir, scratch, offsetof(struct cushim_warp_scratch, fragments))};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        arguments[1 + i] = constant(t->ir->i32, settings[i]);
    build_call(t->ir, "cushim_multiply_fragments", t->ir->void_type, arguments, COUNT_OF(arguments));
}

void multiply_fragments(const struct translator *t, struct product *p)
{
    const struct ir *ir = t->ir;
    LLVMValueRef warp =
        build_with_constant(ir, LLVMUDiv, build_read_register(ir, CUSHIM_THREAD_RANK), CUSHIM_WARP_SIZE);
    LLVMValueRef scratch = shared_pointer(
        t, scale_and_add(ir, warp, sizeof(struct cushim_warp_scratch), constant(ir->i32, CUSHIM_SHARED_SCRATCH_START)));
    put_fragment(t, &p->a, FIELD(scratch, a));
    put_fragment(t, &p->b, FIELD(scratch, b));
    put_fragment(t, &p->c, FIELD(scratch, c));
    synchronise_warp(ir);
    LLVMBasicBlockRef after = begin_guard(t, LLVMBuildIsNull(ir->builder, build_read_register(ir, CUSHIM_LANE), ""));
    call_tensor_core(t, p, scratch);
    end_guard(t, after);
    synchronise_warp(ir);
    LLVMTypeRef type = integer_of_width(t, fragment_register_type(&p->d)->bits);
    for (unsigned i = 0; i < p->d.count; i++)
        p->d.registers[i] = build_load(ir, type, place_of(t, &p->d, FIELD(scratch, d), i));
}

unsigned take_product_flags(struct translator *t, const struct fragment *factor)
{
    if (factor->type == &ptx_f64) {
        int rounding = take_choice(t, "rn rz rm rp");
        return rounding < 0 ? 0 : CUSHIM_MATRIX_ROUNDING * rounding;
    }
    if (take_modifier(t, "popc"))
        return require_choice(t, "and xor") ? CUSHIM_MATRIX_XOR : 0;
    return factor->type->kind != KIND_REAL && take_modifier(t, "satfinite") ? CUSHIM_MATRIX_SATURATE : 0;
}

void translate_mma(struct translator *t)
{
    take_modifier(t, "aligned");
    if (t->types.count > 1 && t->types.items[1] == &ptx_f16 && take_modifier(t, "m8n8k4")) {
        multiply_in_quad_pairs(t);
        return;
    }
    require_choice(t, "row");
    require_choice(t, "col");
    const char *upright = take_prefixed(t, "m16n8k"), *depth = upright ? upright : take_prefixed(t, "m8n8k");
    unsigned m = upright ? 16 : 8, n = 8, k = depth ? strtoul(depth, NULL, 10) : 0;
    if (!k || k > 256 || !powerof2(k))
        reject_instruction(t);
    struct product p = {.d = make_fragment(t, take_type(t), m, n), .flags = CUSHIM_MATRIX_ONE_RUN};
    p.a = make_fragment(t, take_type(t), m, k);
    p.b = make_fragment(t, take_type(t), n, k);
    p.c = make_fragment(t, take_type(t), m, n);
    p.flags |= take_product_flags(t, &p.a);
    require_known_product(t, &p);
    read_sources(t, 1, fragment_register_type(&p.a), p.a.registers, p.a.count);
    read_sources(t, 2, fragment_register_type(&p.b), p.b.registers, p.b.count);
    read_sources(t, 3, fragment_register_type(&p.c), p.c.registers, p.c.count);
    multiply_fragments(t, &p);
    write_results(t, fragment_register_type(&p.d), p.d.registers, p.d.count);
}
