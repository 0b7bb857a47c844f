/* cache.h: files that outlive a run to make the next one faster. They are private to the user, and any may vanish or be
 * damaged. Any number of threads and processes may use them at once. */
#ifndef CUSHIM_SUPPORT_CACHE_H
#define CUSHIM_SUPPORT_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A digest of `string` and of all that went into `earlier`, which starts as 0. */
uint64_t cushim_digest(uint64_t earlier, const char *string);
uint64_t cushim_digest_bytes(uint64_t earlier, const char *bytes, size_t length);

/* The place of the file for this key, to be freed. Null if the cache is off, or its folder cannot be made or is open to
 * others. */
char *cushim_cache_path(uint64_t key, const char *extension);

/* Replaces a file as a whole, or not at all, and tells which. Now and then it trims. */
bool cushim_write_cached(const char *path, const void *bytes, size_t size);
/* Its bytes and a closing zero, to be freed; or null. */
char *cushim_read_cached(const char *path, size_t *size);

/* Marks a file as the last to be dropped. Fails if it is gone. */
bool cushim_renew_cached(const char *path);
/* Drops the files that were used longest ago, down to the cache's size. */
void cushim_trim_cache(void);

#endif
