/* report.c: findings: one report for each kind and line, when it is first seen, and a count at exit. */
#include "emu/check/report.h"

#include "emu/check/block.h"
#include "emu/check/lock.h"
#include "emu/check/places.h"
#include "emu/core/os/report.h"
#include "emu/support/place.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* What a site remembers, so that a repeat costs no lock. */
struct shortcuts {
    struct cushim_finding *_Atomic by_kind[CUSHIM_KIND_COUNT];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the list, and keeps reports whole */
static struct cushim_finding *findings, **findings_end = &findings;

const char *cushim_kind_name(enum cushim_kind kind)
{
    static const char *const names[] = {
#define KIND(id, name, summary) name,
#include "emu/check/kinds.def"
#undef KIND
    };
    return names[kind];
}

static struct cushim_finding *find_at_line(enum cushim_kind kind, const struct cushim_place *place, bool is_warning)
{
    struct cushim_finding *finding = findings;
    while (finding && (finding->kind != kind || finding->is_warning != is_warning ||
                       finding->place->line != place->line || strcmp(finding->place->path, place->path) != 0))
        finding = finding->next;
    return finding;
}

static bool may_follow_from_divergence(enum cushim_kind kind)
{
    return (kind == CUSHIM_KIND_RACE || kind == CUSHIM_KIND_UNINITIALIZED) && cushim_current_thread;
}

/* `site`, if there is one, gets a shortcut to the finding. */
static struct cushim_finding *begin(enum cushim_kind kind, const struct cushim_place *place, bool is_warning,
                                    struct cushim_site *site)
{
    cushim_check_lock(&lock);
    struct cushim_finding *finding = find_at_line(kind, place, is_warning);
    bool is_new = !finding;
    if (is_new) {
        finding = cushim_check_allocate(sizeof *finding);
        *finding = (struct cushim_finding){kind, cushim_place_keep(place), is_warning,
                                           .is_suppressed = cushim_is_suppressed(kind, place)};
        *findings_end = finding;
        findings_end = &finding->next;
    }
    finding->count++;
    if (site) {
        struct shortcuts *shortcuts = site->findings ? site->findings : cushim_check_allocate(sizeof *shortcuts);
        shortcuts->by_kind[kind] = finding;
        __atomic_store_n(&site->findings, shortcuts, __ATOMIC_RELEASE);
    }

    if (!is_new || finding->is_suppressed) {
        cushim_check_unlock(&lock);
        return NULL;
    }
    finding->text = open_memstream(&finding->bytes, &finding->length);
    finding->text = finding->text ? finding->text : stderr;
    return finding;
}

struct cushim_finding *cushim_finding_begin_at(enum cushim_kind kind, const struct cushim_place *place, bool is_warning)
{
    return begin(kind, place ? place : &cushim_nowhere, is_warning, NULL);
}

struct cushim_finding *cushim_finding_begin(enum cushim_kind kind, struct cushim_site *site)
{
    if (may_follow_from_divergence(kind) && cushim_checked_block->has_diverged)
        return NULL;
    struct shortcuts *shortcuts = site ? __atomic_load_n(&site->findings, __ATOMIC_ACQUIRE) : NULL;
    struct cushim_finding *finding = shortcuts ? shortcuts->by_kind[kind] : NULL;
    if (!finding || finding->is_dropped)
        return begin(kind, site ? site->place : &cushim_nowhere, false, site);
    finding->count++;
    return NULL;
}

static void print_place(FILE *text, const struct cushim_place *place)
{
    fputs(cushim_spell_place(place, (char[CUSHIM_PLACE_BYTES]){0}), text);
}

static void quote_source(FILE *text, const struct cushim_place *place)
{
    FILE *source = place->line ? fopen(place->path, "re") : NULL;
    if (!source)
        return;
    char *line = NULL;
    size_t capacity = 0;
    uint32_t number = 0;
    while (number < place->line && getline(&line, &capacity, source) > 0)
        number++;
    if (number == place->line)
        fprintf(text, " %5u | %.*s\n", number, (int)strcspn(line, "\r\n"), line);
    free(line);
    fclose(source);
}

static void print_thread(FILE *text)
{
    if (!cushim_current_thread)
        return;
    char name[256];
    const struct cushim_checked_block *block = cushim_checked_block;
    const struct cushim_xyz thread = cushim_index_at(block->rank, block->grid->block_size);
    fprintf(text, "    by thread [%u,%u,%u] of block [%u,%u,%u] in %s\n", thread.x, thread.y, thread.z, block->index.x,
            block->index.y, block->index.z, cushim_report_name(block->grid->kernel->name, name, sizeof name));
}

void cushim_finding_state(struct cushim_finding *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&finding->message, format, arguments) < 0)
        finding->message = NULL;
    va_end(arguments);

    print_place(finding->text, finding->place);
    fprintf(finding->text, ": %s: %s: %s\n", finding->is_warning ? "warning" : "error", cushim_kind_name(finding->kind),
            finding->message ? finding->message : format);
    quote_source(finding->text, finding->place);
    print_thread(finding->text);
    for (const struct cushim_place *frame = finding->place; finding->place->caller && frame; frame = frame->caller)
        fprintf(finding->text, "    %s %s at %s:%u\n", frame == finding->place ? "in" : "called from", frame->function,
                frame->file, frame->line);
}

void cushim_finding_relate(struct cushim_finding *finding, const struct cushim_place *place, const char *format, ...)
{
    if (place && !finding->other)
        finding->other = cushim_place_keep(place);
    print_place(finding->text, place ? place : &cushim_nowhere);
    fputs(": note: ", finding->text);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(finding->text, format, arguments);
    va_end(arguments);
    fputc('\n', finding->text);
    if (place && (place->line != finding->place->line || strcmp(place->path, finding->place->path) != 0))
        quote_source(finding->text, place);
}

static void print(struct cushim_finding *finding)
{
    fwrite(finding->bytes, 1, finding->length, stderr);
    free(finding->bytes);
    finding->held_by = NULL;
}

void cushim_finding_advise(struct cushim_finding *finding, const char *advice)
{
    fprintf(finding->text, "    likely fix: %s\n", advice);
    if (finding->text != stderr && fclose(finding->text) == 0) {
        if (may_follow_from_divergence(finding->kind) &&
            cushim_checked_block->grid->kernel->flags & CUSHIM_KERNEL_SWITCHES) {
            finding->held_by = cushim_checked_block;
            cushim_checked_block->holds_findings = true;
        } else {
            print(finding);
        }
    }
    cushim_check_unlock(&lock);
}

void cushim_findings_release(void)
{
    if (!cushim_checked_block->holds_findings)
        return;
    cushim_checked_block->holds_findings = false;
    cushim_check_lock(&lock);
    for (findings_end = &findings; *findings_end;) {
        struct cushim_finding *finding = *findings_end;
        bool is_own = finding->held_by == cushim_checked_block;
        if (is_own && cushim_checked_block->has_diverged) {
            finding->is_dropped = true; /* a site's shortcut may still lead to it */
            *findings_end = finding->next;
            continue;
        }
        if (is_own)
            print(finding);
        findings_end = &finding->next;
    }
    cushim_check_unlock(&lock);
}

bool cushim_findings_summarize(void)
{
    unsigned errors = 0, warnings = 0, suppressed = 0;
    cushim_check_lock(&lock);
    for (struct cushim_finding *finding = findings; finding; finding = finding->next) {
        if (finding->held_by)
            print(finding);
        ++*(finding->is_suppressed ? &suppressed : finding->is_warning ? &warnings : &errors);
    }
    if (errors || warnings)
        fprintf(stderr, "cushim: --check found %u error%s and %u warning%s; %u suppressed\n", errors,
                errors == 1 ? "" : "s", warnings, warnings == 1 ? "" : "s", suppressed);
    for (const struct cushim_finding *finding = findings; finding; finding = finding->next) {
        if (finding->is_suppressed)
            continue;
        fprintf(stderr, "  %10" PRIuFAST64 " x %s at ", atomic_load(&finding->count), cushim_kind_name(finding->kind));
        print_place(stderr, finding->place);
        fputc('\n', stderr);
    }
    cushim_sarif_write(findings);
    cushim_check_unlock(&lock);
    return errors;
}
