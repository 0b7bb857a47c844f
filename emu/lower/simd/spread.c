/* spread.c: follow lanes that part at a branch until they are together again.
 *
 * Each way out of the branch gets a label, which flows along the edges in lockstep order. A block that two labels reach
 * is a join and starts a label of its own. A loop whose back edge and exits carry different labels is left by lanes in
 * different rounds, so each of its exits is a join. */
#include "emu/lower/simd/tree.h"

#include <stdlib.h>

struct spread {
    const struct tree *tree;
    const struct node *branch;
    const struct spread_visitor *visitor;
    front_list fronts, elsewhere;
};

static void add_front(struct spread *spread, struct node *target, const struct node *label)
{
    const struct spread_visitor *visitor = spread->visitor;
    if (!visitor->matters || visitor->matters(visitor->data, target))
        APPEND(&spread->fronts, (struct front){target, label});
}

static const front_list *fronts_other_than(struct spread *spread, const struct node *label)
{
    spread->elsewhere.count = 0;
    FOR_EACH (front, spread->fronts)
        if (front.label != label)
            APPEND(&spread->elsewhere, front);
    return &spread->elsewhere;
}

/* The latch is its loop's last block, so every front has left the loop by now. */
static void go_round(struct spread *spread, const struct node *header, const struct node *label)
{
    if (!fronts_other_than(spread, label)->count)
        return;
    spread->visitor->split_loop(spread->visitor->data, header, &spread->elsewhere);
    /* Two labels for each exit, that of the lanes which took it and that of those which may yet. */
    FOR_EACH (exit, place_of(spread->tree, header)->exits) {
        add_front(spread, exit, exit);
        add_front(spread, exit, header);
    }
}

static void leave(struct spread *spread, const struct node *node, const struct node *label)
{
    FOR_EACH (next, node->successors)
        if (!is_back_edge(node, next))
            add_front(spread, next, label ? label : next);
    FOR_EACH (next, node->successors)
        if (is_back_edge(node, next) && is_in_loop(spread->branch, next))
            go_round(spread, next, label ? label : next);
}

static struct front earliest_front(const struct spread *spread)
{
    struct front earliest = spread->fronts.items[0];
    FOR_EACH (front, spread->fronts)
        if (place_of(spread->tree, front.target)->position < place_of(spread->tree, earliest.target)->position)
            earliest = front;
    return earliest;
}

static void visit_next(struct spread *spread)
{
    struct front next = earliest_front(spread);
    bool is_join = false;
    size_t kept = 0;
    FOR_EACH (front, spread->fronts)
        if (front.target == next.target)
            is_join |= front.label != next.label;
        else
            spread->fronts.items[kept++] = front;
    spread->fronts.count = kept;

    const struct node *label = is_join ? next.target : next.label;
    spread->visitor->visit(spread->visitor->data, next.target, is_join, fronts_other_than(spread, label));
    leave(spread, next.target, label);
}

void spread_from(const struct tree *tree, const struct node *branch, const struct spread_visitor *visitor)
{
    struct spread spread = {.tree = tree, .branch = branch, .visitor = visitor};
    leave(&spread, branch, NULL);
    while (spread.fronts.count && fronts_other_than(&spread, spread.fronts.items[0].label)->count)
        visit_next(&spread);
    free(spread.fronts.items);
    free(spread.elsewhere.items);
}
