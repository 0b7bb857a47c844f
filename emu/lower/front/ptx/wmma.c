/* wmma.c: wmma.load, wmma.store and wmma.mma, with each element in the register where an H100 keeps it. */
#include "emu/lower/front/ptx/matrix.h"

/* Factors of halves have kept the size they had on Volta, and repeat their registers to fill it. */
enum { HALF_FACTOR_REGISTERS = 8 };

struct shape {
    unsigned m, n, k;
};

static struct shape take_shape(struct translator *t)
{
    static const struct shape shapes[] = {{16, 16, 16}, {8, 32, 16}, {32, 8, 16}, {16, 16, 8},
                                          {8, 8, 4},    {8, 8, 32},  {8, 8, 128}};
    require_choice(t, "sync");
    take_modifier(t, "aligned");
    return shapes[require_choice(t, "m16n16k16 m8n32k16 m32n8k16 m16n16k8 m8n8k4 m8n8k32 m8n8k128")];
}

static struct fragment fragment_in_role(const struct translator *t, enum cushim_matrix_role role, struct shape shape,
                                        const struct ptx_type *type)
{
    bool is_sum = role == CUSHIM_MATRIX_SUM;
    unsigned depth = type->bits == 64 ? 4 : type->bits == 32 ? 8 : type->bits >= 8 ? 16 : 128 / type->bits;
    if (is_sum ? type->bits < 16 : shape.k != depth || (type->kind == KIND_REAL && type->bits < 16))
        reject_instruction(t);
    return make_fragment(t, type, role == CUSHIM_MATRIX_B ? shape.n : shape.m, is_sum ? shape.n : shape.k);
}

static unsigned registers_named(const struct fragment *fragment, enum cushim_matrix_role role)
{
    return fragment->type == &ptx_f16 && role != CUSHIM_MATRIX_SUM ? HALF_FACTOR_REGISTERS : fragment->count;
}

/* A fragment on its way from or to memory. */
struct transfer {
    struct fragment fragment;
    struct cushim_fragment_layout layout;
    LLVMValueRef start;       /* of this lane's first unit */
    LLVMValueRef down, along; /* the bytes to the next line, and to the next unit in one */
};

static struct transfer take_transfer(struct translator *t, enum cushim_matrix_role role, unsigned address_index)
{
    const struct ir *ir = t->ir;
    struct shape shape = take_shape(t);
    struct fragment fragment = fragment_in_role(t, role, shape, take_type(t));
    struct cushim_fragment_layout layout =
        cushim_fragment_layout(role, fragment_element(t, &fragment), fragment.lines, fragment.length);
    bool lines_are_columns = role == CUSHIM_MATRIX_B || layout.is_transposed;
    bool is_by_lines = require_choice(t, "row col") == lines_are_columns;
    unsigned bits = fragment.type->bits;
    if (bits < 8 && !is_by_lines)
        reject_instruction(t);

    unsigned tight = is_by_lines ? layout.length * layout.unit_bytes * 8 / bits : layout.lines;
    LLVMValueRef elements = has_operand(t, 2) ? read_source(t, 2, &ptx_u32) : constant(ir->i32, tight);
    LLVMValueRef stride = build_with_constant(
        ir, LLVMLShr, build_with_constant(ir, LLVMMul, build_resize(ir, elements, ir->i64), bits), 3);
    layout = is_by_lines ? cushim_fragment_in_words(layout) : layout;
    LLVMValueRef step = constant(ir->i64, layout.unit_bytes);
    struct transfer transfer = {fragment, layout, read_address(t, address_index, take_space(t)),
                                is_by_lines ? stride : step, is_by_lines ? step : stride};

    LLVMValueRef line = build_resize(ir, lane_line(ir), ir->i64);
    LLVMValueRef place = build_with_constant(ir, LLVMMul, build_resize(ir, lane_place(ir), ir->i64), layout.run);
    LLVMValueRef offset = build_binary(ir, LLVMAdd, build_binary(ir, LLVMMul, line, transfer.down),
                                       build_binary(ir, LLVMMul, place, transfer.along));
    transfer.start = build_element(ir, ir->i8, transfer.start, offset);
    return transfer;
}

static LLVMValueRef address_of_unit(const struct ir *ir, const struct transfer *transfer, unsigned i)
{
    uint32_t line, place;
    cushim_fragment_find(&transfer->layout, i, &line, &place);
    return build_element(ir, ir->i8, transfer->start,
                         build_binary(ir, LLVMAdd, build_with_constant(ir, LLVMMul, transfer->down, line),
                                      build_with_constant(ir, LLVMMul, transfer->along, place)));
}

static unsigned units_in_register(const struct transfer *transfer)
{
    return cushim_fragment_units(&transfer->layout) / transfer->fragment.count;
}

void translate_wmma_load(struct translator *t)
{
    const struct ir *ir = t->ir;
    struct transfer transfer = take_transfer(t, t->variant, 1);
    struct fragment *fragment = &transfer.fragment;
    LLVMTypeRef unit = integer_of_width(t, 8 * transfer.layout.unit_bytes);
    unsigned packed = units_in_register(&transfer), named = registers_named(fragment, t->variant);
    synchronise_warp(ir);
    for (unsigned i = 0; i < fragment->count; i++) {
        LLVMValueRef units[MAX_VECTOR];
        for (unsigned j = 0; j < packed; j++)
            units[j] = build_load(ir, unit, address_of_unit(ir, &transfer, i * packed + j));
        fragment->registers[i] = pack_parts(t, units, packed);
    }
    synchronise_warp(ir);
    for (unsigned i = fragment->count; i < named; i++)
        fragment->registers[i] = fragment->registers[i - fragment->count];
    write_results(t, fragment_register_type(fragment), fragment->registers, named);
}

static void read_fragment(struct translator *t, unsigned index, struct fragment *fragment, enum cushim_matrix_role role)
{
    read_sources(t, index, fragment_register_type(fragment), fragment->registers, registers_named(fragment, role));
}

void translate_wmma_store(struct translator *t)
{
    const struct ir *ir = t->ir;
    struct transfer transfer = take_transfer(t, CUSHIM_MATRIX_SUM, 0);
    unsigned packed = units_in_register(&transfer);
    read_fragment(t, 1, &transfer.fragment, CUSHIM_MATRIX_SUM);
    synchronise_warp(ir);
    for (unsigned i = 0; i < cushim_fragment_units(&transfer.layout); i++) {
        LLVMValueRef word = transfer.fragment.registers[i / packed];
        build_store(ir, extract_part(t, word, 8 * transfer.layout.unit_bytes, i % packed),
                    address_of_unit(ir, &transfer, i));
    }
    synchronise_warp(ir);
}

/* The factors' layouts in memory make no difference to their fragments. Factors whose type is not named are halves. */
void translate_wmma_mma(struct translator *t)
{
    struct shape shape = take_shape(t);
    require_choice(t, "row col");
    require_choice(t, "row col");
    bool names_factors = t->types.count > 2;
    struct product p = {.d = fragment_in_role(t, CUSHIM_MATRIX_SUM, shape, take_type(t))};
    p.a = fragment_in_role(t, CUSHIM_MATRIX_A, shape, names_factors ? take_type(t) : &ptx_f16);
    p.b = fragment_in_role(t, CUSHIM_MATRIX_B, shape, names_factors ? take_type(t) : &ptx_f16);
    p.c = fragment_in_role(t, CUSHIM_MATRIX_SUM, shape, take_type(t));
    p.flags = take_product_flags(t, &p.a);
    require_known_product(t, &p);
    read_fragment(t, 1, &p.a, CUSHIM_MATRIX_A);
    read_fragment(t, 2, &p.b, CUSHIM_MATRIX_B);
    read_fragment(t, 3, &p.c, CUSHIM_MATRIX_SUM);
    multiply_fragments(t, &p);
    write_results(t, fragment_register_type(&p.d), p.d.registers, p.d.count);
}
