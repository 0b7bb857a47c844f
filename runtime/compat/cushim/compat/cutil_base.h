/* cutil_base.h: what all of cutil's parts share. They declare before they compute, for programs built as C89. */
#ifndef CUSHIM_COMPAT_CUTIL_BASE_H
#define CUSHIM_COMPAT_CUTIL_BASE_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum CUTBoolean { CUTFalse, CUTTrue } CUTBoolean;

#define CUTIL_API

/* A parameter that C++ callers may leave out. */
#ifdef __cplusplus
#define CUSHIM_CUT_OR(value) = value
#else
#define CUSHIM_CUT_OR(value)
#endif

/* Releases what a cut function has allocated. */
static __inline__ void cutFree(void *memory)
{
    free(memory);
}

static __inline__ CUTBoolean cushim_cut_fail(const char *subject, const char *problem)
{
    fprintf(stderr, "%s: error: %s\n", subject, problem);
    return CUTFalse;
}

#endif
