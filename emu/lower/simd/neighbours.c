/* neighbours.c: find loads or stores of adjacent elements with nothing between them that could tell the order. */
#include "emu/lower/ir/offsets.h"
#include "emu/lower/simd/access.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TERMS = 8 };

/* An address but for a constant. Compared as bytes. */
struct anchor {
    LLVMValueRef root;
    uint64_t element_bytes, count;
    struct summand {
        LLVMValueRef index;
        int64_t scale, extension;
    } terms[MOST_TERMS];
};

struct candidate {
    LLVMValueRef instruction; /* null once it is taken */
    struct anchor anchor;
    int64_t offset;
};

typedef LIST(struct candidate) run;

/* Whether a sum may be extended term by term; `extension` is 0 for one of 64 bits. */
static bool splits(LLVMValueRef sum, LLVMOpcode extension)
{
    return opcode_of(sum) == LLVMAdd && (extension == LLVMZExt ? LLVMGetNUW(sum) : !extension || LLVMGetNSW(sum));
}

static bool add_summands(struct candidate *candidate, LLVMValueRef index, int64_t scale, LLVMOpcode extension,
                         unsigned depth)
{
    struct anchor *anchor = &candidate->anchor;
    if (LLVMIsAConstantInt(index)) {
        uint64_t elements =
            extension == LLVMZExt ? LLVMConstIntGetZExtValue(index) : (uint64_t)LLVMConstIntGetSExtValue(index);
        candidate->offset = (int64_t)((uint64_t)candidate->offset + elements * (uint64_t)scale);
        return true;
    }
    if (splits(index, extension) && (depth || LLVMIsAConstantInt(operand(index, 1)))) {
        depth -= !LLVMIsAConstantInt(operand(index, 1));
        return add_summands(candidate, operand(index, 0), scale, extension, depth) &&
               add_summands(candidate, operand(index, 1), scale, extension, depth);
    }
    if (anchor->count == MOST_TERMS)
        return false;
    anchor->terms[anchor->count++] = (struct summand){index, scale, extension};
    return true;
}

static bool add_term(struct candidate *candidate, struct term term)
{
    LLVMOpcode opcode = opcode_of(term.value);
    if (opcode == LLVMZExt && LLVMGetNNeg(term.value))
        opcode = LLVMSExt;
    if (opcode == LLVMSExt || opcode == LLVMZExt)
        return add_summands(candidate, operand(term.value, 0), term.scale, opcode, DEEPEST_NEIGHBOUR_SUM);
    return add_summands(candidate, term.value, term.scale, integer_bits(LLVMTypeOf(term.value)) < 64 ? LLVMSExt : 0,
                        DEEPEST_NEIGHBOUR_SUM);
}

bool is_element_type(const struct ir *ir, LLVMTypeRef type)
{
    uint64_t bytes = size_of(ir, type);
    return !is_aggregate(type) && bytes <= sizeof(uint64_t) && (!integer_bits(type) || integer_bits(type) == 8 * bytes);
}

static void consider(const struct ir *ir, run *candidates, LLVMValueRef access)
{
    LLVMTypeRef type = accessed_type(access);
    struct candidate candidate = {access, {.root = address_of(access), .element_bytes = size_of(ir, type)}, 0};
    if (!is_element_type(ir, type))
        return;
    for (LLVMValueRef *at = &candidate.anchor.root; opcode_of(*at) == LLVMGetElementPtr; *at = operand(*at, 0))
        for (int i = 1; i < LLVMGetNumOperands(*at); i++)
            if (!add_term(&candidate, term_of(ir, *at, i)))
                return;
    APPEND(candidates, candidate);
}

static bool share_anchor(const struct candidate *a, const struct candidate *b)
{
    return memcmp(&a->anchor, &b->anchor, sizeof a->anchor) == 0;
}

static struct candidate *next_to(const run *candidates, const struct candidate *known, int64_t direction)
{
    int64_t offset = known->offset + direction * (int64_t)known->anchor.element_bytes;
    for (struct candidate *other = candidates->items; other < candidates->items + candidates->count; other++)
        if (other->instruction && other->offset == offset && share_anchor(other, known))
            return other;
    return NULL;
}

static void take_from(const run *candidates, struct candidate *lowest, struct map *found)
{
    bool are_stores = opcode_of(lowest->instruction) == LLVMStore;
    struct neighbours *neighbours = allocate(1, sizeof *neighbours);
    const struct candidate *leader = NULL;
    for (struct candidate *at = lowest; at && neighbours->count < MOST_NEIGHBOURS &&
                                        neighbours->count * at->anchor.element_bytes < LARGEST_RECORD_BYTES;
         at = next_to(candidates, at, 1)) {
        if (!leader || (at > leader) == are_stores) {
            leader = at;
            neighbours->leader = at->instruction;
            neighbours->leader_place = neighbours->count;
        }
        neighbours->members[neighbours->count++] = at->instruction;
        at->instruction = NULL;
    }
    if (neighbours->count == 1)
        free(neighbours);
    else
        for (unsigned i = 0; i < neighbours->count; i++)
            map_put(found, neighbours->members[i], neighbours);
}

static void end_run(run *candidates, struct map *found)
{
    for (struct candidate *at = candidates->items; at < candidates->items + candidates->count; at++)
        while (at->instruction) {
            struct candidate *lowest = at;
            while (next_to(candidates, lowest, -1))
                lowest = next_to(candidates, lowest, -1);
            take_from(candidates, lowest, found);
        }
    candidates->count = 0;
}

/* Stores may wait for one another only if they are known not to overlap. */
static bool extends(const run *stores)
{
    const struct candidate *last = &stores->items[stores->count - 1];
    for (const struct candidate *at = stores->items; at < last; at++)
        if (!share_anchor(at, last) || llabs(at->offset - last->offset) < (int64_t)last->anchor.element_bytes)
            return false;
    return true;
}

static void note_store(const struct ir *ir, run *stores, LLVMValueRef store, struct map *found)
{
    size_t before = stores->count;
    consider(ir, stores, store);
    if (stores->count > before && extends(stores) && stores->count < MOST_CANDIDATES)
        return;
    stores->count = before;
    end_run(stores, found);
    consider(ir, stores, store);
}

bool orders_memory(LLVMValueRef instruction)
{
    if (opcode_of(instruction) == LLVMCall)
        return !is_pure_call(instruction) && !has_trait(instruction, IS_PURE);
    return opcode_of(instruction) == LLVMFence || is_volatile(instruction) || is_atomic(instruction);
}

void find_neighbours(const struct ir *ir, LLVMBasicBlockRef block, struct map *found)
{
    SCOPED run loads = {0}, stores = {0};
    FOR_EACH_INSTRUCTION (instruction, block) {
        LLVMOpcode opcode = opcode_of(instruction);
        bool ends_both = orders_memory(instruction);
        if (ends_both || opcode == LLVMStore || loads.count == MOST_CANDIDATES)
            end_run(&loads, found);
        if (ends_both || opcode == LLVMLoad)
            end_run(&stores, found);
        if (!ends_both && opcode == LLVMLoad)
            consider(ir, &loads, instruction);
        else if (!ends_both && opcode == LLVMStore)
            note_store(ir, &stores, instruction, found);
    }
    end_run(&loads, found);
    end_run(&stores, found);
}
