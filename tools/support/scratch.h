/* scratch.h: temporary files, private to the user, that go away when the tool exits, fails or is interrupted. */
#ifndef TOOLS_SUPPORT_SCRATCH_H
#define TOOLS_SUPPORT_SCRATCH_H

/* A path ending in `name`, alone in a new folder. */
const char *scratch_path(const char *name);

/* Makes the scratch folder inside `parent`, and leaves it there. Call this before scratch_path. */
void keep_scratch_in(const char *parent);

/* If the tool ends between these two calls, the file is removed rather than left half written. */
void begin_output(const char *path);
void finish_output(void);

#endif
