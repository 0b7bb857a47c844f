/* trace_elements.c: distances, tolerances, and what names tell. */
#include "runtime/trace/format/element.h"
#include "runtime/trace/format/names.h"

#undef NDEBUG
#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint64_t bits(float value)
{
    return cushim_trace_load(ELEMENT_F32, (const unsigned char *)&value);
}

static struct element_pair floats(float recorded, float own)
{
    return (struct element_pair){ELEMENT_F32, bits(recorded), bits(own)};
}

static void test_distances(void)
{
    assert(cushim_trace_distance(floats(1, 1 + 0x1p-22f)) == 2);
    assert(cushim_trace_distance(floats(-0x1p-149f, 0x1p-149f)) == 2);
    assert(cushim_trace_distance(floats(0.0f, -0.0f)) == 0);
    assert(cushim_trace_distance(floats(NAN, -NAN)) == 0);
    assert(cushim_trace_distance(floats(NAN, INFINITY)) == UINT64_MAX);
    assert(cushim_trace_distance((struct element_pair){ELEMENT_I8, 0xff, 1}) == 2);
    assert(cushim_trace_distance((struct element_pair){ELEMENT_U8, 0xff, 1}) == 254);
    assert(cushim_trace_distance((struct element_pair){ELEMENT_F16, 0x7e00, 0xfc01}) == 0);
}

static bool is_spelt(enum element_type type, uint64_t value, const char *expected)
{
    char text[ELEMENT_TEXT_BYTES];
    cushim_trace_spell(type, value, text);
    return strcmp(text, expected) == 0;
}

static void test_values(void)
{
    assert(is_spelt(ELEMENT_F16, 0xc100, "-2.5") && is_spelt(ELEMENT_F16, 0x7c00, "inf"));
    assert(cushim_trace_float_value(ELEMENT_F16, 1) == 0x1p-24);
    assert(is_spelt(ELEMENT_BF16, 0x3fc0, "1.5") && is_spelt(ELEMENT_F64, 0x3fb999999999999a, "0.10000000000000001"));
    assert(is_spelt(ELEMENT_I16, 0xfffe, "-2") && is_spelt(ELEMENT_UNKNOWN, 0xab, "0x000000ab"));
}

static void test_default_tolerance(void)
{
    assert(cushim_trace_is_close(floats(1, 1 + 64 * 0x1p-23f)));
    assert(!cushim_trace_is_close(floats(1, 1 + 65 * 0x1p-23f)));
    assert(!cushim_trace_is_close(floats(0x1.fffffep127f, INFINITY)));
    assert(!cushim_trace_is_close((struct element_pair){ELEMENT_I32, 1000000000, 1000000001}));
    assert(!cushim_trace_is_close((struct element_pair){ELEMENT_F32, 1, 2}));
    assert(!cushim_trace_is_close((struct element_pair){ELEMENT_F64, UINT64_MAX, UINT64_MAX - 1}));
    assert(cushim_trace_is_close((struct element_pair){ELEMENT_F32, 0xffffffff, 0xffc00000}));
}

static void test_typical_size(void)
{
    float values[64];
    for (int i = 0; i < 64; i++)
        values[i] = i == 0 ? 1e12f : i == 1 ? NAN : i == 2 ? 0 : -8;
    const unsigned char *bytes = (const unsigned char *)values;
    double typical = cushim_trace_typical_size(ELEMENT_F32, bytes, sizeof values, INFINITY);
    assert(typical > 8 && typical < 16);
    assert(cushim_trace_typical_size(ELEMENT_F32, bytes, sizeof values, 1e6) == 8);
}

static void test_chosen_tolerance(void)
{
    assert(!cushim_trace_is_within(floats(1, 1 + 0x1p-23f), &(struct tolerance){.is_set = true}));
    assert(cushim_trace_is_within(floats(NAN, NAN), &(struct tolerance){.is_set = true}));
    struct tolerance loose = {.is_set = true, .absolute = 0.5, .relative = 0.01};
    assert(cushim_trace_is_within(floats(1, 1.5f), &loose));
    assert(cushim_trace_is_within(floats(1000, 1009), &loose));
    assert(!cushim_trace_is_within(floats(1000, 1011), &loose));
    assert(!cushim_trace_is_within(floats(INFINITY, 1), &loose));
    assert(!cushim_trace_is_within((struct element_pair){ELEMENT_I32, 1000, 1001}, &loose));
}

static bool is_plainly(const char *name, const char *expected)
{
    char *plain = cushim_trace_plain_name(name);
    bool same = strcmp(plain, expected) == 0;
    free(plain);
    return same;
}

static void test_names(void)
{
    assert(is_plainly("_Z2stPf", "st") && is_plainly("_ZL2stPf", "st") && is_plainly("scale", "scale"));
    assert(is_plainly("_ZN32_GLOBAL__N__69cd3904_4_a_cu_main2anEPi", "an") &&
           is_plainly("_ZN12_GLOBAL__N_12anEPi", "an"));
    assert(is_plainly("_ZN30_INTERNAL_69cd3904_4_a_cu_main2ns2svE", "ns::sv"));
    assert(is_plainly("__nv_static_21__69cd3904_4_a_cu_main__Z2stPf", "st"));
    assert(is_plainly("__nv_static_21__69cd3904_4_a_cu_main_sv", "sv"));
    assert(is_plainly("_ZL2skPi__intern__2bfd91809cacb1f1", "sk") && is_plainly("_ZL2sv__static__2bfd9180", "sv"));
    assert(is_plainly("_ZN4blas5scaleIfEEvPT_", "blas::scale<float>"));

    assert(cushim_trace_names_match("scale", "blas::scale<float>"));
    assert(!cushim_trace_names_match("scale<int>", "scale<float>") && !cushim_trace_names_match("scale", "scale2"));
    assert(cushim_trace_names_match("each<main::{lambda(int)#1}>", "each<main::$_0>"));
}

static void test_parameters(void)
{
    /* f(float const*, double2*, unsigned int, Pair<int, int>, float**) */
    struct declared_parameter parameters[6];
    cushim_trace_declared_parameters("_Z1fPKfP7double2j4PairIiiEPPf", parameters, 6);
    const struct declared_parameter expected[6] = {
        {PARAMETER_POINTER, ELEMENT_F32, true},      {PARAMETER_POINTER, ELEMENT_F64, false},
        {PARAMETER_VALUE, ELEMENT_U32, false},       {PARAMETER_VALUE, ELEMENT_UNKNOWN, false},
        {PARAMETER_POINTER, ELEMENT_UNKNOWN, false}, {PARAMETER_UNDECLARED, ELEMENT_UNKNOWN, false},
    };
    for (size_t i = 0; i < 6; i++)
        assert(parameters[i].form == expected[i].form && parameters[i].type == expected[i].type &&
               parameters[i].is_const == expected[i].is_const);
}

int main(void)
{
    test_distances();
    test_values();
    test_default_tolerance();
    test_typical_size();
    test_chosen_tolerance();
    test_names();
    test_parameters();
}
