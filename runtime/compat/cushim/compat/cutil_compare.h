/* cutil_compare.h: whether results agree with a reference. A NaN agrees with nothing. */
#ifndef CUSHIM_COMPAT_CUTIL_COMPARE_H
#define CUSHIM_COMPAT_CUTIL_COMPARE_H

#include <cushim/compat/cutil_images.h>

/* Elements differ if they are more than `epsilon` apart. With a `share` of 0 none may; else fewer than that share. */
#define CUSHIM_CUT_COMPARE(name, Element)                                                                              \
    static __inline__ CUTBoolean name(const Element *reference, const Element *data, unsigned count, float epsilon,    \
                                      float share)                                                                     \
    {                                                                                                                  \
        unsigned i, differing = 0;                                                                                     \
        for (i = 0; i < count; i++) {                                                                                  \
            double distance = (double)reference[i] - (double)data[i];                                                  \
            differing += !(reference[i] == data[i] || (distance <= epsilon && distance >= -epsilon));                  \
        }                                                                                                              \
        return differing == 0 || differing < (double)share * count ? CUTTrue : CUTFalse;                               \
    }
CUSHIM_CUT_COMPARE(cutComparefet, float)
CUSHIM_CUT_COMPARE(cutCompareuit, unsigned)
CUSHIM_CUT_COMPARE(cutCompareubt, unsigned char)
#undef CUSHIM_CUT_COMPARE

static __inline__ CUTBoolean cutComparefe(const float *reference, const float *data, unsigned count, float epsilon)
{
    return cutComparefet(reference, data, count, epsilon, 0);
}

static __inline__ CUTBoolean cutComparef(const float *reference, const float *data, unsigned count)
{
    return cutComparefe(reference, data, count, 0);
}

static __inline__ CUTBoolean cutComparei(const int *reference, const int *data, unsigned count)
{
    return memcmp(reference, data, count * sizeof *data) == 0 ? CUTTrue : CUTFalse;
}

static __inline__ CUTBoolean cutCompareube(const unsigned char *reference, const unsigned char *data, unsigned count,
                                           float epsilon)
{
    return cutCompareubt(reference, data, count, epsilon, 0);
}

static __inline__ CUTBoolean cutCompareub(const unsigned char *reference, const unsigned char *data, unsigned count)
{
    return cutCompareube(reference, data, count, 0);
}

/* Whether the length of the difference, over that of the reference, is below `epsilon`. */
static __inline__ CUTBoolean cutCompareL2fe(const float *reference, const float *data, unsigned count, float epsilon)
{
    double error = 0, length = 0;
    unsigned i;
    for (i = 0; i < count; i++) {
        double distance = (double)reference[i] - data[i];
        error += distance * distance;
        length += (double)reference[i] * reference[i];
    }
    return error < (double)epsilon * epsilon * length ? CUTTrue : CUTFalse;
}

static __inline__ CUTBoolean cutComparePPM(const char *path, const char *reference_path, float epsilon, float share,
                                           int verbose CUSHIM_CUT_OR(0))
{
    unsigned char *data = 0, *reference = 0;
    unsigned width, height, reference_width, reference_height;
    CUTBoolean agrees = CUTFalse;
    if (cutLoadPPM4ub(path, &data, &width, &height) &&
        cutLoadPPM4ub(reference_path, &reference, &reference_width, &reference_height) && width == reference_width &&
        height == reference_height)
        agrees = cutCompareubt(reference, data, 4 * width * height, epsilon, share);
    if (verbose)
        fprintf(stderr, "%s %s %s\n", path, agrees ? "agrees with" : "differs from", reference_path);
    free(reference);
    free(data);
    return agrees;
}

#endif
