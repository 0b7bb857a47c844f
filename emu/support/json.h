/* json.h: strings in double quotes, escaped as JSON has it. */
#ifndef CUSHIM_SUPPORT_JSON_H
#define CUSHIM_SUPPORT_JSON_H

#include <stdio.h>

/* Any bytes give valid JSON: those that are not UTF-8 are taken for Latin-1. */
void cushim_write_json_string(FILE *out, const char *text);
/* For a compiler, which must find the file again: bytes that are not UTF-8 stay as they are. */
void cushim_write_json_path(FILE *out, const char *path);

#endif
