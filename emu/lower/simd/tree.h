/* tree.h: the order in which a warp in lockstep visits a region's blocks.
 *
 * A block hangs under its immediate dominator, so skipping a block that no lane reached skips all that it dominates,
 * and every value is still defined where it is used. A block that follows a loop hangs under the loop's header. */
#ifndef CUSHIM_LOWER_SIMD_TREE_H
#define CUSHIM_LOWER_SIMD_TREE_H

#include "emu/lower/ir/cfg.h"
#include "emu/lower/simd/shape.h"

struct place {
    node_list children;   /* each after all its predecessors */
    node_list after_loop; /* of a header: the same, once its loop has ended */
    node_list exits;      /* of a header: the blocks that its loop's edges leave to */
    size_t position;      /* in the visit */
    bool follows_parent;  /* every lane that enters its parent comes here */
    bool follows_loop;    /* it is among its parent's after_loop */

    bool follows_yield; /* lanes may have yielded on their way here, and so come at different times */

    /* Found with the shapes: among which threads these agree. */
    enum level join;   /* by which edge, and in which round of a loop, they come here */
    enum level branch; /* by which edge they leave */
    enum level trips;  /* of a header: how often they repeat its loop */

    unsigned rounds_in_turn; /* of a header: after so many, a warp lets the others run; or 0 */
};

struct tree {
    struct cfg cfg;
    struct place *places;
    node_list order;
};

/* Each declares `instruction`, and gives it those of a loop or of the whole tree, in the order of the visit. */
#define FOR_EACH_IN_LOOP(instruction, tree, header)                                                                    \
    FOR_EACH (instruction##_node, (tree).order)                                                                        \
        if (is_in_loop(instruction##_node, header))                                                                    \
            FOR_EACH_INSTRUCTION (instruction, instruction##_node->block)
#define FOR_EACH_IN_TREE(instruction, tree)                                                                            \
    FOR_EACH (instruction##_node, (tree).order)                                                                        \
        FOR_EACH_INSTRUCTION (instruction, instruction##_node->block)

/* Needs: a reducible graph, loops with one latch and exits of their own. */
struct tree build_tree(LLVMValueRef function);
void free_tree(struct tree *tree);
struct place *place_of(const struct tree *tree, const struct node *node);

/* Lanes on their way to `target`. Those with the same label took the same way from a branch, and are still together. */
struct path {
    struct node *target;
    const struct node *label;
};

typedef LIST(struct path) path_list;

struct divergence_visitor {
    /* Optional: lanes that go to any other node are forgotten. */
    bool (*matters)(void *data, const struct node *node);
    /* Lanes run this node, having come by several ways if `is_join`, while those in `others` do not. */
    void (*visit)(void *data, const struct node *node, bool is_join, const path_list *others);
    /* Lanes repeat this loop, while those in `others` have left it. */
    void (*divergent_loop)(void *data, const struct node *header, const path_list *others);
    void *data;
};

/* Follows lanes that diverge at a branch until they reconverge. */
void follow_divergence(const struct tree *tree, const struct node *branch, const struct divergence_visitor *visitor);

#endif
