/* divergence.c: follow lanes that diverge at a branch until they reconverge, and so find the branch's joins.
 *
 *     A: br B, C      Each way out of the branch gets a label, here B and C, which flows along the edges in lockstep
 *     B: br D         order. D is reached by both labels, so it is a join, and starts a label of its own. So is E,
 *     C: br D, E      by D and C. Only one label is then left: the lanes have reconverged.
 *     D: br E
 *
 * A loop whose back edge and exits carry different labels is left by lanes in different rounds, so each of its exits
 * is a join. For the theory, see Rosemann, Moll and Hack, "An Abstract Interpretation for SPMD Divergence on
 * Reducible Control Flow Graphs" (2021).
 *
 * Needs: the region's tree.  Leaves: everything unchanged. */
#include "emu/lower/simd/tree.h"

struct walk {
    const struct tree *tree;
    const struct node *branch;
    const struct divergence_visitor *visitor;
    path_list paths, others;
};

static void add_path(struct walk *walk, struct node *target, const struct node *label)
{
    const struct divergence_visitor *visitor = walk->visitor;
    if (!visitor->matters || visitor->matters(visitor->data, target))
        APPEND(&walk->paths, (struct path){target, label});
}

static const path_list *paths_other_than(struct walk *walk, const struct node *label)
{
    walk->others.count = 0;
    FOR_EACH (path, walk->paths)
        if (path.label != label)
            APPEND(&walk->others, path);
    return &walk->others;
}

/* The latch is its loop's last block, so every path has left the loop by now. */
static void take_back_edge(struct walk *walk, const struct node *header, const struct node *label)
{
    if (!paths_other_than(walk, label)->count)
        return;
    walk->visitor->divergent_loop(walk->visitor->data, header, &walk->others);
    /* Two labels for each exit, that of the lanes which took it and that of those which may yet. */
    FOR_EACH (exit, place_of(walk->tree, header)->exits) {
        add_path(walk, exit, exit);
        add_path(walk, exit, header);
    }
}

static void leave(struct walk *walk, const struct node *node, const struct node *label)
{
    FOR_EACH (next, node->successors)
        if (!is_back_edge(node, next))
            add_path(walk, next, label ? label : next);
    FOR_EACH (next, node->successors)
        if (is_back_edge(node, next) && is_in_loop(walk->branch, next))
            take_back_edge(walk, next, label ? label : next);
}

static struct path earliest_path(const struct walk *walk)
{
    struct path earliest = walk->paths.items[0];
    FOR_EACH (path, walk->paths)
        if (place_of(walk->tree, path.target)->position < place_of(walk->tree, earliest.target)->position)
            earliest = path;
    return earliest;
}

static void visit_next(struct walk *walk)
{
    struct path next = earliest_path(walk);
    bool is_join = false;
    size_t kept = 0;
    FOR_EACH (path, walk->paths)
        if (path.target == next.target)
            is_join |= path.label != next.label;
        else
            walk->paths.items[kept++] = path;
    walk->paths.count = kept;

    const struct node *label = is_join ? next.target : next.label;
    walk->visitor->visit(walk->visitor->data, next.target, is_join, paths_other_than(walk, label));
    leave(walk, next.target, label);
}

void follow_divergence(const struct tree *tree, const struct node *branch, const struct divergence_visitor *visitor)
{
    assert(branch->successors.count > 1);
    struct walk walk = {.tree = tree, .branch = branch, .visitor = visitor};
    leave(&walk, branch, NULL);
    while (walk.paths.count && paths_other_than(&walk, walk.paths.items[0].label)->count)
        visit_next(&walk);
    CLEAR(&walk.paths);
    CLEAR(&walk.others);
}
