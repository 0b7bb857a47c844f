/* replay.c: --dryrun with --keep, by which sccache asks nvcc for the commands that it will then run and cache itself.
 *
 * Our own steps pass files and messages among themselves, and cannot be run from outside. So the answer is one command
 * that does all, in a form that sccache takes for the host compiler's. */
#include "tools/cc/request.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_replayed(const char *option)
{
    struct words dropped = split("--compile --dryrun --keep --keep-dir --options-file --output-file --save-temps", " ");
    return !has_word(&dropped, format("%.*s", (int)strcspn(option, "="), option));
}

/* nvcc's own -E shows only the device's side, and sccache knows of no output but the object. */
static bool may_be_cached(const struct request *request)
{
    return request->goal == GOAL_OBJECT && request->backend == BACKEND_EMU && !request->coverage &&
           !request->write_dependencies && request->output;
}

void show_replayable_command(const struct request *request)
{
    /* sccache skips a command that has no such macro. */
    struct words command = words_of(toolkit_path("libexec/cushim-replay"), "-D__NVCC__REPLAYED");
    FOR_EACH (option, request->options)
        if (is_replayed(option))
            add(&command, option);
    /* It runs one that holds -E without caching it. As this option's value, the word does nothing else. */
    if (!may_be_cached(request))
        add(&command, "--keep-dir", "-E");
    if (request->goal == GOAL_OBJECT)
        add(&command, "-c");
    add_all(&command, &request->inputs);
    if (request->output)
        add(&command, "-o", request->output);
    /* sccache finds programs by this line alone. */
    fprintf(stderr, "#$ PATH=%s\n", getenv("PATH") ? getenv("PATH") : "");
    fprintf(stderr, "#$ %s\n", command_line(&command));
}
