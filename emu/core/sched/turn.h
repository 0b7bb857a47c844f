/* turn.h: tenants take turns at having their variables resident, while their work uses them.
 *
 * A turn passes only when no worker is using it. So a block that waits steps out, and sleeps until its tenant's next
 * turn. */
#ifndef CUSHIM_CORE_TURN_H
#define CUSHIM_CORE_TURN_H

#include <stdbool.h>
#include <stdint.h>

int cushim_turn_tenant(void);
/* Whether another tenant has asked for a turn. Needs no lock. */
bool cushim_turn_is_wanted(void);
/* Whether one has, and this turn has had its time. */
bool cushim_turn_is_over(void);

void cushim_turn_ask(int tenant);
/* Passes the turn on if nobody uses it, and it is over or has no work left. Returns whether it did. */
bool cushim_turn_pass(bool has_work);

/* A worker of the tenant whose turn it is starts and stops using it. */
void cushim_turn_enter(void);
void cushim_turn_leave(void);

/* The first asks for the tenant's next turn; the second returns having entered it. */
uint64_t cushim_turn_reserve(int tenant);
void cushim_turn_await(int tenant, uint64_t reservation);

/* In the child of a fork. */
void cushim_turn_forget(void);

#endif
