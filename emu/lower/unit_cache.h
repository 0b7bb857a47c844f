/* unit_cache.h: what came of lowering a unit, kept under a digest of all that went into it. */
#ifndef CUSHIM_LOWER_UNIT_CACHE_H
#define CUSHIM_LOWER_UNIT_CACHE_H

#include "emu/lower/ir/part.h"

#include <llvm-c/blake3.h>

struct key {
    uint8_t bytes[LLVM_BLAKE3_OUT_LEN];
};

/* Of what a file's units have in common: cushim's build, the CPU and the options. Fails if there is no cache to use. */
bool find_file_key(const struct unit *file, struct key *key);
struct key unit_key(const struct key *file_key, const struct kernel *kernel, const char *text);

/* Fills in the part's results, and its kernel's. A damaged entry counts as none. */
bool load_unit(const struct key *key, struct part *part);
void store_unit(const struct key *key, const struct part *part);

#endif
