/* text.c: a finding in the form of a compiler's message, so that editors can jump to its line. */
#include "runtime/trace/report/finding.h"

#include <inttypes.h>

static const char *const titles[CAUSES] = {
    [CAUSE_ROUNDING] = "rounding",       [CAUSE_ORDER] = "order of atomics",
    [CAUSE_REAL] = "real difference",    [CAUSE_OUTPUT] = "output differs",
    [CAUSE_INPUT] = "input differs",     [CAUSE_SEQUENCE] = "sequence departs",
    [CAUSE_UNCOMPARED] = "not compared", [CAUSE_LIBRARY] = "library result differs",
};

void cushim_trace_print_safely(FILE *out, const char *text)
{
    for (; *text; text++)
        fputc((unsigned char)*text < ' ' || *text == '\177' ? '?' : *text, out);
}

static void print_size(FILE *out, const uint64_t size[3])
{
    if (size[2] != 1)
        fprintf(out, "(%" PRIu64 ",%" PRIu64 ",%" PRIu64 ")", size[0], size[1], size[2]);
    else if (size[1] != 1)
        fprintf(out, "(%" PRIu64 ",%" PRIu64 ")", size[0], size[1]);
    else
        fprintf(out, "%" PRIu64, size[0]);
}

void cushim_trace_print_launch(FILE *out, const char *kernel, const struct trace_geometry *geometry)
{
    cushim_trace_print_safely(out, kernel);
    if (geometry->grid[0] == 0)
        return;
    fputs("<<<", out);
    print_size(out, geometry->grid);
    fputs(", ", out);
    print_size(out, geometry->block);
    if (geometry->shared_bytes)
        fprintf(out, ", %" PRIu64, geometry->shared_bytes);
    fputs(">>>", out);
}

static void print_subject(FILE *out, const struct finding *finding)
{
    const struct reported_buffer *buffer = finding->buffer;
    if (!buffer) {
        if (finding->argument)
            fprintf(out, "  argument %zu\n", finding->argument);
        return;
    }
    if (buffer->name) {
        fputs("  variable ", out);
        cushim_trace_print_safely(out, buffer->name);
    } else {
        fprintf(out, "  %s buffer %" PRIu64, cushim_trace_kind_name(buffer->kind), buffer->number);
    }
    if (finding->argument)
        fprintf(out, " (argument %zu)", finding->argument);
    fprintf(out, ", %" PRIu64 " bytes", buffer->size);
    if (finding->allocated_at)
        fprintf(out, ", allocated at %s", finding->allocated_at);
    fputc('\n', out);
}

static void print_count(FILE *out, const struct finding *finding)
{
    const struct mismatches *mismatches = finding->mismatches;
    const struct element_traits *type = &cushim_trace_elements[mismatches->first.pair.type];
    const char *plural = mismatches->count == 1 ? "" : "s";
    if (mismatches->several_types)
        fprintf(out, "  %" PRIu64 " elements of several types", mismatches->count);
    else
        fprintf(out, "  %" PRIu64 " %s element%s", mismatches->count, type->name, plural);
    if (!mismatches->several_types && finding->buffer)
        fprintf(out, " of %" PRIu64, finding->buffer->size / type->bytes);
    fprintf(out, " differ%s%s\n", *plural ? "" : "s", finding->fails ? "" : " within tolerance");
}

static void print_sample(FILE *out, const char *label, const struct finding *finding, const struct sample *sample)
{
    enum element_type type = sample->pair.type;
    const struct picture *picture = finding->mismatches->picture;
    fprintf(out, "  %s: [%" PRIu64 "] at byte %" PRIu64, label, sample->offset / cushim_trace_elements[type].bytes,
            sample->offset);
    if (picture)
        fprintf(out, " (row %" PRIu64 ", column %" PRIu64 ")", sample->offset / picture->row_bytes,
                sample->offset % picture->row_bytes / picture->element_bytes);
    char recorded[ELEMENT_TEXT_BYTES], own[ELEMENT_TEXT_BYTES];
    cushim_trace_spell(type, sample->pair.recorded, recorded);
    cushim_trace_spell(type, sample->pair.own, own);
    fprintf(out, ": recorded %s, here %s", recorded, own);
    uint64_t distance = cushim_trace_distance(sample->pair);
    if (cushim_trace_is_float(type) && distance != UINT64_MAX)
        fprintf(out, ", %" PRIu64 " ULP apart", distance);
    if (*sample->where)
        fprintf(out, "; %s at %s", finding->cause == CAUSE_INPUT ? "read" : "stored", sample->where);
    else if (sample->unstored)
        fputs("; this run stored nothing there", out);
    fputc('\n', out);
}

static void print_mismatches(FILE *out, const struct finding *finding)
{
    const struct mismatches *mismatches = finding->mismatches;
    print_count(out, finding);
    if (finding->fails)
        print_sample(out, "first", finding, &mismatches->first);
    if (!finding->fails || mismatches->count > 1)
        print_sample(out, "worst", finding, &mismatches->worst);
    if (mismatches->picture) {
        fprintf(out, "  where, in %" PRIu64 " rows of %" PRIu64 ":\n", mismatches->picture->rows,
                mismatches->picture->columns);
        cushim_trace_draw_picture(out, mismatches->picture, "    ", "\n", "");
    }
    if (finding->image)
        fprintf(out, "  image: %s\n", finding->image);
}

static const char *place_of(const struct finding *finding)
{
    if (finding->mismatches && *finding->mismatches->first.where && finding->cause != CAUSE_INPUT)
        return finding->mismatches->first.where;
    return finding->allocated_at ? finding->allocated_at : "cushim";
}

void cushim_trace_print_finding(FILE *out, const struct finding *finding)
{
    fprintf(out, "%s: %s: %s: launch %" PRIu64 ", ", place_of(finding), finding->fails ? "error" : "note",
            titles[finding->cause], finding->launch);
    cushim_trace_print_launch(out, finding->kernel, finding->geometry);
    fputc('\n', out);
    print_subject(out, finding);
    if (finding->mismatches)
        print_mismatches(out, finding);
    if (finding->remark)
        fprintf(out, "  %s\n", finding->remark);
}
