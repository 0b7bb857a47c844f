/* report.h: findings: one report for each kind and line, when it is first seen, and a count at exit.
 *
 * A barrier divergence shows only when the barrier opens, by when it may have caused races and unwritten reads. So a
 * block holds those two kinds until its next barrier or its end, and drops them if it has diverged. */
#ifndef CUSHIM_CHECK_REPORT_H
#define CUSHIM_CHECK_REPORT_H

#include "emu/abi/events.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>

enum cushim_kind {
#define KIND(id, name, summary) CUSHIM_KIND_##id,
#include "emu/check/kinds.def"
#undef KIND
    CUSHIM_KIND_COUNT
};

struct cushim_finding {
    enum cushim_kind kind;
    const struct cushim_place *place;
    bool is_warning, is_suppressed;
    atomic_uint_fast64_t count;
    char *message;                    /* the first line's, after the kind */
    const struct cushim_place *other; /* the other access or the allocation, or null */
    struct cushim_finding *next;
    const struct cushim_checked_block *held_by;
    atomic_bool is_dropped;

    /* Until it is printed. */
    FILE *text;
    char *bytes;
    size_t length;
};

const char *cushim_kind_name(enum cushim_kind kind);

/* Counts an error; `site` may be null. If it is new and not suppressed, returns it for the calls below, which must end
 * with cushim_finding_advise. */
struct cushim_finding *cushim_finding_begin(enum cushim_kind kind, struct cushim_site *site);
/* The same where there is no site to remember it, so each repeat takes a lock. `place` may be null too. */
struct cushim_finding *cushim_finding_begin_at(enum cushim_kind kind, const struct cushim_place *place,
                                               bool is_warning);
/* The first line, the source, the thread that is being checked and the call stack. */
__attribute__((format(printf, 2, 3))) void cushim_finding_state(struct cushim_finding *finding, const char *format,
                                                                ...);
__attribute__((format(printf, 3, 4))) void
cushim_finding_relate(struct cushim_finding *finding, const struct cushim_place *place, const char *format, ...);
void cushim_finding_advise(struct cushim_finding *finding, const char *advice);

/* Prints or drops what the running block holds. */
void cushim_findings_release(void);

/* Prints the counts and writes the SARIF file. Returns whether there was an error. */
bool cushim_findings_summarize(void);

/* suppressions.c. Loading ends the program if the file is bad. */
void cushim_suppressions_load(void);
bool cushim_is_suppressed(enum cushim_kind kind, const struct cushim_place *place);

/* sarif.c */
void cushim_sarif_write(const struct cushim_finding *first);

#endif
