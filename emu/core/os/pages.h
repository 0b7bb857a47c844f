/* pages.h: the address space, a page at a time. */
#ifndef CUSHIM_CORE_PAGES_H
#define CUSHIM_CORE_PAGES_H

#include <stdbool.h>
#include <stddef.h>

size_t cushim_page_bytes(void);
/* How much of it the process may use. */
size_t cushim_address_space_bytes(void);

/* Zeros, which take memory only when they are touched. Null if the system refuses. */
void *cushim_pages_map(size_t bytes);
/* The same, but inaccessible. Unless `start` is null, they replace what is there. */
void *cushim_pages_reserve(void *start, size_t bytes);
void cushim_pages_unmap(void *start, size_t bytes);

bool cushim_pages_protect(void *start, size_t bytes, bool is_accessible);
/* Gives back their memory, so that they are zeros again. */
void cushim_pages_discard(void *start, size_t bytes);
void cushim_pages_prefer_huge(void *start, size_t bytes, bool is_preferred);

/* For a cushim_memory_file, whose pages can stand at several addresses. */
bool cushim_page_file_grow(int file, size_t bytes);
void cushim_page_file_discard(int file, size_t offset, size_t bytes);
/* They replace what is there. Unless they are shared, writes reach neither the file nor another process. */
bool cushim_page_file_map(int file, size_t offset, void *start, size_t bytes, bool is_writable, bool is_shared);

/* A protection key lets each thread switch its own access to the pages that carry it. Threads start with none. */
enum { CUSHIM_KEY_OF_ALL = 0 };

/* Negative if the CPU has no keys. */
int cushim_key_create(void);
/* Makes the pages accessible to those who have the key. */
bool cushim_key_attach(int key, void *start, size_t bytes);
void cushim_key_hold(int key, bool is_held);

#endif
