/* pthreads.h: what the core needs of threads beyond POSIX's locks. Times are in nanoseconds. */
#ifndef CUSHIM_CORE_PTHREADS_H
#define CUSHIM_CORE_PTHREADS_H

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Starts a detached thread that leaves the program's signals to the program's threads. */
bool cushim_pthread_spawn(void *(*main)(void *), const char *name);
void cushim_pthread_yield(void);
void cushim_pthread_sleep(uint64_t time);
uint64_t cushim_pthread_cpu_time(void);

/* These return false if the time ran out; 0 sets no limit. A signal also ends the wait for a semaphore. */
bool cushim_condition_wait(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t time);
bool cushim_semaphore_wait(sem_t *semaphore, uint64_t time);

/* Sleeps unless the word has changed from `value`, and may wake for no reason. Returns false if the time ran out. */
bool cushim_futex_wait(atomic_uint *word, unsigned value, uint64_t time);
void cushim_futex_wake_all(atomic_uint *word);

#endif
