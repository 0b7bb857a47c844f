/* element.h: one value in memory: its type, its distance from another, and whether that distance is tolerated.
 *
 * A value travels as its bits, zero-extended. */
#ifndef CUSHIM_TRACE_ELEMENT_H
#define CUSHIM_TRACE_ELEMENT_H

#include "emu/abi/events.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum element_type {
#define ELEMENT(id, ...) ELEMENT_##id,
#include "runtime/trace/format/elements.def"
#undef ELEMENT
    ELEMENT_TYPES
};

enum element_notation { NOTATION_HEX, NOTATION_SIGNED, NOTATION_UNSIGNED, NOTATION_FLOAT };

struct element_traits {
    const char *name;
    unsigned bytes;
    enum element_notation notation;
    unsigned fraction_bits, default_ulp;
};

extern const struct element_traits cushim_trace_elements[ELEMENT_TYPES];
extern const enum element_type cushim_trace_twin_types[CUSHIM_TYPE_COUNT];

struct element_pair {
    enum element_type type;
    uint64_t recorded, own;
};

/* Floats agree if they are within any of the three. Unless `is_set`, the default applies instead. */
struct tolerance {
    bool is_set;
    uint64_t ulp;
    double absolute, relative;
};

enum { ELEMENT_TEXT_BYTES = 32 };

/* Returns ELEMENT_UNKNOWN if there is none. */
enum element_type cushim_trace_type_named(const char *name);

bool cushim_trace_is_float(enum element_type type);
uint64_t cushim_trace_load(enum element_type type, const unsigned char *from);
double cushim_trace_float_value(enum element_type type, uint64_t bits);
void cushim_trace_spell(enum element_type type, uint64_t bits, char text[ELEMENT_TEXT_BYTES]);

/* How many steps of the type lie between them: 0 between NaNs and between zeros, UINT64_MAX from a NaN to a number.
 * Two NaNs with the bits of small negative integers are as far apart as those. */
uint64_t cushim_trace_distance(struct element_pair pair);

/* The difference between two floats; infinite unless both are finite. */
double cushim_trace_error(struct element_pair pair);

/* The default tolerance's number of ULP, at a float of this size. */
double cushim_trace_default_error(enum element_type type, double size);

/* About the geometric mean of the nonzero floats in some bytes that are below `limit` in size, or 0. */
double cushim_trace_typical_size(enum element_type type, const unsigned char *bytes, size_t size, double limit);

/* Whether two floats are a few ULP apart. Subnormals never are: theirs are the bits of small integers. */
bool cushim_trace_is_close(struct element_pair pair);

bool cushim_trace_is_within(struct element_pair pair, const struct tolerance *tolerance);

#endif
