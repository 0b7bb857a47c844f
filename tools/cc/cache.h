/* cache.h: files that outlive a run to make the next one faster. They are private to the user, and any may vanish. */
#ifndef TOOLS_CC_CACHE_H
#define TOOLS_CC_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A digest of `string` and of all that went into `earlier`, which starts as 0. */
uint64_t digest(uint64_t earlier, const char *string);
uint64_t digest_bytes(uint64_t earlier, const char *bytes, size_t length);

/* The place of the file for this key. Null if the cache is off, or its folder cannot be made or is open to others. */
const char *cache_path(uint64_t key, const char *extension);

/* A cache that cannot be written is no error: these two then leave a file missing or cut short. */
void write_cached(const char *path, const char *contents);
/* Null if there is no such file. */
const char *read_cached(const char *path);

/* Marks a file as the last to be dropped. Fails if it is gone. */
bool renew_cached(const char *path);
/* Drops the files that were used longest ago, down to the cache's size. */
void trim_cache(void);

#endif
