/* files.h: paths and whole files. A failure to read or write ends the tool with a message. */
#ifndef TOOLS_SUPPORT_FILES_H
#define TOOLS_SUPPORT_FILES_H

#include "tools/support/text.h"

/* Of "a/b.cu": "a", "b.cu", "b" and ".cu". */
const char *folder_of(const char *path);
const char *name_of(const char *path);
const char *stem_of(const char *path);
const char *extension_of(const char *path);
/* Links are left as they are. */
const char *absolute_path(const char *path);

/* A regular file, or a link to one. */
bool is_file(const char *path);
bool is_folder(const char *path);
bool is_same_file(const char *a, const char *b);

struct text read_file(const char *path);
void write_file(const char *path, const char *bytes, size_t length);

#endif
