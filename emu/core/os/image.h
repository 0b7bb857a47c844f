/* image.h: what the dynamic loader knows of the program's and its libraries' memory. */
#ifndef CUSHIM_CORE_IMAGE_H
#define CUSHIM_CORE_IMAGE_H

#include <stdbool.h>
#include <stddef.h>

struct cushim_image_place {
    const char *file;
    size_t offset; /* the address as the file's symbols give it */
    bool in_library;
    bool starts_as_zeros; /* it lies in .bss */
};

/* Fails for an address outside every loaded file, such as one on the heap. */
bool cushim_image_locate(const void *address, struct cushim_image_place *place);

/* The calling thread's block of thread-local variables that holds this one, and its size; or null. */
void *cushim_image_thread_storage(const void *member, size_t *bytes);

/* Marks the file with the value of a hidden pointer, for others to find even if the file exports nothing. */
#define CUSHIM_IMAGE_MARK(pointer)                                                                                     \
    __asm__(".pushsection .note.cushim, \"a\", %note\n.balign 4\n.long 7, 4, 1\n.asciz \"cushim\"\n.balign 4\n"        \
            ".long " #pointer " - .\n.popsection")

/* The first loaded file's mark, among those that have one, and that file's name, which is empty for the program. */
const void *cushim_image_first_mark(const char **file);
/* The name of the first loaded file that passes the test and has no mark, or null. */
const char *cushim_image_find_unmarked(bool (*test)(const char *file));

/* Whether the dynamic loader has called the caller, as it does constructors and destructors. */
bool cushim_image_is_loading(void);

/* Loads a library, and keeps its symbols private. When either returns null, the third says why. */
void *cushim_library_load(const char *file);
void *cushim_library_find(void *library, const char *symbol);
const char *cushim_library_error(void);
void cushim_library_unload(void *library);
/* Whether a library was loaded by this very path, whatever file that names now. */
bool cushim_library_is_loaded(const char *path);

/* The real path of the library that is loaded under this soname, or else of the one that the core would get by it.
 * To be freed; null if there is none. */
char *cushim_library_locate(const char *soname);

/* Keeps the file that holds the core from being unloaded under the core's threads and signal handlers. */
void cushim_image_pin(void);

#endif
