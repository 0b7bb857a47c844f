/* access.h: a load or store on its way to one of its forms: rows (memory.c), records or scattered elements. */
#ifndef CUSHIM_LOWER_SIMD_ACCESS_H
#define CUSHIM_LOWER_SIMD_ACCESS_H

#include "emu/lower/simd/address.h"

enum { CACHE_LINE_BYTES = 64 };

struct access {
    struct widener *w;
    LLVMValueRef instruction, pointer;
    LLVMTypeRef type;
    int64_t bytes;
    bool is_store, is_private, is_local;
};

/* memory.c */
struct access describe_access(struct widener *w, LLVMValueRef instruction);
/* Whether it is no atomic, and moves what a vector can hold. */
bool is_plain_element(const struct access *access);
/* Whether it may well be one vector access for each row. */
bool may_go_by_rows(const struct access *access);

/* scattered.c: for any addresses. One that is not hot gets the smallest code. */
LLVMValueRef access_scattered(const struct access *access, bool is_hot);
/* For a full warp's load from a constant table. */
bool is_lookup(const struct access *access);
LLVMValueRef access_as_lookup(const struct access *access);

/* records.c: does the access together with those of its neighbours in memory, if that is better. A load then has its
 * result defined. */
bool access_as_record(const struct access *access);

#endif
