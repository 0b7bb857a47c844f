/* fences.h: ordering by a fence and a flag.
 *
 * A thread that has fenced publishes, with its next atomic or volatile write, what it and its block did before. Each
 * publication gets the next number, which the flag keeps. A thread that reads the flag is taken to have seen all
 * publications up to that number, also those through other flags: that can hide a race between two locks, but it needs
 * no vector clock for each of a million threads, and it invents none. */
#ifndef CUSHIM_CHECK_FENCES_H
#define CUSHIM_CHECK_FENCES_H

#include "emu/check/streams.h"

/* Whether the running thread has seen a publication of this thread's access. */
bool cushim_fences_order(const struct cushim_job *job, uint32_t number, uint32_t stamp);

/* For when no kernel is running. */
void cushim_fences_forget(void);

#endif
