/* cutil_files.h: finds data files, and reads and writes numbers as text. */
#ifndef CUSHIM_COMPAT_CUTIL_FILES_H
#define CUSHIM_COMPAT_CUTIL_FILES_H

#include <cushim/compat/cutil_base.h>

/* Looks for a file in . and data/, and then in the same two beside the program. Returns a path for cutFree, or null. */
static __inline__ char *cutFindFilePath(const char *name, const char *program)
{
    const char *slash = program ? strrchr(program, '/') : 0;
    int folder_length = slash ? (int)(slash + 1 - program) : 0, place;
    size_t bytes = (size_t)folder_length + sizeof "data/" + strlen(name);
    char *path = (char *)malloc(bytes);
    for (place = 0; path && place < 4; place++) {
        FILE *file;
        sprintf(path, "%.*s%s%s", place < 2 ? 0 : folder_length, slash ? program : "", place % 2 ? "data/" : "", name);
        if ((file = fopen(path, "rb"))) {
            fclose(file);
            return path;
        }
    }
    free(path);
    return 0;
}

static __inline__ CUTBoolean cushim_cut_close(FILE *file, const char *path)
{
    int failed = ferror(file);
    return fclose(file) != 0 || failed ? cushim_cut_fail(path, "cannot write the whole file") : CUTTrue;
}

/* Counts the numbers that follow the comment lines, and hands each to `store` if there is one. */
static __inline__ CUTBoolean cushim_cut_read_numbers(const char *path, unsigned *count, void *data, unsigned room,
                                                     void (*store)(void *data, unsigned index, double value))
{
    FILE *file = fopen(path, "r");
    double value;
    int first, found;
    if (!file)
        return cushim_cut_fail(path, "cannot open the file");
    while ((first = getc(file)) == '#')
        while ((first = getc(file)) != EOF && first != '\n') {
        }
    ungetc(first, file);
    for (*count = 0; (found = fscanf(file, "%lf", &value)) == 1; ++*count)
        if (*count < room)
            store(data, *count, value);
    fclose(file);
    return found == EOF ? CUTTrue : cushim_cut_fail(path, "holds something other than numbers");
}

/* cutReadFileX allocates if *data is null; otherwise *count must be the file's own. */
#define CUSHIM_CUT_READ(suffix, Element)                                                                               \
    static __inline__ void cushim_cut_store##suffix(void *data, unsigned index, double value)                          \
    {                                                                                                                  \
        ((Element *)data)[index] = (Element)value;                                                                     \
    }                                                                                                                  \
    static __inline__ CUTBoolean cutReadFile##suffix(const char *path, Element **data, unsigned *count,                \
                                                     int verbose CUSHIM_CUT_OR(0))                                     \
    {                                                                                                                  \
        unsigned found;                                                                                                \
        (void)verbose;                                                                                                 \
        if (!cushim_cut_read_numbers(path, &found, 0, 0, 0))                                                           \
            return CUTFalse;                                                                                           \
        if (*data && *count != found)                                                                                  \
            return cushim_cut_fail(path, "does not hold as many numbers as the buffer");                               \
        if (!*data && !(*data = (Element *)calloc((size_t)found + 1, sizeof **data)))                                  \
            return cushim_cut_fail(path, "out of memory");                                                             \
        return cushim_cut_read_numbers(path, count, *data, found, cushim_cut_store##suffix);                           \
    }

static __inline__ FILE *cushim_cut_create(const char *path, double epsilon)
{
    FILE *file = fopen(path, "w");
    if (file)
        fprintf(file, "# %g\n", epsilon);
    else
        cushim_cut_fail(path, "cannot create the file");
    return file;
}

/* cutWriteFileX notes a tolerance in the first line. `format` keeps every bit of an element. */
#define CUSHIM_CUT_FILE(suffix, Element, format, epsilon, ...)                                                         \
    CUSHIM_CUT_READ(suffix, Element)                                                                                   \
    static __inline__ CUTBoolean cutWriteFile##suffix(const char *path, const Element *data, unsigned count,           \
                                                      __VA_ARGS__ CUSHIM_CUT_OR(0))                                    \
    {                                                                                                                  \
        FILE *file = cushim_cut_create(path, epsilon);                                                                 \
        unsigned i;                                                                                                    \
        (void)verbose;                                                                                                 \
        for (i = 0; file && i < count; i++)                                                                            \
            fprintf(file, format "%c", data[i], i + 1 < count ? ' ' : '\n');                                           \
        return file ? cushim_cut_close(file, path) : CUTFalse;                                                         \
    }
CUSHIM_CUT_FILE(f, float, "%.9g", epsilon, float epsilon, int verbose)
CUSHIM_CUT_FILE(d, double, "%.17g", epsilon, double epsilon, int verbose)
CUSHIM_CUT_FILE(i, int, "%d", 0, int verbose)
CUSHIM_CUT_FILE(ui, unsigned, "%u", 0, int verbose)
CUSHIM_CUT_FILE(b, char, "%d", 0, int verbose)
CUSHIM_CUT_FILE(ub, unsigned char, "%d", 0, int verbose)
#undef CUSHIM_CUT_FILE
#undef CUSHIM_CUT_READ

#endif
