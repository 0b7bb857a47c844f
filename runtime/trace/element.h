/* element.h: one value in memory: its type, its distance from another, and whether that distance is tolerated.
 *
 * A value travels as its bits, zero-extended. */
#ifndef CUSHIM_TRACE_ELEMENT_H
#define CUSHIM_TRACE_ELEMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum element_type {
#define ELEMENT(id, ...) ELEMENT_##id,
#include "runtime/trace/elements.def"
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

/* How many steps of the type lie between them: 0 between NaNs and between zeros, UINT64_MAX from a NaN to a number. */
uint64_t cushim_trace_distance(struct element_pair pair);

/* About the geometric mean of the finite, nonzero floats in some bytes, or 0. */
double cushim_trace_typical_size(enum element_type type, const unsigned char *bytes, size_t size);

/* The default tolerance: a few ULP of the value or, where it is small by cancellation, of its typical neighbour. */
bool cushim_trace_is_rounding(struct element_pair pair, double typical);
bool cushim_trace_is_tolerated(struct element_pair pair, double typical, const struct tolerance *tolerance);

#endif
