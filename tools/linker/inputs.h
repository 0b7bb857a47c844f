/* inputs.h: what a linker's command line reads, and what of that is NVIDIA's. */
#ifndef TOOLS_LINKER_INPUTS_H
#define TOOLS_LINKER_INPUTS_H

#include "tools/support/support.h"

/* The arguments, with each @FILE replaced by its content. */
struct words expand_response_files(const char *const *arguments);

/* "cudart" for -lcudart_static or /lib/libcudart.so.13; "" for an argument that names no library. */
const char *library_name(const char *argument);
/* Whether NVIDIA has a library of this name. */
bool is_vendor_library(const char *name);

/* Whether a file's bytes hold the symbol's name, with the zero that ends it in a table of symbols. */
bool mentions(const char *path, const char *symbol);
/* The first object or archive that does, or null. */
const char *input_that_mentions(const struct words *arguments, const char *symbol);
/* The file that an argument names, by its path or through the -L folders; or null. */
const char *library_file(const struct words *arguments, const char *argument);

/* vendor.c: NVIDIA's side of a link, for cushim-cc and for the ld of `cushim exec`. */

/* Whether a library is cushim's: in a toolkit folder, of any installation, or a runtime that was moved from one. */
bool is_own_library(const char *path);
/* Whether an argument names a library that is part of the emulator's runtime, as -lcublas does. */
bool is_in_runtime(const char *argument);
/* The linker's options by which a program finds our libraries, and not NVIDIA's, whether it links or loads them. */
struct words library_search_options(const struct words *options);
/* Ends the tool if a link for the emulator holds a library of NVIDIA's, or code for a GPU. */
void refuse_nvidia_code(const struct words *arguments);
/* The linker's options that send a GPU program's calls through the recorder, given the libraries that it names. */
struct words tap_options(const struct words *arguments);

#endif
