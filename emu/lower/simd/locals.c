/* locals.c: give each lane its own copy of the arrays that stayed in memory.
 *
 * An array that is only read and written by elements of one size is interleaved, as a GPU's local memory is: the lanes'
 * copies of one element lie side by side, and a warp reaches them with one vector access. Any other gets whole copies,
 * one after another. One with elements of several sizes is first rewritten as words.
 *
 *     float a[8];      interleaved, a[j] is at frame + 4 * lane + 128 * j; else at frame + 32 * lane + 4 * j
 *
 * Needs: allocas of constant size.
 * Leaves: for each alloca a call local(offset, stride), the warp's frame + offset + lane * stride. */
#include "emu/lower/ir/offsets.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/scalar/alignment.h"
#include "emu/lower/simd/access.h"

enum { FRAME_ALIGNMENT = 64 };

struct uses {
    value_list accesses, transfers; /* loads and stores; memset and memcpy */
    uint64_t element_bytes;
    bool is_irregular, has_mixed_sizes;
    bool resists_words; /* some access is volatile, or of no plain number */
};

static bool is_fixed_transfer(LLVMValueRef user)
{
    return CALLS_ANY(user, "llvm.memset.", "llvm.memcpy.") && LLVMIsAConstantInt(operand(user, 2));
}

static void collect_uses(const struct ir *ir, LLVMValueRef pointer, struct uses *uses)
{
    FOR_EACH_OF (user, users_of(pointer)) {
        bool is_access = opcode_of(user) == LLVMLoad || (opcode_of(user) == LLVMStore && operand(user, 0) != pointer);
        if (opcode_of(user) == LLVMGetElementPtr) {
            collect_uses(ir, user, uses);
        } else if (is_access) {
            uint64_t bytes = size_of(ir, accessed_type(user));
            uses->has_mixed_sizes |= uses->element_bytes && uses->element_bytes != bytes;
            uses->resists_words |= !is_element_type(ir, accessed_type(user)) || orders_memory(user);
            uses->is_irregular |= LLVMGetAlignment(user) < bytes ||
                                  find_alignment_probe(ir, NULL, user, pointer, access_alignment(ir, user));
            uses->element_bytes = bytes;
            APPEND(&uses->accesses, user);
        } else if (is_fixed_transfer(user)) {
            APPEND(&uses->transfers, user);
        } else {
            uses->is_irregular = true;
        }
    }
}

static bool is_long(LLVMValueRef transfer, uint64_t element_bytes)
{
    return LLVMConstIntGetZExtValue(operand(transfer, 2)) / element_bytes > MOST_UNROLLED_ELEMENTS;
}

static bool can_go_by_elements(const struct ir *ir, LLVMValueRef transfer, uint64_t element_bytes)
{
    bool is_fill = is_call_to(transfer, "llvm.memset.");
    /* A loop would not demand the whole's alignment. */
    if (is_long(transfer, element_bytes) &&
        (!is_fill || find_alignment_probe(ir, NULL, transfer, operand(transfer, 0), transfer_alignment(transfer, 0))))
        return false;
    return LLVMConstIntGetZExtValue(operand(transfer, 2)) % element_bytes == 0 &&
           argument_alignment(transfer, 0) >= element_bytes &&
           (is_fill || argument_alignment(transfer, 1) >= element_bytes);
}

static LLVMValueRef build_filler(const struct ir *ir, LLVMValueRef fill, LLVMTypeRef type)
{
    return build_with_constant(ir, LLVMMul, build_resize(ir, operand(fill, 1), type), UINT64_MAX / 0xff);
}

static void fill_in_loop(const struct ir *ir, LLVMValueRef fill, uint64_t element_bytes)
{
    LLVMTypeRef type = LLVMIntTypeInContext(ir->context, 8 * element_bytes);
    LLVMValueRef count = constant(ir->i64, LLVMConstIntGetZExtValue(operand(fill, 2)) / element_bytes);
    end_block_at(ir, fill);
    LLVMValueRef jump = LLVMGetNextInstruction(fill);
    LLVMBasicBlockRef after = LLVMGetSuccessor(jump, 0), loop = new_block(ir, "fill");
    LLVMSetSuccessor(jump, 0, loop);
    position_at_end(ir, loop);
    take_line_of(ir, fill);
    LLVMValueRef index = LLVMBuildPhi(ir->builder, ir->i64, ""), next = build_with_constant(ir, LLVMAdd, index, 1);
    add_incoming(index, constant(ir->i64, 0), LLVMGetInstructionParent(fill));
    add_incoming(index, next, loop);
    build_store(ir, build_filler(ir, fill, type), build_element(ir, type, operand(fill, 0), index));
    LLVMBuildCondBr(ir->builder, build_compare(ir, LLVMIntULT, next, count), loop, after);
    LLVMInstructionEraseFromParent(fill);
}

/* The first element on each side demands what the whole did, so the loads must be neighbours, and the stores too. */
static void unroll(const struct ir *ir, LLVMValueRef transfer, uint64_t element_bytes)
{
    LLVMTypeRef type = LLVMIntTypeInContext(ir->context, 8 * element_bytes);
    LLVMValueRef from = operand(transfer, 1), values[MOST_UNROLLED_ELEMENTS];
    uint64_t count = LLVMConstIntGetZExtValue(operand(transfer, 2)) / element_bytes;
    bool is_fill = is_call_to(transfer, "llvm.memset.");
    position_before(ir, transfer);
    for (uint64_t i = 0; i < count; i++) {
        values[i] = is_fill ? build_filler(ir, transfer, type)
                            : build_load(ir, type, build_offset(ir, from, (int64_t)(i * element_bytes)));
        if (!i && !is_fill)
            LLVMSetAlignment(values[i], transfer_alignment(transfer, 1));
    }
    for (uint64_t i = 0; i < count; i++) {
        LLVMValueRef store =
            build_store(ir, values[i], build_offset(ir, operand(transfer, 0), (int64_t)(i * element_bytes)));
        if (!i)
            LLVMSetAlignment(store, transfer_alignment(transfer, 0));
    }
    LLVMInstructionEraseFromParent(transfer);
}

/* The loads and stores of an array that can be interleaved; none otherwise. */
static struct uses regular_uses(const struct ir *ir, LLVMValueRef array)
{
    struct uses uses = {0};
    collect_uses(ir, array, &uses);
    if (uses.has_mixed_sizes) {
        uses.element_bytes = WORD_BYTES;
        uses.is_irregular |= uses.resists_words || LLVMGetAlignment(array) < WORD_BYTES;
    }
    uses.is_irregular |= !uses.element_bytes || uses.element_bytes > sizeof(uint64_t);
    SCOPED struct map seen = {0};
    FOR_EACH (transfer, uses.transfers)
        uses.is_irregular =
            uses.is_irregular || !can_go_by_elements(ir, transfer, uses.element_bytes) || !set_add(&seen, transfer);
    if (uses.is_irregular)
        return (struct uses){0};
    if (!uses.transfers.count && !uses.has_mixed_sizes)
        return uses;
    if (uses.has_mixed_sizes)
        FOR_EACH (access, uses.accesses)
            access_by_words(ir, array, access);
    FOR_EACH (transfer, uses.transfers)
        (is_long(transfer, uses.element_bytes) ? fill_in_loop : unroll)(ir, transfer, uses.element_bytes);
    return regular_uses(ir, array);
}

static LLVMValueRef build_interleaved(const struct ir *ir, LLVMValueRef pointer, LLVMValueRef start)
{
    if (opcode_of(pointer) != LLVMGetElementPtr)
        return start;
    LLVMValueRef address = build_interleaved(ir, operand(pointer, 0), start);
    for (int i = 1; i < LLVMGetNumOperands(pointer); i++) {
        struct term term = term_of(ir, pointer, i);
        address = build_scaled(ir, address, term.value, term.scale * LANES);
    }
    return address;
}

static void place(const struct ir *ir, struct version *version, LLVMValueRef array)
{
    uint64_t alignment = LLVMGetAlignment(array), bytes = size_of(ir, LLVMGetAllocatedType(array));
    bytes = round_up(bytes ? bytes : 1, alignment);
    struct uses uses = regular_uses(ir, array);
    uint64_t offset = round_up(version->local_bytes, alignment);
    version->local_bytes = round_up(offset + LANES * bytes, FRAME_ALIGNMENT);

    position_before(ir, array);
    uint64_t stride = uses.element_bytes ? uses.element_bytes : bytes;
    LLVMValueRef start =
        build_primitive(ir, PRIMITIVE_LOCAL, ir->pointer, VALUES(constant(ir->i32, offset), constant(ir->i32, stride)));
    FOR_EACH (access, uses.accesses) {
        position_before(ir, access);
        LLVMSetOperand(access, opcode_of(access) == LLVMStore, build_interleaved(ir, address_of(access), start));
        LLVMSetAlignment(access, stride);
    }
    replace_instruction(array, start);
}

void place_locals(const struct ir *ir, struct version *version)
{
    SCOPED value_list arrays = {0};
    FOR_EACH_IN_FUNCTION (instruction, version->body)
        if (LLVMIsAAllocaInst(instruction))
            APPEND(&arrays, instruction);
    FOR_EACH (array, arrays)
        place(ir, version, array);
}
