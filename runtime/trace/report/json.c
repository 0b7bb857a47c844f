/* json.c: a finding as one JSON object, on one line. What is unknown is left out. */
#include "runtime/trace/report/finding.h"

#include "emu/support/json.h"

#include <inttypes.h>
#include <math.h>

static const char *const cause_names[CAUSES] = {
    [CAUSE_ROUNDING] = "rounding",     [CAUSE_ORDER] = "order",     [CAUSE_REAL] = "real",
    [CAUSE_OUTPUT] = "output",         [CAUSE_INPUT] = "input",     [CAUSE_SEQUENCE] = "sequence",
    [CAUSE_UNCOMPARED] = "uncompared", [CAUSE_LIBRARY] = "library",
};

static void print_text(FILE *out, const char *key, const char *text)
{
    if (text && *text) {
        fprintf(out, ", \"%s\": ", key);
        cushim_write_json_string(out, text);
    }
}

static void print_number(FILE *out, const char *key, uint64_t number)
{
    fprintf(out, ", \"%s\": %" PRIu64, key, number);
}

static void print_size(FILE *out, const char *key, const uint64_t size[3])
{
    fprintf(out, ", \"%s\": [%" PRIu64 ", %" PRIu64 ", %" PRIu64 "]", key, size[0], size[1], size[2]);
}

/* JSON has no hexadecimal, infinity or NaN, so those are strings. */
static void print_value(FILE *out, const char *key, enum element_type type, uint64_t bits)
{
    char text[ELEMENT_TEXT_BYTES];
    cushim_trace_spell(type, bits, text);
    if (cushim_trace_elements[type].notation == NOTATION_HEX ||
        (cushim_trace_is_float(type) && !isfinite(cushim_trace_float_value(type, bits))))
        print_text(out, key, text);
    else
        fprintf(out, ", \"%s\": %s", key, text);
}

static void print_sample(FILE *out, const char *key, const struct sample *sample)
{
    const struct element_traits *type = &cushim_trace_elements[sample->pair.type];
    fprintf(out, ", \"%s\": {\"type\": \"%s\"", key, type->name);
    print_number(out, "index", sample->offset / type->bytes);
    print_number(out, "offset", sample->offset);
    print_value(out, "recorded", sample->pair.type, sample->pair.recorded);
    print_value(out, "here", sample->pair.type, sample->pair.own);
    uint64_t distance = cushim_trace_distance(sample->pair);
    if (cushim_trace_is_float(sample->pair.type) && distance != UINT64_MAX)
        print_number(out, "ulp", distance);
    print_text(out, "line", sample->where);
    fputs(sample->unstored ? ", \"stored\": false}" : "}", out);
}

static void print_mismatches(FILE *out, const struct mismatches *mismatches)
{
    print_number(out, "elements", mismatches->count);
    print_sample(out, "first", &mismatches->first);
    print_sample(out, "worst", &mismatches->worst);
    if (mismatches->picture) {
        print_number(out, "rows", mismatches->picture->rows);
        print_number(out, "columns", mismatches->picture->columns);
        fputs(", \"picture\": [", out);
        cushim_trace_draw_picture(out, mismatches->picture, "\"", "\"", ", ");
        fputc(']', out);
    }
}

void cushim_trace_print_finding_json(FILE *out, const struct finding *finding)
{
    fprintf(out, "{\"cause\": \"%s\", \"fails\": %s", cause_names[finding->cause], finding->fails ? "true" : "false");
    print_number(out, "launch", finding->launch);
    print_text(out, "kernel", finding->kernel);
    print_size(out, "grid", finding->geometry->grid);
    print_size(out, "block", finding->geometry->block);
    print_number(out, "shared_bytes", finding->geometry->shared_bytes);
    if (finding->argument)
        print_number(out, "argument", finding->argument);
    if (finding->buffer) {
        fprintf(out, ", \"buffer\": {\"kind\": \"%s\"", cushim_trace_kind_name(finding->buffer->kind));
        print_number(out, "number", finding->buffer->number);
        print_number(out, "bytes", finding->buffer->size);
        print_text(out, "name", finding->buffer->name);
        print_text(out, "allocated_at", finding->allocated_at);
        fputc('}', out);
    }
    if (finding->mismatches)
        print_mismatches(out, finding->mismatches);
    print_text(out, "image", finding->image);
    print_text(out, "remark", finding->remark);
    fputc('}', out);
}
