/* show.c: cushim show lists a trace's launches and buffers, and checks all of it on the way. */
#include "runtime/trace/format/names.h"
#include "runtime/trace/report/finding.h"
#include "tools/cushim/commands.h"
#include "tools/cushim/tracing.h"

#include <inttypes.h>
#include <stdlib.h>

/* Bytes that changed before and during the launch at hand. */
struct changes {
    uint64_t inputs, outputs;
};

static void show_origin(const struct trace_reader *reader, const struct trace_record *record)
{
    cushim_trace_print_safely(stdout, format("%s on %s (%s), recorded by %s", record->origin.program,
                                             record->origin.backend, record->origin.device, record->origin.producer));
    printf(" in format version %" PRIu32 "\n", reader->version);
}

static void show_buffer(const struct trace_reader *reader, const struct trace_record *record)
{
    printf("buffer %zu: %s", reader->buffer_sizes.count, cushim_trace_kind_name(record->buffer.kind));
    char *name = cushim_trace_plain_name(record->buffer.name);
    if (name && *name) {
        putchar(' ');
        cushim_trace_print_safely(stdout, name);
    }
    free(name);
    printf(", %" PRIu64 " bytes", record->buffer.size);
    if (record->buffer.pitch)
        printf(" in rows of %" PRIu64, record->buffer.pitch);
    putchar('\n');
}

static void show_launch(const struct trace_reader *reader, const struct trace_record *record)
{
    char *name = cushim_trace_plain_name(cushim_trace_kernel_name(reader, record));
    printf("launch %" PRIu64 ": ", reader->launches);
    cushim_trace_print_launch(stdout, name ? name : "", &record->launch.call.geometry);
    free(name);
    if (record->launch.thread > 1)
        printf(" from thread %" PRIu64, record->launch.thread);
    for (size_t i = 0; i < record->launch.buffers.count; i++)
        printf("%s %" PRIu64, i ? "," : "; reaches", record->launch.buffers.items[i]);
}

static const char *describe_overlap(uint64_t overlap)
{
    if (overlap & TRACE_UNFINISHED)
        return "; unfinished";
    return overlap & TRACE_CONTINUED ? "; overlaps the next" : overlap ? "; overlaps the host" : "";
}

static void show_record(struct trace_reader *reader, const struct trace_record *record, struct changes *changes)
{
    if (record->type == TRACE_ORIGIN) {
        show_origin(reader, record);
    } else if (record->type == TRACE_BUFFER) {
        show_buffer(reader, record);
    } else if (record->type == TRACE_LAUNCH) {
        show_launch(reader, record);
    } else if (record->type == TRACE_DATA) {
        *(reader->inside_launch ? &changes->outputs : &changes->inputs) += record->data.size;
    } else if (record->type == TRACE_DONE) {
        if (record->done.overlap & TRACE_EARLY)
            *changes = (struct changes){.outputs = changes->inputs + changes->outputs};
        printf("; %" PRIu64 " bytes in, %" PRIu64 " out%s%s\n", changes->inputs, changes->outputs,
               describe_overlap(record->done.overlap), record->done.failed ? "; faulted" : "");
        *changes = (struct changes){0};
    }
}

int show_command(const struct arguments *arguments)
{
    set_failure_status(TRACE_COULD_NOT_COMPARE);
    if (arguments->own.count != 1 || arguments->program.count)
        fail_with_usage();
    const char *path = arguments->own.items[0];
    unsigned char *window = allocate(TRACE_WINDOW_BYTES);
    struct changes changes = {0};
    struct trace_reader reader;
    struct trace_record record;
    open_trace(&reader, path);
    while (read_record(&reader, path, &record)) {
        if (record.type == TRACE_DATA && !cushim_trace_read_data(&reader, &record, window))
            fail("%s %s", path, reader.problem);
        show_record(&reader, &record, &changes);
        cushim_trace_release(&record);
    }
    printf("%" PRIu64 " launches, %zu buffers, %" PRIu64 " bytes; the program %s\n", reader.launches,
           reader.buffer_sizes.count, reader.file_bytes,
           describe_ending((struct ending){(int)record.end.exit_status, (int)record.end.signal}));
    cushim_trace_close(&reader);
    return EXIT_SUCCESS;
}
