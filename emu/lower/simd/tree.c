/* tree.c: the order in which a warp in lockstep visits a region's blocks. */
#include "emu/lower/simd/tree.h"

#include <stdlib.h>

struct place *place_of(const struct tree *tree, const struct node *node)
{
    return &tree->places[node->index];
}

/* Whether every path from a node reaches `goal` before a later one, or the back edge of a loop that holds the goal. */
static bool is_unavoidable(const struct tree *tree, const struct node *from, const struct node *goal, struct map *seen)
{
    if (from == goal || !set_add(seen, from))
        return true;
    if (!from->successors.count || place_of(tree, from)->position > place_of(tree, goal)->position)
        return false;
    FOR_EACH (next, from->successors)
        if (is_back_edge(from, next) ? is_in_loop(goal, next) : !is_unavoidable(tree, next, goal, seen))
            return false;
    return true;
}

static void note_followers(struct tree *tree, const struct node *parent, const node_list *children)
{
    FOR_EACH (child, *children) {
        SCOPED struct map seen = {0};
        place_of(tree, child)->follows_parent = is_unavoidable(tree, parent, child, &seen);
    }
}

static void hang(struct tree *tree, struct node *node)
{
    struct place *place = place_of(tree, node);
    struct node *parent = node->dominator;
    for (struct node *loop = node->dominator->loop; !is_in_loop(node, loop); loop = loop->outer) {
        parent = loop;
        place->follows_loop = true;
    }
    APPEND(place->follows_loop ? &place_of(tree, parent)->after_loop : &place_of(tree, parent)->children, node);
}

static void note_exit(struct tree *tree, struct node *node)
{
    SCOPED struct map seen = {0};
    FOR_EACH (predecessor, node->predecessors)
        for (struct node *loop = predecessor->loop; !is_in_loop(node, loop); loop = loop->outer)
            if (set_add(&seen, loop))
                APPEND(&place_of(tree, loop)->exits, node);
}

static void number(struct tree *tree, struct node *node)
{
    struct place *place = place_of(tree, node);
    place->position = tree->order.count;
    APPEND(&tree->order, node);
    FOR_EACH (child, place->children)
        number(tree, child);
    FOR_EACH (child, place->after_loop)
        number(tree, child);
}

struct tree build_tree(LLVMValueRef function)
{
    struct tree tree = {.cfg = build_cfg(function)};
    assert(!tree.cfg.is_irreducible);
    tree.places = allocate(tree.cfg.nodes.count, sizeof *tree.places);
    FOR_EACH (node, tree.cfg.nodes) {
        if (node->dominator)
            hang(&tree, node);
        note_exit(&tree, node);
    }
    number(&tree, tree.cfg.nodes.items[0]);
    FOR_EACH (node, tree.order) {
        note_followers(&tree, node, &place_of(&tree, node)->children);
        note_followers(&tree, node, &place_of(&tree, node)->after_loop);
    }
    return tree;
}

void free_tree(struct tree *tree)
{
    FOR_EACH (node, tree->order) {
        CLEAR(&place_of(tree, node)->children);
        CLEAR(&place_of(tree, node)->after_loop);
        CLEAR(&place_of(tree, node)->exits);
    }
    free(tree->places);
    CLEAR(&tree->order);
    free_cfg(&tree->cfg);
}
