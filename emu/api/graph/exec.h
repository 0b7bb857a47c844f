/* exec.h: executable graphs.
 *
 * Each holds a snapshot: a clone of its graph, with the nodes in the order of running. A launch takes a reference to
 * the snapshot and reads it without the API's lock, so a snapshot that is shared is replaced rather than changed. */
#ifndef CUSHIM_API_GRAPH_EXEC_H
#define CUSHIM_API_GRAPH_EXEC_H

#include "emu/api/graph/graph.h"

enum {
    CUSHIM_API_INSTANTIATE_FLAGS = cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUpload |
                                   cudaGraphInstantiateFlagDeviceLaunch | cudaGraphInstantiateFlagUseNodePriority
};

struct CUgraphExec_st {
    struct cushim_api_handle handle;
    unsigned long long flags;
    /* The API's lock guards the rest. */
    cudaGraph_t snapshot;
    cudaGraph_t source;           /* which may be gone */
    struct cushim_marker *finish; /* of its last launch, or null */
    unsigned long long stream_id; /* of that launch */
};

bool cushim_api_is_exec(cudaGraphExec_t exec);

void cushim_api_snapshot_release(cudaGraph_t snapshot);

cudaError_t cushim_api_exec_create(cudaGraphExec_t *exec, cudaGraph_t graph, unsigned long long flags);
cudaError_t cushim_api_exec_destroy(cudaGraphExec_t exec);
cudaError_t cushim_api_exec_update(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphExecUpdateResultInfo *info);
cudaError_t cushim_api_exec_set_node(cudaGraphExec_t exec, cudaGraphNode_t node, struct cudaGraphNodeParams *params);
/* Each replaces a node of the graph by its counterpart in the instance, under the API's lock. */
cudaError_t cushim_api_exec_find_node(cudaGraphExec_t exec, cudaGraphNode_t *node);
cudaError_t cushim_api_exec_find_node_to_change(cudaGraphExec_t exec, cudaGraphNode_t *node);

cudaError_t cushim_api_exec_launch(cudaGraphExec_t exec, cudaStream_t stream);

#endif
