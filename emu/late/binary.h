/* binary.h: the device code that a program or library registers as it starts. It is not even unpacked until one of its
 * handles is used. */
#ifndef CUSHIM_LATE_BINARY_H
#define CUSHIM_LATE_BINARY_H

#include "emu/late/module.h"

struct cushim_binary;

/* These abort if memory is short, as a constructor has nobody to tell. Images and names must outlive the binary. */

/* Images that are registered with the same `group`, unless it is null, are linked into one binary. `is_new` tells
 * whether this is its first, and so whether it is for the caller to unregister. */
struct cushim_binary *cushim_binary_begin(const void *image, const void *group, bool *is_new);
void cushim_binary_add_handle(struct cushim_binary *binary, struct cushim_late_handle handle);
void cushim_binary_end(struct cushim_binary *binary);

/* Gives the host its managed variables' addresses, or else says why not and ends the process. A constructor that runs
 * before the file is registered passes null, and gets false. */
bool cushim_binary_load(struct cushim_binary *binary);
void cushim_binary_unregister(struct cushim_binary *binary);

#endif
