/* cutil_images.h: binary PGM and PPM files with a byte for each sample.
 *
 * A load allocates if *data is null, and otherwise fills the caller's buffer. Floats run from 0 to 1; integers keep a
 * byte's value. */
#ifndef CUSHIM_COMPAT_CUTIL_IMAGES_H
#define CUSHIM_COMPAT_CUTIL_IMAGES_H

#include <cushim/compat/cutil_files.h>

enum { CUSHIM_CUT_WHITE = 255, CUSHIM_CUT_MOST_PIXELS = 1 << 29 };

/* A header's next number, after blanks and comments; or 0. It also takes the one blank that ends the number. */
static __inline__ unsigned cushim_cut_header_number(FILE *file)
{
    unsigned number = 0;
    int c = getc(file), in_comment = 0;
    for (; c != EOF && (in_comment || c == '#' || c <= ' '); c = getc(file))
        in_comment = c == '#' || (in_comment && c != '\n');
    for (; c >= '0' && c <= '9'; c = getc(file))
        number = number > CUSHIM_CUT_MOST_PIXELS / 10 ? CUSHIM_CUT_MOST_PIXELS + 1u : 10 * number + (unsigned)(c - '0');
    return number;
}

static __inline__ const char *cushim_cut_read_image(FILE *file, unsigned channels, unsigned char **samples,
                                                    unsigned *width, unsigned *height)
{
    unsigned white;
    size_t bytes;
    if (getc(file) != 'P' || getc(file) != (channels == 1 ? '5' : '6'))
        return channels == 1 ? "not a binary PGM file" : "not a binary PPM file";
    *width = cushim_cut_header_number(file);
    *height = cushim_cut_header_number(file);
    white = cushim_cut_header_number(file);
    if (!*width || !*height || *height > CUSHIM_CUT_MOST_PIXELS / *width || !white || white > CUSHIM_CUT_WHITE)
        return "the image's size or depth is out of range";
    bytes = (size_t)*width * *height * channels;
    if (!(*samples = (unsigned char *)malloc(bytes)))
        return "out of memory";
    return fread(*samples, 1, bytes, file) == bytes ? 0 : "the image is cut short";
}

/* Returns the samples, for free; or null, after a message. */
static __inline__ unsigned char *cushim_cut_load_image(const char *path, unsigned channels, unsigned *width,
                                                       unsigned *height)
{
    FILE *file = path ? fopen(path, "rb") : 0;
    unsigned char *samples = 0;
    const char *problem =
        file ? cushim_cut_read_image(file, channels, &samples, width, height) : "cannot open the file";
    if (file)
        fclose(file);
    if (!problem)
        return samples;
    cushim_cut_fail(path ? path : "cutil", problem);
    free(samples);
    return 0;
}

static __inline__ unsigned char cushim_cut_sample(double value)
{
    return (unsigned char)(value >= CUSHIM_CUT_WHITE ? (double)CUSHIM_CUT_WHITE : value > 0 ? value : 0);
}

/* A pixel has `channels` samples in the file and `stride` elements in memory; a sample is `scale` times an element. */
#define CUSHIM_CUT_IMAGE(suffix, Element, channels, stride, scale)                                                     \
    static __inline__ CUTBoolean cutLoad##suffix(const char *path, Element **data, unsigned *width, unsigned *height)  \
    {                                                                                                                  \
        unsigned char *samples = cushim_cut_load_image(path, channels, width, height);                                 \
        size_t i, count = samples ? (size_t)*width * *height * (stride) : 0;                                           \
        if (!samples)                                                                                                  \
            return CUTFalse;                                                                                           \
        if (!*data)                                                                                                    \
            *data = (Element *)malloc(count * sizeof **data);                                                          \
        for (i = 0; *data && i < count; i++)                                                                           \
            (*data)[i] =                                                                                               \
                (Element)(i % (stride) < (channels) ? samples[i / (stride) * (channels) + i % (stride)] / (scale)      \
                                                    : 0);                                                              \
        free(samples);                                                                                                 \
        return *data ? CUTTrue : cushim_cut_fail(path, "out of memory");                                               \
    }                                                                                                                  \
    static __inline__ CUTBoolean cutSave##suffix(const char *path, const Element *data, unsigned width,                \
                                                 unsigned height)                                                      \
    {                                                                                                                  \
        FILE *file = fopen(path, "wb");                                                                                \
        size_t i;                                                                                                      \
        if (!file)                                                                                                     \
            return cushim_cut_fail(path, "cannot create the file");                                                    \
        fprintf(file, "P%d\n%u\n%u\n%d\n", (channels) == 1 ? 5 : 6, width, height, CUSHIM_CUT_WHITE);                  \
        for (i = 0; i < (size_t)width * height * (stride); i++)                                                        \
            if (i % (stride) < (channels))                                                                             \
                putc(cushim_cut_sample(data[i] * (scale)), file);                                                      \
        return cushim_cut_close(file, path);                                                                           \
    }
CUSHIM_CUT_IMAGE(PGMub, unsigned char, 1, 1, 1)
CUSHIM_CUT_IMAGE(PGMs, unsigned short, 1, 1, 1)
CUSHIM_CUT_IMAGE(PGMi, unsigned, 1, 1, 1)
CUSHIM_CUT_IMAGE(PGMf, float, 1, 1, 255.0f)
CUSHIM_CUT_IMAGE(PPMub, unsigned char, 3, 3, 1)
CUSHIM_CUT_IMAGE(PPM4ub, unsigned char, 3, 4, 1)
#undef CUSHIM_CUT_IMAGE

#endif
