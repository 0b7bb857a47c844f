/* layout.c: finding cushim's parts, first relative to the running tool and then where configure was told to put them.
 */
#include "config.h"

#include "tools/support/support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *program_folder(void)
{
    static const char *folder;
    if (!folder) {
        const char *program = realpath("/proc/self/exe", NULL);
        if (!program)
            fail("cannot find my own file through /proc/self/exe: %s", strerror(errno));
        folder = folder_of(program);
    }
    return folder;
}

const char *toolkit_folder(void)
{
    const char *parent = folder_of(program_folder());
    const char *nearby = ends_with(parent, "/cushim") && is_folder(format("%s/compat", parent))
                             ? parent
                             : format("%s/lib/cushim", parent);
    if (is_folder(nearby))
        return nearby;
    if (!is_folder(CUSHIM_TOOLKITDIR))
        fail("%s is missing; run make, or install cushim again", nearby);
    return CUSHIM_TOOLKITDIR;
}

const char *toolkit_path(const char *relative)
{
    return format("%s/%s", toolkit_folder(), relative);
}

const char *tool_path(const char *name)
{
    return format("%s/%s", program_folder(), name);
}

const char *library_path(const char *name)
{
    const char *nearby = format("%s/%s", folder_of(toolkit_folder()), name);
    return is_file(nearby) ? nearby : format("%s/%s", CUSHIM_LIBDIR, name);
}
