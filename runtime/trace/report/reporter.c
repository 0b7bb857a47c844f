/* reporter.c: drops repeats, does the slow parts of a report, and appends it to the report file. */
#include "runtime/trace/report/reporter.h"
#include "runtime/trace/format/codec.h"
#include "runtime/trace/format/file.h"

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Only so many are remembered, so that a run in which every launch differs anew stays linear. */
enum { REMEMBERED = 256 };

struct reporter {
    struct trace_mailbox *mailbox;
    int file;
    uint64_t end;
    locale_t plain_locale;         /* the program's may have a decimal comma */
    struct trace_numbers reported; /* of the findings that have no buffer */
};

struct reporter *cushim_trace_create_reporter(struct trace_mailbox *mailbox)
{
    struct reporter *reporter = trace_zeroed(1, sizeof *reporter);
    reporter->mailbox = mailbox;
    reporter->file = cushim_trace_scratch_file(mailbox, TRACE_REPORT_FILE);
    reporter->plain_locale = trace_allocated(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    return reporter;
}

void cushim_trace_destroy_reporter(struct reporter *reporter)
{
    CLEAR(&reporter->reported);
    freelocale(reporter->plain_locale);
    close(reporter->file);
    free(reporter);
}

static bool is_new(const struct finding *finding, struct trace_numbers *keys)
{
    uint64_t parts[] = {
        cushim_trace_hash(finding->kernel, strlen(finding->kernel)),
        finding->cause,
        finding->fails,
        finding->buffer ? 0 : finding->argument,
        finding->fails && finding->mismatches ? finding->mismatches->first.offset : 0,
    };
    uint64_t key = cushim_trace_hash(parts, sizeof parts);
    if (POSITION_OF(keys, key) < keys->count)
        return false;
    if (keys->count < REMEMBERED)
        APPEND(keys, key);
    return true;
}

static const char *save_image(struct trace_mailbox *mailbox, const struct finding *finding, char *path, size_t size)
{
    if (!*mailbox->pictures || !finding->mismatches || !finding->mismatches->picture)
        return NULL;
    snprintf(path, size, "%s/launch-%" PRIu64 "-buffer-%" PRIu64 "%s.pgm", mailbox->pictures, finding->launch,
             finding->buffer->number, finding->cause == CAUSE_INPUT ? "-input" : "");
    if (!cushim_trace_save_picture(finding->mismatches->picture, path))
        cushim_trace_fail(mailbox, "cannot write %s: %s", path, strerror(errno));
    return path;
}

static void append(struct reporter *reporter, const struct finding *finding)
{
    struct trace_mailbox *mailbox = reporter->mailbox;
    char *text;
    size_t size;
    FILE *out = trace_allocated(open_memstream(&text, &size));
    locale_t programs = uselocale(reporter->plain_locale);
    if (mailbox->json) {
        fputs(mailbox->findings ? ",\n  " : "\n  ", out);
        cushim_trace_print_finding_json(out, finding);
    } else {
        cushim_trace_print_finding(out, finding);
    }
    uselocale(programs);
    if (fclose(out) != 0 || !cushim_trace_write_at(reporter->file, reporter->end, text, size))
        cushim_trace_fail(mailbox, "cannot write the report in %s: %s", mailbox->folder, strerror(errno));
    free(text);
    reporter->end += size;
    mailbox->findings++;
}

bool cushim_trace_report(struct reporter *reporter, struct finding finding, struct trace_numbers *reported,
                         const struct call_stack *allocation)
{
    if (!is_new(&finding, finding.buffer ? reported : &reporter->reported))
        return false;
    char site[PATH_MAX], image[2 * PATH_MAX];
    finding.allocated_at = allocation && cushim_trace_find_site(allocation, site, sizeof site) ? site : NULL;
    finding.image = save_image(reporter->mailbox, &finding, image, sizeof image);
    append(reporter, &finding);
    return true;
}
