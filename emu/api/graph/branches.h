/* branches.h: submits a snapshot's nodes so that its branches can wait for one another. */
#ifndef CUSHIM_API_GRAPH_BRANCHES_H
#define CUSHIM_API_GRAPH_BRANCHES_H

#include "emu/api/graph/graph.h"

typedef cudaError_t cushim_api_node_submitter(cudaGraphNode_t node, struct cushim_queue *queue);

/* The nodes follow what `trunk` holds, and later work there follows them all. It needs no lock. */
cudaError_t cushim_api_submit_branches(cudaGraph_t snapshot, struct cushim_queue *trunk,
                                       cushim_api_node_submitter *submit);

/* Makes later work on one queue follow what another holds now. */
cudaError_t cushim_api_order_after(struct cushim_queue *later, struct cushim_queue *earlier);

#endif
