/* memory.c: loads, stores and addresses. A shared address is an offset into the block's window; all others are flat. */
#include "emu/lower/front/ptx/translator.h"

enum ptx_space take_space(struct translator *t)
{
    if (take_choice(t, "shared shared::cta shared::cluster") >= 0)
        return SPACE_SHARED;
    if (take_choice(t, "param param::entry param::func") >= 0)
        return SPACE_PARAMETER;
    int flat = take_choice(t, "global const local");
    return flat < 0 ? SPACE_GENERIC : SPACE_GLOBAL + flat;
}

LLVMAtomicOrdering take_ordering(struct translator *t, LLVMAtomicOrdering otherwise)
{
    static const LLVMAtomicOrdering orderings[] = {LLVMAtomicOrderingMonotonic, LLVMAtomicOrderingAcquire,
                                                   LLVMAtomicOrderingRelease, LLVMAtomicOrderingAcquireRelease};
    take_choice(t, "cta cluster gpu sys");
    int order = take_choice(t, "relaxed acquire release acq_rel");
    return order < 0 ? otherwise : orderings[order];
}

unsigned take_cache_hints(struct translator *t)
{
    unsigned count = t->statement->operands.count;
    if (take_modifier(t, "L2::cache_hint"))
        take_operand(t, --count);
    while (take_prefixed(t, "L1::") || take_prefixed(t, "L2::")) {
    }
    return count;
}

LLVMValueRef pointer_in_space(const struct translator *t, LLVMValueRef address, enum ptx_space space)
{
    if (space != SPACE_SHARED && space != SPACE_LOCAL)
        return build_cast(t->ir, LLVMIntToPtr, address, t->ir->pointer);
    return build_primitive(t->ir, space == SPACE_SHARED ? PRIMITIVE_PTX_SHARED_POINTER : PRIMITIVE_PTX_LOCAL_POINTER,
                           t->ir->pointer, VALUES(address));
}

LLVMValueRef address_in_space(const struct translator *t, LLVMValueRef pointer, enum ptx_space space)
{
    return build_primitive(t->ir, space == SPACE_SHARED ? PRIMITIVE_PTX_SHARED_OFFSET : PRIMITIVE_PTX_ADDRESS,
                           t->ir->i64, VALUES(pointer));
}

LLVMValueRef read_address(struct translator *t, unsigned index, enum ptx_space space)
{
    const struct term *term = take_operand(t, index);
    if (term->kind != TERM_ADDRESS || term->elements.count)
        reject(t->site, "operand %u of %s must be an address in brackets", index + 1, t->statement->mnemonic);
    bool wraps = space == SPACE_SHARED || space == SPACE_LOCAL;
    if (term->name && width_of_name(t, term) < 64 && !wraps)
        reject(t->site, "cushim lacks 32-bit addresses outside shared and local memory, in %s", t->statement->mnemonic);
    struct term base = {.kind = term->name ? TERM_NAME : TERM_INTEGER, .name = term->name, .symbol = term->symbol};
    LLVMValueRef pointer = find_variable(t, &base, &(enum ptx_space){0});
    if (!pointer)
        pointer = pointer_in_space(t, read_term(t, &base, &ptx_u64), space);
    return build_offset(t->ir, pointer, wraps ? (int32_t)term->number : (int64_t)term->number);
}

/* A load or store, made in `count / group` pieces. */
struct access {
    const struct ptx_type *type;
    unsigned count, group;
    LLVMValueRef address;
    LLVMAtomicOrdering ordering;
    bool is_volatile;
};

static struct access take_access(struct translator *t, unsigned address_index)
{
    struct access access = {.type = take_type(t), .count = take_vector_length(t), .group = 1};
    if (access.type->bits < 8)
        reject_instruction(t);
    take_cache_hints(t);
    enum ptx_space space = take_space(t);
    access.address = read_address(t, address_index, space);
    access.ordering = take_ordering(t, LLVMAtomicOrderingNotAtomic);
    access.is_volatile = take_choice(t, "volatile mmio") >= 0;
    /* The GPU moves up to 16 aligned bytes at once, and libraries pass a flag and its value that way. */
    if ((access.ordering || access.is_volatile) && access.count > 1 && access.count * access.type->bits <= 128) {
        access.group = access.count;
        access.ordering = access.ordering ? access.ordering : LLVMAtomicOrderingMonotonic;
    }
    return access;
}

static LLVMTypeRef type_of_piece(const struct translator *t, const struct access *access)
{
    return access->group > 1 ? integer_of_width(t, access->group * access->type->bits) : stored_type(t, access->type);
}

static LLVMValueRef address_of_piece(const struct translator *t, const struct access *access, unsigned first)
{
    return build_offset(t->ir, access->address, (int64_t)first * access->type->bits / 8);
}

/* The first piece claims the alignment of the whole. */
static void qualify(const struct access *access, unsigned first, LLVMValueRef instruction)
{
    LLVMSetAlignment(instruction, (first ? access->group : access->count) * access->type->bits / 8);
    LLVMSetVolatile(instruction, access->is_volatile);
    LLVMSetOrdering(instruction, access->ordering);
}

void translate_load(struct translator *t)
{
    /* These bypass the GPU's incoherent cache, so programs poll with them. */
    bool reads_afresh = take_choice(t, "cg cv") >= 0 && t->is_volatile;
    reads_afresh &= !take_modifier(t, "nc");
    take_choice(t, "ca cs lu weak");
    struct access access = take_access(t, 1);
    if (access.ordering > LLVMAtomicOrderingAcquire)
        reject_instruction(t);
    access.is_volatile |= reads_afresh;
    LLVMValueRef values[MAX_VECTOR];
    for (unsigned first = 0; first < access.count; first += access.group) {
        LLVMValueRef piece = build_load(t->ir, type_of_piece(t, &access), address_of_piece(t, &access, first));
        qualify(&access, first, piece);
        piece = build_cast(t->ir, LLVMBitCast, piece, integer_of_width(t, access.group * access.type->bits));
        for (unsigned i = 0; i < access.group; i++)
            values[first + i] = extract_part(t, piece, access.type->bits, i);
    }
    write_results(t, access.type, values, access.count);
}

void translate_store(struct translator *t)
{
    take_choice(t, "wb cg cs wt weak");
    struct access access = take_access(t, 0);
    if (access.ordering == LLVMAtomicOrderingAcquire || access.ordering == LLVMAtomicOrderingAcquireRelease)
        reject_instruction(t);
    LLVMValueRef values[MAX_VECTOR];
    read_sources(t, 1, access.type, values, access.count);
    for (unsigned first = 0; first < access.count; first += access.group) {
        LLVMValueRef piece =
            build_cast(t->ir, LLVMBitCast, pack_parts(t, values + first, access.group), type_of_piece(t, &access));
        qualify(&access, first, build_store(t->ir, piece, address_of_piece(t, &access, first)));
    }
}

void translate_cvta(struct translator *t)
{
    const struct ptx_type *type = take_type(t);
    bool from_generic = take_modifier(t, "to");
    if (type->bits != 64)
        reject_instruction(t);
    enum ptx_space space = take_space(t);
    LLVMValueRef pointer = pointer_in_space(t, read_source(t, 1, type), from_generic ? SPACE_GENERIC : space);
    write_result(t, type, address_in_space(t, pointer, from_generic ? space : SPACE_GENERIC));
}

void translate_isspacep(struct translator *t)
{
    static const enum cushim_space spaces[] = {
        [SPACE_SHARED] = CUSHIM_SPACE_SHARED,
        [SPACE_GLOBAL] = CUSHIM_SPACE_GLOBAL,
        [SPACE_CONSTANT] = CUSHIM_SPACE_CONSTANT,
        [SPACE_LOCAL] = CUSHIM_SPACE_LOCAL,
    };
    const struct ir *ir = t->ir;
    enum ptx_space space = take_space(t);
    if (space == SPACE_GENERIC)
        reject_instruction(t);
    LLVMValueRef pointer = build_cast(ir, LLVMIntToPtr, read_source(t, 1, &ptx_u64), ir->pointer);
    LLVMValueRef is_inside =
        space == SPACE_PARAMETER
            ? build_is_nonzero(ir, build_call(ir, "cushim_is_parameter", ir->i32, VALUES(pointer)))
            : build_compare(ir, LLVMIntEQ, build_call(ir, "cushim_space_of", ir->i32, VALUES(pointer)),
                            constant(ir->i32, spaces[space]));
    write_result(t, &ptx_pred, is_inside);
}

/* A block is alone in its cluster, so it can only map its own addresses. */
void translate_mapa(struct translator *t)
{
    const struct ptx_type *type = take_type(t);
    take_space(t);
    LLVMBasicBlockRef after = begin_guard(t, build_is_nonzero(t->ir, read_source(t, 2, &ptx_u32)));
    build_primitive(t->ir, PRIMITIVE_TRAP, t->ir->void_type, NULL, 0);
    end_guard(t, after);
    write_result(t, type, read_source(t, 1, type));
}

/* For a cache policy, which nothing reads, and a block's rank in its cluster. */
void translate_zero(struct translator *t)
{
    write_result(t, &ptx_b64, constant(t->ir->i64, 0));
    translate_nothing(t);
}
