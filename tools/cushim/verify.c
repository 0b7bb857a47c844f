/* verify.c: cushim verify. The program's own tracer compares; this checks the trace first, and reports last. */
#include "emu/support/json.h"
#include "runtime/trace/format/names.h"
#include "runtime/trace/report/finding.h"
#include "tools/cushim/commands.h"
#include "tools/cushim/tracing.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct survey {
    struct trace_record origin;
    uint64_t launches, threads;
    struct ending ending;
    bool has_library_calls;
};

struct verification {
    const char *path;
    struct survey survey;
    struct traced_run traced;
    const char *trouble;
    bool ends_otherwise;
};

static void check_rules_apply(const struct trace_rules *rules, const struct trace_reader *reader)
{
    for (size_t i = 1; i < rules->count; i++) {
        bool found = false;
        FOR_EACH (name, reader->kernel_names)
            found = found || cushim_trace_names_match(rules->each[i].kernel, cushim_trace_plain_name(name));
        if (!found)
            warn_user("--kernel %s: the trace has no such kernel", rules->each[i].kernel);
    }
}

/* Reads it all, so that damage near its end is not met after hours. */
static struct survey survey_trace(const char *path, const struct trace_rules *rules)
{
    struct survey survey = {.threads = 1};
    struct trace_reader reader;
    struct trace_record record;
    open_trace(&reader, path);
    while (read_record(&reader, path, &record)) {
        if (record.type == TRACE_LAUNCH && record.launch.thread > survey.threads)
            survey.threads = record.launch.thread;
        survey.has_library_calls |= record.type == TRACE_LAUNCH && record.launch.kind == TRACE_LIBRARY_CALL;
        if (record.type == TRACE_ORIGIN)
            survey.origin = record;
        else
            cushim_trace_release(&record);
    }
    survey.launches = reader.launches;
    survey.ending = (struct ending){(int)record.end.exit_status, (int)record.end.signal};
    check_rules_apply(rules, &reader);
    cushim_trace_close(&reader);
    return survey;
}

static void give_orders(struct verification *verification, const struct verify_options *options)
{
    struct trace_mailbox *mailbox = verification->traced.mailbox;
    mailbox->verifying = true;
    mailbox->json = options->json;
    mailbox->rules = options->rules;
    mailbox->threads = verification->survey.threads;
    mailbox->has_library_calls = verification->survey.has_library_calls;
    mailbox->was_killed = verification->survey.ending.signal;
    mailbox->wait_seconds = options->wait_seconds;
    snprintf(mailbox->trace, sizeof mailbox->trace, "%s", absolute_path(verification->path));
    snprintf(mailbox->tool, sizeof mailbox->tool, "%s", tool_path("cushim"));
    if (!options->pictures)
        return;
    if (mkdir(options->pictures, ACCESSPERMS) != 0 && !is_folder(options->pictures))
        fail("cannot make the folder %s: %s", options->pictures, strerror(errno));
    snprintf(mailbox->pictures, sizeof mailbox->pictures, "%s", absolute_path(options->pictures));
}

/* Only the tool outlives the program, so this finding is its own. */
static void report_early_end(struct verification *verification)
{
    struct trace_mailbox *mailbox = verification->traced.mailbox;
    struct trace_reader reader;
    struct trace_record record = {0};
    open_trace(&reader, verification->path);
    while (reader.launches <= mailbox->retired) {
        cushim_trace_release(&record);
        read_record(&reader, verification->path, &record);
    }
    struct finding finding = {
        .cause = CAUSE_SEQUENCE,
        .fails = true,
        .launch = reader.launches,
        .kernel = cushim_trace_plain_name(cushim_trace_kernel_name(&reader, &record)),
        .geometry = &record.launch.call.geometry,
        .remark = format("the trace has this launch, of %" PRIu64 ", but the program ended before it: it %s",
                         verification->survey.launches, describe_ending(verification->traced.ending)),
    };
    if (mailbox->json)
        fputs(mailbox->findings ? ",\n  " : "\n  ", stdout);
    (mailbox->json ? cushim_trace_print_finding_json : cushim_trace_print_finding)(stdout, &finding);
    cushim_trace_close(&reader);
    mailbox->launches++;
    mailbox->differing++;
    mailbox->departed = true;
}

static void report_ending(struct verification *verification)
{
    struct ending here = verification->traced.ending, recorded = verification->survey.ending;
    verification->ends_otherwise = here.status != recorded.status || here.signal != recorded.signal;
    if (!verification->ends_otherwise)
        return;
    const char *remark =
        format("the program %s; when recorded, it %s", describe_ending(here), describe_ending(recorded));
    if (!verification->traced.mailbox->json) {
        printf("cushim: error: exit status differs\n  %s\n", remark);
        return;
    }
    printf("%s\n  {\"cause\": \"status\", \"fails\": true, \"remark\": ",
           verification->traced.mailbox->findings ? "," : "");
    cushim_write_json_string(stdout, remark);
    putchar('}');
}

static void print_findings(struct verification *verification)
{
    const struct trace_mailbox *mailbox = verification->traced.mailbox;
    const char *path = format("%s/" TRACE_REPORT_FILE, mailbox->folder);
    if (is_file(path)) {
        struct text report = read_file(path);
        fwrite(string_of(&report), 1, report.length, stdout);
    }
    if (verification->trouble || mailbox->departed)
        return;
    if (mailbox->launches < verification->survey.launches)
        report_early_end(verification);
    else
        report_ending(verification);
}

static const char *side(const char *backend, const char *device)
{
    return *backend ? format("%s (%s)", backend, device) : "no device";
}

/* Scripts look for "0 differ", so only a pass says that. */
static void print_summary(const struct verification *verification)
{
    const struct trace_mailbox *mailbox = verification->traced.mailbox;
    printf("%" PRIu64 " launches", mailbox->launches);
    if (mailbox->differing || (!mailbox->uncompared && !verification->ends_otherwise))
        printf(", %" PRIu64 " differ", mailbox->differing);
    if (mailbox->uncompared)
        printf(", %" PRIu64 " not compared", mailbox->uncompared);
    puts(verification->ends_otherwise ? ", and the exit status differs" : "");
}

static void print_text(struct verification *verification)
{
    const struct trace_mailbox *mailbox = verification->traced.mailbox;
    const struct survey *survey = &verification->survey;
    cushim_trace_print_safely(stdout, format("recorded on %s; here on %s",
                                             side(survey->origin.origin.backend, survey->origin.origin.device),
                                             side(mailbox->backend, mailbox->device)));
    putchar('\n');
    print_findings(verification);
    if (mailbox->lacked_twin && mailbox->twin_problem[0])
        printf("note: lines are missing, since a kernel's twin failed: %s\n", mailbox->twin_problem);
    else if (mailbox->lacked_twin)
        puts("note: this side knows no lines and only declared types (--type names others), and cannot tell the order "
             "of\n"
             "      atomics from a real difference. Verifying the trace on a host with LLVM tells more.");
    if (mailbox->repeating)
        printf("note: launches that differ again as reported above: %" PRIu64 "\n", mailbox->repeating);
    if (mailbox->tolerated)
        printf("note: launches that agree only within tolerance: %" PRIu64 "\n", mailbox->tolerated);
    if (!verification->trouble)
        print_summary(verification);
}

static void print_json_side(const char *key, const char *backend, const char *device)
{
    printf("\"%s\": {\"backend\": ", key);
    cushim_write_json_string(stdout, backend);
    fputs(", \"device\": ", stdout);
    cushim_write_json_string(stdout, device);
    fputs("},\n ", stdout);
}

static void print_json(struct verification *verification)
{
    const struct trace_mailbox *mailbox = verification->traced.mailbox;
    const struct trace_record *origin = &verification->survey.origin;
    putchar('{');
    print_json_side("recorded", origin->origin.backend, origin->origin.device);
    print_json_side("here", mailbox->backend, mailbox->device);
    fputs("\"findings\": [", stdout);
    print_findings(verification);
    fputs("],\n ", stdout);
    if (verification->trouble) {
        fputs("\"error\": ", stdout);
        cushim_write_json_string(stdout, verification->trouble);
        fputs(", ", stdout);
    }
    printf("\"launches\": %" PRIu64 ", \"differ\": %" PRIu64 ", \"uncompared\": %" PRIu64 ", \"repeats\": %" PRIu64
           ", \"tolerated\": %" PRIu64 ", \"exit_status\": %d}\n",
           mailbox->launches, mailbox->differing, mailbox->uncompared, mailbox->repeating, mailbox->tolerated,
           verification->traced.ending.status);
}

/* By someone else's signal, which tells nothing about the program. */
static bool was_stopped(struct ending ending)
{
    return ending.signal == SIGKILL || ending.signal == SIGTERM || ending.signal == SIGINT || ending.signal == SIGHUP ||
           ending.signal == SIGQUIT;
}

int verify_trace(const char *path, const struct words *command, const struct verify_options *options)
{
    struct verification verification = {path, survey_trace(path, &options->rules), .traced = new_traced_run()};
    give_orders(&verification, options);
    run_traced(&verification.traced, command, options->json ? STDERR_FILENO : STDOUT_FILENO);
    verification.trouble = trouble_with(&verification.traced, command);
    struct ending ending = verification.traced.ending;
    if (!verification.trouble && was_stopped(ending) && ending.signal != verification.survey.ending.signal)
        verification.trouble = format("%s %s", command->items[0], describe_ending(ending));

    (options->json ? print_json : print_text)(&verification);
    if (fflush(stdout) != 0)
        fail("cannot write the report: %s", strerror(errno));
    if (verification.trouble)
        fail("%s", verification.trouble);
    if (verification.traced.mailbox->differing || verification.ends_otherwise)
        return TRACE_DIFFERS;
    return verification.traced.mailbox->uncompared ? TRACE_COULD_NOT_COMPARE : TRACE_AGREES;
}

int verify_command(const struct arguments *arguments)
{
    set_failure_status(TRACE_COULD_NOT_COMPARE);
    struct verify_options *options = new_verify_options();
    const char *path = NULL;
    for (const char **words = arguments->own.items; words && *words;) {
        if (take_verify_option(options, &words))
            continue;
        if (**words == '-' || path)
            fail_with_usage();
        path = *words++;
    }
    if (!path || !arguments->program.count)
        fail_with_usage();
    return verify_trace(path, &arguments->program, options);
}
