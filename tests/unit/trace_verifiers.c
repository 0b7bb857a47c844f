/* trace_verifiers.c: two recorders, and then two verifiers, take turns in one process and know nothing of each other.
 *
 * The device is plain memory, and its one kernel a C function. With AddressSanitizer, a leak fails the test too. */
#include "runtime/trace/format/file.h"
#include "runtime/trace/tap/tap.h"

#undef NDEBUG
#include <assert.h>
#include <fcntl.h>
#include <ftw.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RUNS = 2, LAUNCHES = 3, ELEMENTS = 3000, WRONG_ELEMENT = 1500 };

struct run {
    struct trace_mailbox *mailbox;
    struct tracer *tracer;
    int *values, step;
};

static void describe(const struct trace_launch *launch, char *text, size_t size)
{
    snprintf(text, size, "device %d", launch->device);
}

static bool read_memory(const struct trace_memory *memory, size_t offset, void *to, size_t size)
{
    return memcpy(to, (const char *)memory->address + offset, size);
}

static bool write_memory(const struct trace_memory *memory, size_t offset, const void *from, size_t size)
{
    return memcpy((char *)memory->address + offset, from, size);
}

static bool is_busy(const struct trace_launch *launch)
{
    (void)launch;
    return false;
}

static bool wait_for(const struct trace_launch *launch, bool whole_device)
{
    (void)launch, (void)whole_device;
    return true;
}

static const struct trace_tap tap = {"test", describe, read_memory, write_memory, is_busy, .wait = wait_for};

static struct run start_run(const char *scratch, int index, bool verifying)
{
    struct trace_mailbox *mailbox = trace_zeroed(1, sizeof *mailbox);
    snprintf(mailbox->folder, sizeof mailbox->folder, "%s/%d-%d", scratch, index, verifying);
    snprintf(mailbox->trace, sizeof mailbox->trace, "%s/%d.trace", scratch, index);
    assert(mkdir(mailbox->folder, S_IRWXU) == 0 && close(open(mailbox->trace, O_CREAT, S_IRWXU)) == 0);
    mailbox->verifying = verifying;
    mailbox->threads = mailbox->rules.count = 1;
    struct run run = {mailbox, cushim_tracer_create(mailbox), trace_zeroed(ELEMENTS, sizeof(int)), index + 1};
    /* As if freed unseen, these give way to the buffer that covers them. */
    for (int i = 0; i < ELEMENTS; i += ELEMENTS / 3)
        run.tracer->allocated(run.tracer, &(struct trace_memory){&tap, .address = run.values + i, sizeof(int)});
    run.tracer->allocated(run.tracer, &(struct trace_memory){&tap, .address = run.values, ELEMENTS * sizeof(int)});
    return run;
}

/* advance(int *values) */
static void launch(struct run *run, bool goes_wrong)
{
    struct trace_launch launch = {&tap, .kernel = "_Z7advancePi", .call.geometry = {{1, 1, 1}, {32, 1, 1}, 0},
                                  .stream = run};
    launch.call.arguments.data = memcpy(trace_zeroed(1, sizeof(int *)), &run->values, sizeof(int *));
    launch.call.arguments.size = sizeof(int *);
    APPEND(&launch.call.argument_sizes, sizeof(int *));
    assert(run->tracer->begin(run->tracer, &launch));
    for (int i = 0; i < ELEMENTS; i++)
        run->values[i] += run->step;
    run->values[WRONG_ELEMENT] += goes_wrong;
    assert(!run->tracer->end(run->tracer, &launch, true));
}

/* As cushim record does. */
static void close_trace(const struct trace_mailbox *mailbox)
{
    const struct trace_checkpoint *reached = &mailbox->checkpoints[mailbox->checkpoint];
    struct trace_writer writer = {open(mailbox->trace, O_WRONLY), reached->position};
    assert(reached->launches == LAUNCHES && ftruncate(writer.file, (off_t)writer.position.offset) == 0);
    assert(cushim_trace_write(&writer, &(struct trace_record){TRACE_END, .end.launches = LAUNCHES}));
    close(writer.file);
}

static void check_verified(const struct run *run, bool went_wrong)
{
    struct trace_mailbox *mailbox = run->mailbox;
    assert(mailbox->launches == LAUNCHES && !mailbox->uncompared && !mailbox->departed);
    assert(mailbox->differing == went_wrong && mailbox->findings == went_wrong);
    assert(run->values[WRONG_ELEMENT] == LAUNCHES * run->step); /* the recorded value was adopted */
    char report[1024] = "";
    int file = cushim_trace_scratch_file(mailbox, TRACE_REPORT_FILE);
    assert(cushim_trace_read_at(file, 0, report, sizeof report - 1) && close(file) == 0);
    assert(went_wrong ? strstr(report, "launch 2, advance<<<1, 32>>>") &&
                            strstr(report, "[1500] at byte 6000: recorded 4, here 5")
                      : !*report);
}

/* The second of the verified runs goes wrong in its second launch. */
static void run_side_by_side(const char *scratch, bool verifying)
{
    struct run runs[RUNS];
    for (int i = 0; i < RUNS; i++)
        runs[i] = start_run(scratch, i, verifying);
    for (int number = 1; number <= LAUNCHES; number++)
        for (int i = 0; i < RUNS; i++)
            launch(&runs[i], verifying && i == 1 && number == 2);
    for (int i = 0; i < RUNS; i++) {
        cushim_tracer_destroy(runs[i].tracer);
        if (verifying)
            check_verified(&runs[i], i == 1);
        else
            close_trace(runs[i].mailbox);
        free(runs[i].values);
        free(runs[i].mailbox);
    }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int main(void)
{
    char scratch[] = "trace_verifiers-XXXXXX";
    assert(mkdtemp(scratch));
    run_side_by_side(scratch, false);
    run_side_by_side(scratch, true);
    assert(nftw(scratch, remove_entry, RUNS + 1, FTW_DEPTH) == 0);
}
