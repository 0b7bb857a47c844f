/* fuzz.h: the ways into fuzz.c. */
#ifndef CUSHIM_TESTS_PTX_FUZZ_H
#define CUSHIM_TESTS_PTX_FUZZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns whether the image loads. */
bool exercise_image(const char *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
