/* check.h: the part of the contract that only code built with --check uses. */
#ifndef CUSHIM_ABI_CHECK_H
#define CUSHIM_ABI_CHECK_H

#include <stdint.h>

enum cushim_access_flags {
    CUSHIM_ACCESS_READS = 1,
    CUSHIM_ACCESS_WRITES = 2,
    CUSHIM_ACCESS_ATOMIC = 4,
    CUSHIM_ACCESS_VOLATILE = 8,
    CUSHIM_ACCESS_SEEDS_SWAP = 16, /* a plain read whose value a compare-and-swap then verifies */
    CUSHIM_ACCESS_HAS_VALUE = 32,  /* a write that passes what it stores */
    CUSHIM_SITE_IS_SHUFFLE = 64,
};

/* A place in the user's code, and what it does there. */
struct cushim_site {
    const char *file; /* as the compiler was given it */
    const char *path; /* the same, from the root */
    const char *function;
    const struct cushim_site *caller; /* where that was inlined, or null */
    const char *object;               /* the variable that is accessed, if the code shows which; or null */
    uint32_t line;
    uint32_t bytes, alignment, flags;
    /* The checker's own; they start as zero. */
    uint32_t number;
    void *findings;
};

/* A value that nobody computed carries a taint: the site of the load or shuffle that produced it. Others carry null. */
typedef struct cushim_site *cushim_taint;

/* `root` is the pointer from which an address was derived, and `extent` the size of the array that it names; or one of
 * these. */
#define CUSHIM_EXTENT_UNKNOWN UINT64_C(0)
#define CUSHIM_EXTENT_DYNAMIC_SHARED UINT64_MAX

struct cushim_checked {
    void *address; /* what to access instead: the same, unless that would not be safe */
    cushim_taint taint;
};

struct cushim_span {
    const void *address;
    uint64_t bytes;
};

/* Each checked module's constructor calls this, with the read-only data that its kernels may point into. */
void cushim_check_start(const struct cushim_span *constants, uint64_t count);

/* Before each access. An atomic that also writes counts as a write. */
struct cushim_checked cushim_check_read(struct cushim_site *site, char *address, const char *root, uint64_t extent);
struct cushim_checked cushim_check_write(struct cushim_site *site, char *address, const char *root, uint64_t extent,
                                         uint64_t value, cushim_taint taint);
/* Reports an access that code found to lie outside a local array. */
void cushim_check_overrun(struct cushim_site *site, char *address, const char *root, uint64_t extent);
/* These do the work as well. The source's site is the next in memory after the destination's. */
void cushim_check_copy(struct cushim_site *sites, char *to, const char *to_root, uint64_t to_extent, char *from,
                       const char *from_root, uint64_t from_extent, uint64_t bytes);
void cushim_check_fill(struct cushim_site *site, char *to, const char *root, uint64_t extent, uint32_t byte,
                       uint64_t bytes);

/* A tainted value is about to be used in arithmetic, a comparison, an address or an atomic. */
void cushim_check_use(struct cushim_site *site, cushim_taint taint);

/* A fence; before an atomic or volatile write; and after such a read. */
void cushim_check_fence(uint32_t is_for_block);
void cushim_check_publish(const void *address);
void cushim_check_observe(const void *address);

/* Before a barrier (with every lane in `mask`) or warp primitive, with the taint of the value that a shuffle offers;
 * and after a shuffle, for that of its result. */
void cushim_check_meet(struct cushim_site *site, uint32_t mask, cushim_taint offered);
cushim_taint cushim_check_shuffled(void);

/* In place of cushim_device_malloc and cushim_device_free. */
void *cushim_check_malloc(uint64_t bytes, struct cushim_site *site);
void cushim_check_free(void *address, struct cushim_site *site);

/* Host code notes here each call of the runtime, and reports any access that falls in the range of device memory. */
extern __thread struct cushim_site *cushim_check_host_site;
extern struct cushim_span cushim_check_device_range;
void cushim_check_host_access(struct cushim_site *site, const void *address);

#endif
