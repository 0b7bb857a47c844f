/* exec.h: executable graphs.
 *
 * Each holds a snapshot: a clone of its graph, with the nodes in the order of running. A launch takes a reference to
 * the snapshot and reads it without the API's lock, so a snapshot that is shared is replaced rather than changed. */
#ifndef CUSHIM_API_GRAPH_EXEC_H
#define CUSHIM_API_GRAPH_EXEC_H

#include "emu/api/graph/graph.h"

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

#endif
