/* describe.c: memory, in the words of a report. */
#include "emu/check/describe.h"

#include "emu/core/os/report.h"

#include <inttypes.h>

const char *cushim_describe_memory(const struct cushim_site *site, const struct cushim_object *object, char *text)
{
    char name[CUSHIM_DESCRIPTION_BYTES / 2];
    if (site->object)
        snprintf(text, CUSHIM_DESCRIPTION_BYTES, "%s", site->object);
    else if (!object)
        snprintf(text, CUSHIM_DESCRIPTION_BYTES, "shared memory");
    else if (object->name)
        snprintf(text, CUSHIM_DESCRIPTION_BYTES, "'%s'", cushim_report_name(object->name, name, sizeof name));
    else
        snprintf(text, CUSHIM_DESCRIPTION_BYTES, "a %" PRIu64 "-byte %s", object->bytes,
                 object->kind == CUSHIM_OBJECT_CONSTANT ? "constant" : "allocation");
    return text;
}

void cushim_relate_object(struct cushim_finding *finding, const struct cushim_object *object)
{
    if (object && object->is_freed && object->freed_at)
        cushim_finding_relate(finding, object->freed_at, "freed here");
    if (object && object->allocated_at)
        cushim_finding_relate(finding, object->allocated_at, "allocated here");
}
