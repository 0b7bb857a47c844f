/* video.c: the video instructions, on one selected part of a word or on its two halves or four bytes.
 *
 * Parts are widened so that no operation overflows: to 64 bits in the scalar instructions, and else to 32. */
#include "emu/lower/front/ptx/translator.h"

#include <string.h>

enum operation { ADD, SUBTRACT, AVERAGE, DISTANCE, MINIMUM, MAXIMUM, SHIFT_LEFT, SHIFT_RIGHT, COMPARE };

enum { INTERMEDIATE_BITS = 34 }; /* of a scalar result, which only a left shift can exceed */

struct video {
    enum operation operation;
    const struct ptx_type *result, *a, *b;
    LLVMIntPredicate comparison;
    bool saturates, clamps_count;
};

static enum operation operation_of(const char *mnemonic)
{
    static const char *const names[] = {"vadd", "vsub", "vavrg", "vabsdiff", "vmin", "vmax", "vshl", "vshr"};
    enum operation operation = ADD;
    while (operation < COMPARE && !starts_with(mnemonic, names[operation]))
        operation++;
    return operation;
}

static LLVMValueRef operate(const struct translator *t, const struct video *video, LLVMValueRef a, LLVMValueRef b)
{
    const struct ir *ir = t->ir;
    LLVMTypeRef type = LLVMTypeOf(a);
    switch (video->operation) {
    case ADD:
        return build_binary(ir, LLVMAdd, a, b);
    case SUBTRACT:
        return build_binary(ir, LLVMSub, a, b);
    case AVERAGE: { /* halves round away from zero */
        LLVMValueRef sum = build_binary(ir, LLVMAdd, a, b);
        LLVMValueRef up = build_resize(ir, build_compare(ir, LLVMIntSGE, sum, constant(type, 0)), type);
        return build_with_constant(ir, LLVMAShr, build_binary(ir, LLVMAdd, sum, up), 1);
    }
    case DISTANCE:
        return build_intrinsic(ir, "llvm.abs", VALUES(build_binary(ir, LLVMSub, a, b), constant(ir->i1, false)));
    case MINIMUM:
    case MAXIMUM:
        return choose_extreme(t, video->operation == MAXIMUM, true, a, b);
    case SHIFT_LEFT:
    case SHIFT_RIGHT:
        b = video->clamps_count ? choose_extreme(t, false, false, b, constant(type, 32))
                                : build_with_constant(ir, LLVMAnd, b, 31);
        return build_binary(ir, video->operation == SHIFT_LEFT ? LLVMShl : LLVMAShr, a, b);
    case COMPARE:
        return build_resize(ir, build_compare(ir, video->comparison, a, b), type);
    }
    return NULL;
}

/* Selectors and signs are this file's business, so they are taken off a term before it is read or written. */
static struct term bare(const struct term *term)
{
    struct term copy = *term;
    copy.selector = NULL;
    copy.negated = false;
    return copy;
}

static LLVMValueRef read_word(struct translator *t, unsigned index)
{
    struct term term = bare(take_operand(t, index));
    return read_term(t, &term, &ptx_b32);
}

static void write_word(struct translator *t, LLVMValueRef value)
{
    struct term term = bare(take_operand(t, 0));
    write_term(t, &term, &ptx_b32, extract_part(t, value, 32, 0));
}

/* A selector is b or h, for bytes or halves, and then positions below `limit` bits. Returns the parts' width. */
static unsigned check_selector(const struct translator *t, const char *selector, size_t most, unsigned limit)
{
    unsigned bits = *selector == 'b' ? 8 : 16;
    size_t count = strlen(selector) - 1;
    bool valid = (*selector == 'b' || *selector == 'h') && count >= 1 && count <= most;
    for (size_t i = 1; valid && i <= count; i++)
        valid = (unsigned)(selector[i] - '0') < limit / bits;
    if (!valid)
        reject(t->site, "%s cannot take the selector .%s", t->statement->mnemonic, selector);
    return bits;
}

static LLVMValueRef read_selected(struct translator *t, unsigned index, const struct ptx_type *type)
{
    const char *selector = take_operand(t, index)->selector;
    LLVMValueRef value = read_word(t, index);
    if (selector)
        value = extract_part(t, value, check_selector(t, selector, 1, 32), selector[1] - '0');
    return extend_as(t, type, value, 64);
}

/* The result is merged into a part of c, or else may be combined with c. */
static void scalar_video(struct translator *t, const struct video *video)
{
    const char *selector = take_operand(t, 0)->selector;
    unsigned bits = selector ? check_selector(t, selector, 1, 32) : 32;
    LLVMValueRef a = read_selected(t, 1, video->a), value = operate(t, video, a, read_selected(t, 2, video->b));
    /* What ptxas makes of these two is not what the PTX manual says. */
    if (selector && (video->saturates || strcmp(selector, "h1") == 0))
        reject(t->site, "cushim lacks merging into .%s in %s", selector, t->statement->mnemonic);
    if (video->operation == SHIFT_LEFT)
        value = extend_as(t, &ptx_s64, extract_part(t, value, INTERMEDIATE_BITS, 0), 64);
    if (video->saturates)
        value = saturate_to(t, video->result, value);
    int second = take_choice(t, "add min max");
    if (second >= 0) {
        LLVMValueRef c = extend_as(t, video->result, read_word(t, 3), 64);
        value = second == 0 ? build_binary(t->ir, LLVMAdd, value, c) : choose_extreme(t, second == 2, true, value, c);
    } else if (selector) {
        LLVMValueRef c = read_word(t, 3), parts[4];
        for (unsigned i = 0; i < 32 / bits; i++)
            parts[i] =
                i == (unsigned)(selector[1] - '0') ? extract_part(t, value, bits, 0) : extract_part(t, c, bits, i);
        value = pack_parts(t, parts, 32 / bits);
    }
    write_word(t, value);
}

/* A source's selector names, from the highest lane down, any parts of a and then b. */
static LLVMValueRef read_lane(struct translator *t, unsigned index, const struct ptx_type *type, unsigned lane)
{
    unsigned lanes = t->variant, bits = 32 / lanes, part = (index - 1) * lanes + lane;
    const char *selector = take_operand(t, index)->selector;
    if (selector) {
        if (check_selector(t, selector, lanes, 64) != bits || strlen(selector) != lanes + 1)
            reject_instruction(t);
        part = selector[lanes - lane] - '0';
    }
    return extend_as(t, type, extract_part(t, read_word(t, 1 + part / lanes), bits, part % lanes), 32);
}

/* The lanes that the result's selector names are merged into c, or with .add summed onto it. */
static void packed_video(struct translator *t, const struct video *video)
{
    unsigned lanes = t->variant, bits = 32 / lanes;
    const char *selector = take_operand(t, 0)->selector;
    if (selector)
        check_selector(t, selector, lanes, 32);
    LLVMValueRef c = read_word(t, 3), sum = c, parts[4];
    for (unsigned lane = 0; lane < lanes; lane++) {
        parts[lane] = extract_part(t, c, bits, lane);
        if (selector && !strchr(selector, '0' + (int)lane))
            continue;
        LLVMValueRef a = read_lane(t, 1, video->a, lane), value = operate(t, video, a, read_lane(t, 2, video->b, lane));
        if (video->saturates)
            value = saturate_to(t, cushim_ptx_integer_type(video->result->kind, bits), value);
        parts[lane] = extract_part(t, value, bits, 0);
        sum = build_binary(t->ir, LLVMAdd, sum, value);
    }
    write_word(t, take_modifier(t, "add") ? sum : pack_parts(t, parts, lanes));
}

void translate_video(struct translator *t)
{
    struct video video = {.operation = operation_of(t->statement->mnemonic), .saturates = take_modifier(t, "sat")};
    video.result = video.operation == COMPARE ? &ptx_u32 : take_type(t);
    video.a = take_type(t);
    video.b = take_type(t);
    if (video.operation == COMPARE)
        video.comparison = take_integer_comparison(t, true);
    if (video.operation == SHIFT_LEFT || video.operation == SHIFT_RIGHT)
        video.clamps_count = require_choice(t, "wrap clamp");
    if (t->variant == 1)
        scalar_video(t, &video);
    else
        packed_video(t, &video);
}

void translate_vmad(struct translator *t)
{
    const struct ir *ir = t->ir;
    take_type(t);
    const struct ptx_type *a_type = take_type(t), *b_type = take_type(t);
    bool negates_product = take_operand(t, 1)->negated != take_operand(t, 2)->negated;
    bool negates_addend = take_operand(t, 3)->negated;
    bool is_signed = a_type->kind == KIND_SIGNED || b_type->kind == KIND_SIGNED || negates_product || negates_addend;

    LLVMValueRef a = read_selected(t, 1, a_type), product = build_binary(ir, LLVMMul, a, read_selected(t, 2, b_type));
    if (negates_product)
        product = LLVMBuildNeg(ir->builder, product, "");
    /* The GPU extends the addend's sign whatever the types. */
    LLVMValueRef c = extend_as(t, &ptx_s32, read_word(t, 3), 64);
    LLVMValueRef sum = build_binary(ir, negates_addend ? LLVMSub : LLVMAdd, product, c);
    sum = build_with_constant(ir, LLVMAdd, sum, take_modifier(t, "po"));
    int scale = take_choice(t, "shr7 shr15");
    if (scale >= 0)
        sum = build_with_constant(ir, is_signed ? LLVMAShr : LLVMLShr, sum, scale ? 15 : 7);
    if (take_modifier(t, "sat"))
        sum = is_signed ? saturate_to(t, &ptx_s32, sum)
                        : choose_extreme(t, false, false, sum, constant(ir->i64, UINT32_MAX));
    write_word(t, sum);
}
