/* fences.h: ordering by a fence and a flag.
 *
 *     block 0:  data = 1; __threadfence(); atomicExch(&flag, 1);     publication 7: the flag keeps 7
 *     block 1:  while (!atomicOr(&flag, 0)); x = data;               it has observed 7, so the store is behind it
 *
 * A thread that has fenced publishes, with its next atomic or volatile write, what it and its block did before. Each
 * publication gets the next number, which the flag keeps. A thread that reads the flag is taken to have seen all
 * publications up to that number, also those through other flags: that can hide a race between two locks, but it needs
 * no vector clock for each of a million threads, and it invents none. */
#ifndef CUSHIM_CHECK_FENCES_H
#define CUSHIM_CHECK_FENCES_H

#include "emu/check/streams.h"

/* For the thread that is being checked: a fence; an atomic or volatile write; and such a read. */
void cushim_fences_fence(bool is_for_block);
void cushim_fences_release(const void *address);
void cushim_fences_acquire(const void *address);

/* Whether that thread has seen a publication of this thread's access. */
bool cushim_fences_order(const struct cushim_job *job, uint32_t number, uint32_t stamp);

/* For when no kernel is running. */
void cushim_fences_forget(void);

#endif
