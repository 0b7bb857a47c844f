/* terms.c: finds the terms of each element that a routine of the BLAS writes, by running it again on copies.
 *
 * The copies have the layout of the originals, so the routine itself knows what is a band, a triangle or padding. */
#include "emu/libs/blas/routine.h"
#include "emu/support/list.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Another run's arguments. Afterwards each element of an output holds the terms of the real one. */
struct trial {
    void *addresses[MAX_ADDRESSES];
    void *copies[MAX_ARGUMENTS]; /* those of the addresses that it owns */
    double complex scalars[MAX_SCALARS], result;
};

static size_t element_count(const struct argument *argument)
{
    return argument->shape.columns * (argument->shape.column_bytes / cushim_element_bytes(argument->type));
}

/* The index in memory of an element, counted down the columns. */
static size_t place_of(const struct argument *argument, size_t element)
{
    size_t bytes = cushim_element_bytes(argument->type), rows = argument->shape.column_bytes / bytes;
    return element / rows * (argument->shape.pitch / bytes) + element % rows;
}

static double size_at(const struct argument *argument, const void *elements, size_t place)
{
    return cushim_magnitude(cushim_element_load(argument->type, elements, place));
}

static bool is_memory(const struct argument *argument)
{
    return argument->kind == MEMORY || argument->kind == TABLE;
}

/* Puts zeros in place of the memory. */
static void open_trial(struct trial *trial, const struct call *call, void *const *addresses)
{
    *trial = (struct trial){0};
    memcpy(trial->addresses, addresses, sizeof trial->addresses);
    for (int i = 0; i < call->argument_count; i++)
        if (is_memory(&call->arguments[i]) && addresses[i])
            trial->addresses[i] = trial->copies[i] = cushim_library_scratch(shape_bytes(call->arguments[i].shape), 1);
}

static void close_trial(struct trial *trial)
{
    for (int i = 0; i < MAX_ARGUMENTS; i++)
        free(trial->copies[i]);
}

static void take_magnitudes(struct trial *trial, const struct call *call, void *const *addresses)
{
    for (int i = 0; i < call->argument_count; i++) {
        const struct argument *argument = &call->arguments[i];
        if (argument->kind == SCALAR) {
            trial->addresses[i] = &trial->scalars[argument->integer];
            cushim_element_store(argument->type, trial->addresses[i], 0, size_at(argument, addresses[i], 0));
        }
        for (size_t element = 0; trial->copies[i] && element < element_count(argument); element++) {
            size_t place = place_of(argument, element);
            cushim_element_store(argument->type, trial->copies[i], place, size_at(argument, addresses[i], place));
        }
    }
}

/* Such as |alpha| |A| |B| + |beta| |C|. */
static void run_product(struct trial *terms, const struct call *call, void *const *addresses)
{
    take_magnitudes(terms, call, addresses);
    cushim_routine_invoke(call, terms->addresses, &terms->result);
    cushim_routine_invoke(call, addresses, call->result);
}

/* A rotation subtracts, but has only one term from each vector: so each is rotated alone. */
static void run_rotation(struct trial *terms, const struct call *call, void *const *addresses)
{
    for (int alone = 0; alone < call->argument_count; alone++) {
        if (!terms->copies[alone])
            continue;
        struct trial part;
        open_trial(&part, call, addresses);
        memcpy(part.copies[alone], addresses[alone], shape_bytes(call->arguments[alone].shape));
        cushim_routine_invoke(call, part.addresses, NULL);
        for (int i = 0; i < call->argument_count; i++)
            for (size_t element = 0; part.copies[i] && element < element_count(&call->arguments[i]); element++) {
                const struct argument *vector = &call->arguments[i];
                size_t place = place_of(vector, element);
                double sum = size_at(vector, terms->copies[i], place) + size_at(vector, part.copies[i], place);
                cushim_element_store(vector->type, terms->copies[i], place, sum);
            }
        close_trial(&part);
    }
    cushim_routine_invoke(call, addresses, NULL);
}

/* A routine's name tells its storage, after the letters for the type and for a triangle. */
static size_t place_on_diagonal(const struct call *call, const struct argument *triangle, bool is_upper, size_t order,
                                size_t step)
{
    size_t bytes = cushim_element_bytes(triangle->type), column = step * (triangle->shape.pitch / bytes);
    switch (call->symbol[2]) {
    case 'b':
        return column + (is_upper ? triangle->shape.column_bytes / bytes - 1 : 0);
    case 'p':
        return is_upper ? step * (step + 3) / 2 : step * (2 * order - step + 1) / 2;
    default:
        return column + step;
    }
}

/* An unknown's terms are those of its own equation, |A| |x|, over its coefficient there. A bound that followed errors
 * from one unknown to the next would grow exponentially, and excuse anything. */
static void run_solve(struct trial *terms, const struct call *call, void *const *addresses)
{
    cushim_routine_invoke(call, addresses, NULL);
    int a = 0, x = call->argument_count - 2;
    while (!is_memory(&call->arguments[a]))
        a++;
    char symbol[sizeof "strmv_"];
    snprintf(symbol, sizeof symbol, "%.3sm%s", call->symbol, call->symbol + strlen("strs"));
    struct call product = {.routine = cushim_blas_find(symbol), .result_type = NO_RESULT};
    if (!product.routine || !addresses[a])
        return;
    take_magnitudes(terms, call, addresses);
    const struct argument *triangle = &call->arguments[a], *unknowns = &call->arguments[x];
    cushim_element_store(unknowns->type, terms->scalars, 0, 1);
    cushim_routine_invoke(&product, terms->addresses, NULL);

    /* The letters are trsm's side, and then the fill, the operation and the diagonal. */
    bool has_side = call->arguments[3].kind == LETTER, goes_by_row = has_side && call->arguments[0].letter == 'L';
    bool is_upper = call->arguments[has_side].letter == 'U', is_unit = call->arguments[has_side + 2].letter == 'U';
    bool is_reversed = call->arguments[x + 1].integer < 0;
    size_t columns = unknowns->shape.columns, count = element_count(unknowns);
    for (size_t element = 0; !is_unit && element < count; element++) {
        size_t rows = count / columns, step = goes_by_row ? element % rows : element / rows;
        size_t diagonal = place_on_diagonal(call, triangle, is_upper, columns, is_reversed ? columns - 1 - step : step);
        size_t place = place_of(unknowns, element);
        cushim_element_store(unknowns->type, terms->copies[x], place,
                             size_at(unknowns, terms->copies[x], place) / size_at(triangle, addresses[a], diagonal));
    }
}

typedef void method(struct trial *terms, const struct call *call, void *const *addresses);

/* Null for a routine whose every element is a copy, one product or an index. */
static method *method_for(const char *symbol)
{
    static const struct {
        const char *part;
        method *run;
    } exceptions[] = {
        {"copy", NULL}, {"swap", NULL},  {"sscal", NULL},       {"dscal", NULL},    {"amax", NULL},     {"amin", NULL},
        {"rotg", NULL}, {"rotmg", NULL}, {"rot", run_rotation}, {"sv_", run_solve}, {"sm_", run_solve},
    };
    for (size_t i = 0; i < COUNT_OF(exceptions); i++)
        if (strstr(symbol, exceptions[i].part))
            return exceptions[i].run;
    return run_product;
}

static void report(const struct argument *output, const char *start, const void *terms)
{
    size_t bytes = cushim_element_bytes(output->type);
    for (size_t element = 0; element < element_count(output); element++) {
        size_t place = place_of(output, element);
        cushim_library_summed(start + place * bytes, bytes, output->type, size_at(output, terms, place));
    }
}

bool cushim_routine_run_with_terms(const struct call *call, void *const *addresses)
{
    method *run = method_for(call->symbol);
    if (!run)
        return false;
    struct trial terms;
    open_trial(&terms, call, addresses);
    run(&terms, call, addresses);
    if (call->result)
        cushim_library_summed(call->result, cushim_element_bytes(call->result_type), call->result_type,
                              cushim_magnitude(cushim_element_load(call->result_type, &terms.result, 0)));
    for (int i = 0; i < call->argument_count; i++)
        if (call->arguments[i].is_written)
            report(&call->arguments[i], addresses[i], terms.copies[i]);
    close_trial(&terms);
    return true;
}
