/* access.h: the full checks on a load or store, behind the quick ones of abi_check.h's hooks. */
#ifndef CUSHIM_CHECK_ACCESS_H
#define CUSHIM_CHECK_ACCESS_H

#include "emu/abi/check.h"

struct cushim_checked cushim_check_read_slowly(struct cushim_site *site, char *address, const char *root,
                                               uint64_t extent);
struct cushim_checked cushim_check_write_slowly(struct cushim_site *site, char *address, const char *root,
                                                uint64_t extent, uint64_t value, cushim_taint taint);

#endif
