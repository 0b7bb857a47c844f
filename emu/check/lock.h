/* lock.h: locks and memory for the checker, which runs inside kernels as well as on the host. */
#ifndef CUSHIM_CHECK_LOCK_H
#define CUSHIM_CHECK_LOCK_H

#include <pthread.h>
#include <stddef.h>

/* A kernel cannot be interrupted while it holds one of these. They nest. */
void cushim_check_lock(pthread_mutex_t *lock);
void cushim_check_unlock(pthread_mutex_t *lock);

/* Zeroed memory, from the heap or as pages that cost nothing until touched. Without it nothing can be checked, so these
 * end the program. */
void *cushim_check_allocate(size_t bytes);
void *cushim_check_reserve(size_t bytes);

#endif
