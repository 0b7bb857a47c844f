/* site.c: has binutils' addr2line read the line tables, only when a report needs them. */
#include "runtime/trace/site.h"

#include "runtime/trace/command.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void cushim_trace_capture_stack(struct call_stack *stack)
{
    stack->depth = backtrace(stack->frames, CALL_STACK_FRAMES);
}

/* The last frame with such a name, demangled, is the one that the program called. */
static bool is_allocator(const char *function)
{
    static const char *const names[] = {"cudaMalloc", "cudaHostAlloc", "cudaHostRegister", "cushim_"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *at = strstr(function, names[i]);
        if (at && (at == function || at[-1] == ' ' || at[-1] == '_') && !memchr(function, '(', (size_t)(at - function)))
            return true;
    }
    return false;
}

/* addr2line may give an inlined template of the toolkit its caller's name, but knows its file. */
static bool is_in_toolkit(const char *place)
{
    return strstr(place, "/cuda_runtime.h:") || strstr(place, "/cushim/runtime_overloads.h:");
}

static const struct link_map *object_of(void *address)
{
    Dl_info symbol;
    struct link_map *object;
    return dladdr1(address, &symbol, (void **)&object, RTLD_DL_LINKMAP) ? object : NULL;
}

/* Takes the frames from *next on that are in one object. Returns a pair of lines, a function and its place, for each
 * call and inlined call; or null. */
static char *describe_frames(const struct call_stack *stack, int *next)
{
    const struct link_map *object = object_of(stack->frames[*next]);
    if (!object) {
        ++*next;
        return NULL;
    }
    char program[64], offsets[CALL_STACK_FRAMES][32];
    snprintf(program, sizeof program, "/proc/%d/exe", (int)getpid());
    const char *words[CALL_STACK_FRAMES + 5] = {"addr2line", "-Cfi", "-e", *object->l_name ? object->l_name : program};
    for (int count = 4; *next < stack->depth && object_of(stack->frames[*next]) == object; ++*next) {
        snprintf(offsets[*next], sizeof *offsets, "%#zx", (size_t)stack->frames[*next] - 1 - (size_t)object->l_addr);
        words[count++] = offsets[*next];
    }
    return cushim_trace_command_output(words, false);
}

static const char *without_current_folder(const char *path)
{
    char folder[PATH_MAX];
    size_t length = getcwd(folder, sizeof folder) ? strlen(folder) : 0;
    return length && strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

bool cushim_trace_find_site(const struct call_stack *stack, char *site, size_t size)
{
    bool found = false;
    for (int frame = 0; frame < stack->depth && !found;) {
        char *text = describe_frames(stack, &frame), *rest = text;
        for (char *function, *place; (function = strsep(&rest, "\n")) && (place = strsep(&rest, "\n"));) {
            char *remark = strstr(place, " (discriminator");
            if (remark)
                *remark = '\0';
            if (is_allocator(function) || is_in_toolkit(place)) {
                found = false;
            } else if (!found && !strchr(place, '?') && !strstr(function, "__libc_start")) {
                snprintf(site, size, "%s", without_current_folder(place));
                found = true;
            }
        }
        free(text);
    }
    return found;
}
