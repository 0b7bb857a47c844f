/* cutil_arguments.h: command-line options of the forms -name, --name and -name=value. A name's case does not count. */
#ifndef CUSHIM_COMPAT_CUTIL_ARGUMENTS_H
#define CUSHIM_COMPAT_CUTIL_ARGUMENTS_H

#include <ctype.h>
#include <cushim/compat/cutil_base.h>

/* What follows the name in its last option: "" or "=value". Null if there is no such option. */
static __inline__ const char *cushim_cut_option(int argc, const char **argv, const char *name)
{
    while (--argc > 0) {
        const char *given = argv[argc] + strspn(argv[argc], "-"), *wanted = name;
        if (given == argv[argc])
            continue;
        for (; *wanted && tolower((unsigned char)*given) == tolower((unsigned char)*wanted); wanted++)
            given++;
        if (!*wanted && (!*given || *given == '='))
            return given;
    }
    return 0;
}

static __inline__ const char *cushim_cut_value(int argc, const char **argv, const char *name)
{
    const char *rest = cushim_cut_option(argc, argv, name);
    return rest && *rest ? rest + 1 : 0;
}

static __inline__ char *cushim_cut_copy(const char *text, size_t length)
{
    char *copy = (char *)calloc(length + 1, 1);
    return copy ? (char *)memcpy(copy, text, length) : 0;
}

static __inline__ CUTBoolean cutCheckCmdLineFlag(int argc, const char **argv, const char *name)
{
    return cushim_cut_option(argc, argv, name) ? CUTTrue : CUTFalse;
}

/* The numeric forms leave *value alone unless the option holds a number. */
static __inline__ CUTBoolean cutGetCmdLineArgumenti(int argc, const char **argv, const char *name, int *value)
{
    const char *text = cushim_cut_value(argc, argv, name);
    return text && sscanf(text, "%d", value) == 1 ? CUTTrue : CUTFalse;
}

static __inline__ CUTBoolean cutGetCmdLineArgumentf(int argc, const char **argv, const char *name, float *value)
{
    const char *text = cushim_cut_value(argc, argv, name);
    return text && sscanf(text, "%f", value) == 1 ? CUTTrue : CUTFalse;
}

/* *value is a copy for cutFree, or null. */
static __inline__ CUTBoolean cutGetCmdLineArgumentstr(int argc, const char **argv, const char *name, char **value)
{
    const char *text = cushim_cut_value(argc, argv, name);
    *value = text ? cushim_cut_copy(text, strlen(text)) : 0;
    return *value ? CUTTrue : CUTFalse;
}

/* Splits -name=a,b,c into copies; `values` must have room for them all. */
static __inline__ CUTBoolean cutGetCmdLineArgumentListstr(int argc, const char **argv, const char *name, char **values,
                                                          unsigned *count)
{
    const char *text = cushim_cut_value(argc, argv, name);
    for (*count = 0; text && *text; text += strspn(text, ",")) {
        size_t length = strcspn(text, ",");
        values[(*count)++] = cushim_cut_copy(text, length);
        text += length;
    }
    return text ? CUTTrue : CUTFalse;
}

#endif
