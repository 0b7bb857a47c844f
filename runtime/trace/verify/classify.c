/* classify.c: gives each differing byte a type, and each differing element a cause. */
#include "runtime/trace/verify/classify.h"
#include "runtime/trace/format/codec.h"

#include <stdio.h>
#include <string.h>

struct element {
    size_t at; /* in its chunk */
    struct element_pair pair;
    const struct watch_site *site; /* or null */
    enum rounding rounding;
};

static unsigned bytes_of(enum element_type type)
{
    return cushim_trace_elements[type].bytes;
}

/* An integer access has no sign, and is also how halves and compare-and-swap move floats: there the declaration knows
 * better. */
static enum element_type type_of(const struct evidence *evidence, const struct watch_site *site)
{
    enum element_type seen = site ? cushim_trace_twin_types[site->type] : ELEMENT_UNKNOWN,
                      declared = evidence->declared;
    if (evidence->forced)
        return evidence->forced;
    if (!seen)
        return declared ? declared : evidence->rule->type;
    if (!declared || cushim_trace_elements[seen].notation != NOTATION_SIGNED)
        return seen;
    bool fits =
        cushim_trace_is_float(declared) ? bytes_of(declared) <= bytes_of(seen) : bytes_of(declared) == bytes_of(seen);
    return fits ? declared : seen;
}

static const struct watch_site *site_of(const struct evidence *evidence, size_t at)
{
    if (!evidence->watched)
        return evidence->usual;
    uint16_t number = evidence->is_input ? evidence->watched->read_by[at] : evidence->watched->stored_by[at];
    return number ? &evidence->watch->sites[number] : NULL;
}

/* The element that holds byte `at`; or that byte alone, if the element would not lie between `from` and the end. */
static struct element element_at(struct neighbourhood *around, const struct evidence *evidence, size_t from, size_t at)
{
    const struct chunk *chunk = around->chunk;
    const struct watch_site *site = site_of(evidence, at), *telling = site ? site : evidence->usual;
    enum element_type type = type_of(evidence, telling);
    size_t start = at - at % bytes_of(type);
    if (start < from || start + bytes_of(type) > chunk->size) {
        type = ELEMENT_BYTE;
        start = at;
    }
    struct element_pair pair = {type, cushim_trace_load(type, chunk->expected + start),
                                cushim_trace_load(type, chunk->own + start)};
    bool may_be_integer = telling && !evidence->forced && bytes_of(type) >= sizeof(float) &&
                          cushim_trace_elements[cushim_trace_twin_types[telling->type]].notation == NOTATION_SIGNED;
    return (struct element){start, pair, site, cushim_trace_rounding(around, evidence, start, pair, may_be_integer)};
}

static bool is_tolerated(const struct evidence *evidence, const struct element *element)
{
    const struct tolerance *tolerance = &evidence->rule->tolerance;
    return tolerance->is_set ? cushim_trace_is_within(element->pair, tolerance)
                             : element->rounding == ROUNDING_EXPLAINS;
}

/* Summing n terms in any order errs by less than n/2 ULP of their summed sizes, so two orders differ by less than n. */
static bool order_of_terms_explains(const struct watched_chunk *watched, const struct element *element)
{
    size_t place = element->at / WATCH_SUM_BYTES;
    double ulp =
        watched->sums[place].size / (double)(UINT64_C(1) << cushim_trace_elements[element->pair.type].fraction_bits);
    return bytes_of(element->pair.type) >= sizeof(float) &&
           cushim_trace_is_within(element->pair, &(struct tolerance){.absolute = watched->sums[place].terms * ulp});
}

static enum difference cause_of(const struct evidence *evidence, const struct element *element)
{
    enum cushim_action action = element->site && !evidence->is_input ? element->site->action : CUSHIM_ACTION_STORE;
    const struct watched_chunk *watched = evidence->watched;
    bool is_rounding = element->rounding == ROUNDING_EXPLAINS;
    bool is_sum = action == CUSHIM_ACTION_FLOAT_ADD || action == CUSHIM_ACTION_COMPARE_SWAP;
    bool is_race = action == CUSHIM_ACTION_EXCHANGE ||
                   (action == CUSHIM_ACTION_COMPARE_SWAP && !cushim_trace_is_float(element->pair.type));
    if (is_race && watched && watched->offered[element->at])
        return DIFFERENCE_ORDER;
    if (is_sum && (is_rounding || (watched && order_of_terms_explains(watched, element))))
        return DIFFERENCE_ORDER;
    return is_rounding ? DIFFERENCE_ROUNDING : DIFFERENCE_REAL;
}

static void take_sample(struct sample *sample, uint64_t offset, const struct evidence *evidence,
                        const struct element *element)
{
    sample->offset = offset;
    sample->pair = element->pair;
    sample->unstored = evidence->watched && !element->site;
    snprintf(sample->where, sizeof sample->where, "%s", element->site ? element->site->where : "");
}

static void count(struct mismatches *mismatches, uint64_t offset, const struct evidence *evidence,
                  const struct element *element)
{
    const struct element_pair *pair = &element->pair;
    mismatches->several_types |= mismatches->count && pair->type != mismatches->first.pair.type;
    if (!mismatches->count || offset < mismatches->first.offset)
        take_sample(&mismatches->first, offset, evidence, element);
    if (!mismatches->count || cushim_trace_distance(*pair) > cushim_trace_distance(mismatches->worst.pair))
        take_sample(&mismatches->worst, offset, evidence, element);
    enum difference difference = cause_of(evidence, element);
    if (difference > mismatches->difference)
        mismatches->difference = difference;
    if (difference != DIFFERENCE_ROUNDING)
        mismatches->balance +=
            cushim_trace_hash(&pair->own, sizeof pair->own) - cushim_trace_hash(&pair->recorded, sizeof pair->recorded);
    mismatches->unproven += element->rounding == ROUNDING_UNPROVEN;
    mismatches->count++;
}

static void classify_element(const struct chunk *chunk, const struct evidence *evidence, const struct element *element,
                             struct verdict *verdict)
{
    uint64_t offset = chunk->offset + element->at;
    if (cushim_trace_distance(element->pair) == 0)
        return;
    if (is_tolerated(evidence, element)) {
        count(&verdict->tolerated, offset, evidence, element);
        return;
    }
    struct mismatches *failing = &verdict->failing;
    if (failing->count == 0 && chunk->buffer) {
        uint64_t row_bytes = evidence->rule->width * bytes_of(element->pair.type);
        failing->picture = cushim_trace_picture(chunk->buffer->size, row_bytes ? row_bytes : chunk->buffer->pitch,
                                                bytes_of(element->pair.type), evidence->call);
    }
    if (failing->picture)
        cushim_trace_mark_picture(failing->picture, offset);
    count(failing, offset, evidence, element);
}

bool cushim_trace_classify(struct chunk *chunk, const struct evidence *evidence, struct verdict *verdict)
{
    struct neighbourhood around = {.chunk = chunk};
    bool has_unread = false;
    for (size_t at = 0, judged = 0; at < chunk->size; at++) {
        if (chunk->own[at] == chunk->expected[at])
            continue;
        const struct watch_site *site = site_of(evidence, at);
        if (evidence->is_input && evidence->watched && !site) {
            has_unread = true;
        } else if (site && site->type == CUSHIM_TYPE_PADDING) {
            chunk->own[at] = chunk->expected[at];
        } else {
            struct element element = element_at(&around, evidence, judged, at);
            classify_element(chunk, evidence, &element, verdict);
            judged = element.at + bytes_of(element.pair.type);
            memcpy(chunk->own + element.at, chunk->expected + element.at, judged - element.at);
        }
    }
    return has_unread;
}

static bool any_element(const struct chunk *chunk, const struct evidence *evidence,
                        bool (*test)(const struct evidence *evidence, const struct element *element))
{
    struct neighbourhood around = {.chunk = chunk};
    for (size_t at = 0, passed = 0; at < chunk->size; at++) {
        if (at < passed || chunk->own[at] == chunk->expected[at])
            continue;
        struct element element = element_at(&around, evidence, passed, at);
        if (test(evidence, &element))
            return true;
        passed = element.at + bytes_of(element.pair.type);
    }
    return false;
}

static bool is_not_tolerated(const struct evidence *evidence, const struct element *element)
{
    return !is_tolerated(evidence, element);
}

static bool is_unproven(const struct evidence *evidence, const struct element *element)
{
    return element->rounding == ROUNDING_UNPROVEN && !is_tolerated(evidence, element);
}

bool cushim_trace_all_tolerated(const struct chunk *chunk, const struct evidence *evidence)
{
    return !any_element(chunk, evidence, is_not_tolerated);
}

bool cushim_trace_needs_shaking(const struct chunk *chunk, const struct evidence *evidence)
{
    return any_element(chunk, evidence, is_unproven);
}
