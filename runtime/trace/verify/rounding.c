/* rounding.c: a float may be off by a few ULP, and by more only if it is a sum that cancels.
 *
 * Such a sum has the error of its terms. Its neighbours only bound those from above, which spares the twin most gross
 * errors. That it does cancel, the twin must show: by the terms of its atomics, or by moving it when shaken. */
#include "runtime/trace/verify/classify.h"

#include <math.h>

/* Rounding may move an element so many times further than a shake did. */
enum { SHAKE_MARGIN = 16 };

/* Without proof, the error must be a small share of the value itself, and only neighbours near it in size count. */
static const double estimated_share = 0x1p-9, estimated_reach = 0x1p16;

static double larger(double left, double right)
{
    return left > right ? left : right;
}

static double typical_size(struct neighbourhood *around, enum element_type type)
{
    if (!around->is_known[type])
        around->typical[type] = cushim_trace_typical_size(type, around->chunk->expected, around->chunk->size, INFINITY);
    around->is_known[type] = true;
    return around->typical[type];
}

static bool estimate_explains(const struct chunk *chunk, enum element_type type, double size, double error)
{
    if (error > estimated_share * size)
        return false;
    double terms = cushim_trace_typical_size(type, chunk->expected, chunk->size, estimated_reach * size);
    return error <= cushim_trace_default_error(type, larger(size, terms));
}

static bool terms_explain(const struct watched_chunk *watched, size_t at, enum element_type type, double error)
{
    size_t place = at / WATCH_SUM_BYTES;
    return cushim_trace_elements[type].bytes >= sizeof(float) && watched->sums[place].terms &&
           error <= cushim_trace_default_error(type, watched->sums[place].size);
}

static bool shakes_explain(const struct evidence *evidence, size_t at, enum element_type type, double error)
{
    const struct watched_chunk *watched = evidence->watched;
    for (uint32_t run = 1; run <= evidence->watch->shakes; run++) {
        double moved = cushim_trace_error((struct element_pair){type, cushim_trace_load(type, watched->left[0] + at),
                                                                cushim_trace_load(type, watched->left[run] + at)});
        if (isfinite(moved) && error <= SHAKE_MARGIN * moved)
            return true;
    }
    return false;
}

enum rounding cushim_trace_rounding(struct neighbourhood *around, const struct evidence *evidence, size_t at,
                                    struct element_pair pair, bool may_be_integer)
{
    if (cushim_trace_distance(pair) == 0)
        return ROUNDING_EXPLAINS;
    if (!cushim_trace_is_float(pair.type))
        return ROUNDING_CANNOT;
    bool is_close = cushim_trace_is_close(pair);
    if (is_close && (!may_be_integer || evidence->is_input))
        return ROUNDING_EXPLAINS;
    double error = cushim_trace_error(pair), size = __builtin_fabs(cushim_trace_float_value(pair.type, pair.recorded));
    if (evidence->is_input || !isfinite(error))
        return ROUNDING_CANNOT;
    if (evidence->leeway)
        return error <= evidence->leeway(evidence, around->chunk->offset + at) ? ROUNDING_EXPLAINS : ROUNDING_CANNOT;
    if (error > cushim_trace_default_error(pair.type, larger(size, typical_size(around, pair.type))))
        return ROUNDING_CANNOT;

    /* Where the order of threads matters, it moves elements too, and shaking proves nothing. */
    bool is_racy = evidence->watched && evidence->watch->order_site;
    if ((evidence->may_estimate || is_racy) && estimate_explains(around->chunk, pair.type, size, error))
        return ROUNDING_EXPLAINS;
    if (evidence->watched && (terms_explain(evidence->watched, at, pair.type, error) ||
                              (!is_racy && shakes_explain(evidence, at, pair.type, error))))
        return ROUNDING_EXPLAINS;
    return is_racy ? ROUNDING_CANNOT : ROUNDING_UNPROVEN;
}
