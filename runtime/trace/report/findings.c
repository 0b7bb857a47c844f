/* findings.c: drops repeats, does the slow parts of a report, and appends it to the session's report file. */
#include "runtime/trace/report/findings.h"

#include "runtime/trace/format/checksum.h"
#include "runtime/trace/format/file.h"

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

/* Only so many are remembered, so that a run in which every launch differs anew stays linear. */
enum { REMEMBERED = 256 };

static bool is_new(const struct finding *finding, uint64_t **keys, size_t *count)
{
    uint64_t parts[] = {
        cushim_trace_hash(finding->kernel, strlen(finding->kernel)),
        finding->cause,
        finding->fails,
        finding->buffer ? 0 : finding->argument,
        finding->fails && finding->tally ? finding->tally->first.offset : 0,
    };
    uint64_t key = cushim_trace_hash(parts, sizeof parts);
    for (size_t i = 0; i < *count; i++)
        if ((*keys)[i] == key)
            return false;
    if (*count < REMEMBERED)
        TRACE_APPEND(*keys, *count, key);
    return true;
}

/* Programs allocate at a few places, but may do so thousands of times. */
static const char *allocation_site(const struct call_stack *stack)
{
    static struct known_site {
        struct call_stack stack;
        char *site;
    } *known;
    static size_t count;
    for (size_t i = 0; i < count; i++)
        if (memcmp(known[i].stack.frames, stack->frames, sizeof stack->frames) == 0)
            return known[i].site;
    char site[PATH_MAX];
    bool found = cushim_trace_find_site(stack, site, sizeof site);
    TRACE_APPEND(known, count, (struct known_site){*stack, found ? strdup(site) : NULL});
    return known[count - 1].site;
}

static const char *save_image(const struct finding *finding)
{
    static char path[2 * PATH_MAX];
    const char *folder = cushim_trace_session.mailbox->pictures;
    if (!*folder || !finding->tally || !finding->tally->picture)
        return NULL;
    snprintf(path, sizeof path, "%s/launch-%" PRIu64 "-buffer-%" PRIu64 "%s.pgm", folder, finding->launch,
             finding->buffer->number, finding->cause == CAUSE_INPUT ? "-input" : "");
    if (!cushim_trace_save_picture(finding->tally->picture, path))
        cushim_trace_fail("cannot write %s: %s", path, strerror(errno));
    return path;
}

static void append(const struct finding *finding)
{
    static int file = -1;
    static uint64_t end;
    static locale_t plain; /* the program's locale may have a decimal comma */
    if (file < 0) {
        file = cushim_trace_scratch_file(TRACE_REPORT_FILE);
        plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    }
    struct trace_mailbox *mailbox = cushim_trace_session.mailbox;
    char *text;
    size_t size;
    FILE *out = cushim_trace_allocated_or_fail(open_memstream(&text, &size));
    locale_t programs = uselocale(plain);
    if (mailbox->json) {
        fputs(mailbox->findings ? ",\n  " : "\n  ", out);
        cushim_trace_print_finding_json(out, finding);
    } else {
        cushim_trace_print_finding(out, finding);
    }
    uselocale(programs);
    if (fclose(out) != 0 || !cushim_trace_write_at(file, end, text, size))
        cushim_trace_fail("cannot write the report in %s: %s", cushim_trace_session.folder, strerror(errno));
    free(text);
    end += size;
    mailbox->findings++;
}

bool cushim_trace_report(struct finding finding, struct recorded_buffer *buffer)
{
    static uint64_t *other_keys;
    static size_t other_count;
    finding.buffer = buffer;
    if (!is_new(&finding, buffer ? &buffer->reported : &other_keys, buffer ? &buffer->reported_count : &other_count))
        return false;
    if (buffer && buffer->partner)
        finding.allocated_at = allocation_site(&buffer->partner->allocation);
    finding.image = save_image(&finding);
    append(&finding);
    return true;
}
