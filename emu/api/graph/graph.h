/* graph.h: graphs and their nodes. The API's lock guards all of them, and every function here expects it held. */
#ifndef CUSHIM_API_GRAPH_GRAPH_H
#define CUSHIM_API_GRAPH_GRAPH_H

#include "emu/api/graph/user_object.h"
#include "emu/api/operation.h"

/* What a conditional node tests. Its address is the program's handle, through which kernels store the value. */
struct cushim_api_condition {
    _Atomic unsigned value;
    unsigned default_value;
    bool assigns_default;
    size_t references;
};

struct CUgraphNode_st {
    struct cushim_api_handle handle;
    uint64_t serial;
    cudaGraph_t graph;
    struct cushim_api_operation operation;
    LIST(cudaGraph_t) bodies; /* the graphs of a child or conditional node, which it owns */
    cushim_api_nodes dependencies, dependents;
    cudaLaunchAttributeValue *attributes; /* a kernel's, by their ID; null until one is set */
    cudaGraphNode_t origin;               /* what it was cloned from, which may be gone */
    uint64_t origin_serial;
    bool disabled;
    size_t position; /* among the nodes of a snapshot */
    size_t scratch;  /* for whichever walk is under way */
};

struct CUgraph_st {
    struct cushim_api_handle handle;
    cushim_api_nodes nodes; /* in the order of creation; in a snapshot, in the order of running */
    LIST(struct cushim_api_condition *) conditions; /* those that were created for it */
    cushim_api_user_objects user_objects;           /* an entry for each reference */
    void *by_origin; /* a search tree of the nodes that have one; null until it is needed */
    size_t memory_nodes;
    cudaGraphNode_t owner;    /* whose body it is, or null */
    cudaGraphExec_t instance; /* kept only for a graph that may have just one */
    size_t references;        /* to a snapshot */
};

bool cushim_api_is_graph(cudaGraph_t graph);
bool cushim_api_is_node(cudaGraphNode_t node);

static inline bool cushim_api_node_is(cudaGraphNode_t node, enum cudaGraphNodeType type)
{
    return cushim_api_is_node(node) && node->operation.type == type;
}

/* Null if the host is out of memory. A clone's nodes have the originals as origins, or else the same origins. */
cudaGraph_t cushim_api_graph_create(void);
cudaGraph_t cushim_api_graph_clone(cudaGraph_t original, bool same_origins);
void cushim_api_graph_destroy(cudaGraph_t graph);

/* The node of a clone itself, not of its bodies, that has this origin; or null. */
cudaGraphNode_t cushim_api_graph_find_copy(cudaGraph_t clone, cudaGraphNode_t original);

/* Whether it or a body has memory or conditional nodes, which CUDA neither clones nor instantiates twice. */
bool cushim_api_graph_is_unique(cudaGraph_t graph);

/* Whether these are distinct nodes of the graph. */
cudaError_t cushim_api_check_dependencies(cudaGraph_t graph, const cudaGraphNode_t *dependencies, size_t count);

/* Adds a node that holds a copy of the operation. */
cudaError_t cushim_api_node_add(cudaGraphNode_t *added, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                size_t count, const struct cushim_api_operation *operation);
void cushim_api_node_destroy(cudaGraphNode_t node);

/* These fail only if the host is out of memory. Adding a body takes it over either way, and it may be null. */
bool cushim_api_node_assign(cudaGraphNode_t node, const struct cushim_api_operation *operation);
bool cushim_api_node_add_body(cudaGraphNode_t node, cudaGraph_t body);
bool cushim_api_link_nodes(cudaGraphNode_t from, cudaGraphNode_t to);

/* Gives a node of the same type these parameters. */
cudaError_t cushim_api_node_set(cudaGraphNode_t node, const struct cudaGraphNodeParams *params);

enum { CUSHIM_API_ATTRIBUTE_COUNT = cudaLaunchAttributeNvlinkUtilCentricScheduling + 1 };

/* Adds a node of any type. */
cudaError_t cushim_api_node_create(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                   size_t count, struct cudaGraphNodeParams *params);
cudaError_t cushim_api_node_replace_child(cudaGraphNode_t node, cudaGraph_t child);

/* Call it without the API's lock, before making a node of these parameters or giving them to one. They may be null. */
void cushim_api_node_preload(const struct cudaGraphNodeParams *params);

#endif
