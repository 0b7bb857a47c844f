/* virtual.h: memory whose addresses, pages and rights the program manages apart.
 *
 *     reservations   [.......................][.......]     addresses, all in whole granules
 *     mappings       [ A ][ B     ]     [ A ]               each shows all of one backing, and has rights of its own
 *
 * The caller makes one change at a time, and sees that it fits. Any thread may search meanwhile. */
#ifndef CUSHIM_CORE_VIRTUAL_H
#define CUSHIM_CORE_VIRTUAL_H

#include "emu/core/memory/storage.h"

/* Pages with no address of their own. */
struct cushim_backing {
    size_t bytes;
    int device;
    bool is_on_host;
    bool is_shareable; /* it is all of its file, so the descriptor may go to another process */
    bool is_imported;  /* it counts against its maker's device */
    int file;
    size_t offset;
};

/* A file in memory that holds several. What one leaves behind takes no memory, and is not used again. */
struct cushim_page_file {
    int number;
    size_t bytes;
};

/* Gives it zeros, unless there is no room: at the end of `file`, unless that is null. */
bool cushim_backing_create(struct cushim_backing *backing, struct cushim_page_file *file);
/* Fills it in from a shareable one's file, which it does not take over. Fails for any other file. */
bool cushim_backing_import(struct cushim_backing *backing, int file);
void cushim_backing_destroy(const struct cushim_backing *backing);

/* A bit for each device, and one for the host. */
struct cushim_rights {
    unsigned readers, writers;
};

enum { CUSHIM_HOST_RIGHTS_BIT = 30 };

struct cushim_virtual {
    struct cushim_reach reservation;
    /* The rest is zero where nothing is mapped. */
    struct cushim_reach mapping;
    struct cushim_backing *backing;
    struct cushim_rights rights;
    uint64_t serial; /* counts mappings from 1 */
};

/* Fails unless the address is reserved. While none is, it costs one atomic load. */
bool cushim_virtual_find(const void *address, struct cushim_virtual *found);
/* Whether some device has the right to each of these bytes. */
bool cushim_virtual_allows(const void *start, size_t bytes, bool writes);

/* As cushim_storage_reserve. */
char *cushim_virtual_reserve(size_t bytes, size_t alignment, char *hint);
void cushim_virtual_unreserve(char *start);

/* A mapping starts with no rights. These two fail only if the host is out of memory. */
bool cushim_virtual_map(char *start, struct cushim_backing *backing);
bool cushim_virtual_set_rights(char *start, struct cushim_rights rights);
void cushim_virtual_unmap(char *start);

/* Maps a backing outside any reservation, where searches do not see it and its owner may read and write. These two need
 * not wait for other changes. The first returns null if there is no room. */
char *cushim_virtual_show(struct cushim_backing *backing);
void cushim_virtual_hide(char *start, const struct cushim_backing *backing);

#endif
