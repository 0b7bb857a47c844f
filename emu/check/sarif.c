/* sarif.c: the findings as SARIF 2.1.0, in the file that CUSHIM_SARIF names, for code-scanning services. */
#include "emu/check/report.h"
#include "emu/core/os/report.h"
#include "emu/support/json.h"
#include "emu/support/place.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Services match results to a pull request by paths from the repository's root, where programs are usually run. */
static void write_uri(FILE *file, const char *path)
{
    path = cushim_without_current_folder(path);
    fputs(*path == '/' ? "\"file://" : "\"", file);
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        if ((*at <= SCHAR_MAX && isalnum(*at)) || strchr("/-._~", *at))
            fputc(*at, file);
        else
            fprintf(file, "%%%02X", *at);
    fputc('"', file);
}

static void write_location(FILE *file, const char *property, const struct cushim_place *place)
{
    if (!place || !place->line)
        return;
    fprintf(file, ",\n   \"%s\": [{\"physicalLocation\": {\"artifactLocation\": {\"uri\": ", property);
    write_uri(file, place->path);
    fprintf(file, "}, \"region\": {\"startLine\": %u}}}]", place->line);
}

static void write_result(FILE *file, const struct cushim_finding *finding)
{
    fprintf(file,
            "\n  {\"ruleId\": \"%s\", \"level\": \"%s\", \"occurrenceCount\": %" PRIuFAST64
            ",\n   \"message\": {\"text\": ",
            cushim_kind_name(finding->kind), finding->is_warning ? "warning" : "error", atomic_load(&finding->count));
    cushim_write_json_string(file, finding->message ? finding->message : cushim_kind_name(finding->kind));
    fputc('}', file);
    write_location(file, "locations", finding->place);
    write_location(file, "relatedLocations", finding->other);
    fputc('}', file);
}

static void write_log(FILE *file, const struct cushim_finding *first)
{
    static const char *const summaries[] = {
#define KIND(id, name, summary) summary,
#include "emu/check/kinds.def"
#undef KIND
    };
    fputs("{\"version\": \"2.1.0\", \"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\",\n"
          " \"runs\": [{\"tool\": {\"driver\": {\"name\": \"cushim\", \"rules\": [",
          file);
    for (int kind = 0; kind < CUSHIM_KIND_COUNT; kind++)
        fprintf(file, "%s\n  {\"id\": \"%s\", \"shortDescription\": {\"text\": \"%s\"}}", kind ? "," : "",
                cushim_kind_name(kind), summaries[kind]);
    fputs("]}},\n \"results\": [", file);
    const char *separator = "";
    for (const struct cushim_finding *finding = first; finding; finding = finding->next) {
        if (finding->is_suppressed)
            continue;
        fputs(separator, file);
        write_result(file, finding);
        separator = ",";
    }
    fputs("]}]}\n", file);
}

void cushim_sarif_write(const struct cushim_finding *first)
{
    const char *path = getenv("CUSHIM_SARIF");
    if (!path || !*path)
        return;
    FILE *file = fopen(path, "we");
    if (file)
        write_log(file, first);
    if (!file || ferror(file) | fclose(file))
        cushim_report_error(NULL, "cannot write %s, which CUSHIM_SARIF names: %s", path, strerror(errno));
}
