/* transfers.h: the host's copies and fills, which write memory and can race with kernels like any thread. */
#ifndef CUSHIM_CHECK_TRANSFERS_H
#define CUSHIM_CHECK_TRANSFERS_H

#include "emu/core/sched/observer.h"

/* The observer's hooks. */
void cushim_transfers_copying(struct cushim_queue *queue, const struct cushim_transfer *transfer);
void cushim_transfers_filling(struct cushim_queue *queue, const struct cushim_fill *fill);
void cushim_transfers_computed(const struct cushim_result *result);

#endif
