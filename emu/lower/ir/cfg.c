/* cfg.c: dominators by Cooper, Harvey and Kennedy's iteration, and natural loops from their back edges. */
#include "emu/lower/ir/cfg.h"

#include <stdlib.h>

static struct node *visit(struct cfg *cfg, LLVMBasicBlockRef block)
{
    struct node *node = map_get(&cfg->by_block, block);
    if (node)
        return node;
    node = allocate(1, sizeof *node);
    node->block = block;
    map_put(&cfg->by_block, block, node);

    /* The last successor is visited first, which leaves the first one earliest in the order. */
    LLVMValueRef terminator = terminator_of(node);
    unsigned count = LLVMGetNumSuccessors(terminator);
    for (unsigned i = count; i-- > 0;)
        visit(cfg, LLVMGetSuccessor(terminator, i));
    for (unsigned i = 0; i < count; i++) {
        struct node *successor = map_get(&cfg->by_block, LLVMGetSuccessor(terminator, i));
        APPEND(&node->successors, successor);
        APPEND(&successor->predecessors, node);
    }
    APPEND(&cfg->nodes, node);
    return node;
}

static void reverse_order(node_list *nodes)
{
    for (size_t i = 0; i < nodes->count / 2; i++) {
        struct node *first = nodes->items[i];
        nodes->items[i] = nodes->items[nodes->count - 1 - i];
        nodes->items[nodes->count - 1 - i] = first;
    }
    FOR_EACH (node, *nodes)
        node->index = node_index;
}

static struct node *common_dominator(struct node *a, struct node *b)
{
    while (a && b && a != b)
        if (a->index > b->index)
            a = a->dominator;
        else
            b = b->dominator;
    return a ? a : b;
}

static void find_dominators(const struct cfg *cfg)
{
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (node, cfg->nodes) {
            struct node *dominator = NULL;
            FOR_EACH (predecessor, node->predecessors)
                if (predecessor->dominator || predecessor->index == 0)
                    dominator = common_dominator(dominator, predecessor);
            changed |= dominator != node->dominator;
            node->dominator = dominator;
        }
    }
}

static void claim_for_loop(struct node *node, struct node *header)
{
    if (node->loop) {
        for (node = node->loop; node->outer;)
            node = node->outer;
        if (node == header)
            return;
        node->outer = header;
    } else {
        node->loop = header;
    }
    FOR_EACH (predecessor, node->predecessors)
        claim_for_loop(predecessor, header);
}

/* Inner loops first, so that an outer one finds them whole. */
static void find_loops(struct cfg *cfg)
{
    for (size_t i = cfg->nodes.count; i-- > 0;) {
        struct node *header = cfg->nodes.items[i];
        FOR_EACH (latch, header->predecessors) {
            if (!is_back_edge(latch, header))
                continue;
            if (dominates(header, latch)) {
                header->loop = header;
                claim_for_loop(latch, header);
            } else {
                cfg->is_irreducible = true;
            }
        }
    }
}

struct cfg build_cfg(LLVMValueRef function)
{
    struct cfg cfg = {0};
    visit(&cfg, LLVMGetEntryBasicBlock(function));
    reverse_order(&cfg.nodes);
    find_dominators(&cfg);
    find_loops(&cfg);
    return cfg;
}

void free_cfg(struct cfg *cfg)
{
    FOR_EACH (node, cfg->nodes) {
        free(node->predecessors.items);
        free(node->successors.items);
        free(node);
    }
    free(cfg->nodes.items);
    map_clear(&cfg->by_block);
}

struct node *node_of(const struct cfg *cfg, LLVMValueRef instruction)
{
    return LLVMIsAInstruction(instruction) ? map_get(&cfg->by_block, LLVMGetInstructionParent(instruction)) : NULL;
}

LLVMValueRef terminator_of(const struct node *node)
{
    return LLVMGetBasicBlockTerminator(node->block);
}

LLVMValueRef condition_of(const struct node *node)
{
    return node->successors.count > 1 ? operand(terminator_of(node), 0) : NULL;
}

unsigned incoming_index(LLVMValueRef phi, LLVMBasicBlockRef from)
{
    unsigned index = 0;
    while (LLVMGetIncomingBlock(phi, index) != from)
        index++;
    return index;
}

LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block)
{
    return LLVMGetIncomingValue(phi, incoming_index(phi, block));
}

bool dominates(const struct node *above, const struct node *below)
{
    while (below && below->index > above->index)
        below = below->dominator;
    return below == above;
}

bool is_in_loop(const struct node *node, const struct node *header)
{
    const struct node *loop = node->loop;
    while (loop && loop != header)
        loop = loop->outer;
    return loop == header;
}

bool is_back_edge(const struct node *from, const struct node *to)
{
    return to->index <= from->index;
}
