/* source_lines.c: has binutils' addr2line read the line tables, only when a report needs them. */
#include "emu/support/source_lines.h"

#include "emu/support/command.h"
#include "emu/support/users_file.h"

#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_INSTRUCTIONS = 16, FIXED_WORDS = 4 };

/* A loaded file; its name is null if there is none, and empty for the program. */
struct object {
    const char *name;
    uintptr_t base, sought;
};

static int match_object(struct dl_phdr_info *file, size_t info_bytes, void *data)
{
    (void)info_bytes;
    struct object *object = data;
    for (const ElfW(Phdr) *segment = file->dlpi_phdr; segment < file->dlpi_phdr + file->dlpi_phnum; segment++)
        if (segment->p_type == PT_LOAD && object->sought - file->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            *object = (struct object){file->dlpi_name, file->dlpi_addr, object->sought};
    return object->name != NULL;
}

/* dladdr would wait for a dlclose that is waiting for the kernel to be reported. */
static struct object object_of(const void *address)
{
    struct object object = {.sought = (uintptr_t)address};
    dl_iterate_phdr(match_object, &object);
    return object;
}

/* /proc reaches a program that has been deleted, but under qemu-user only the link's text names the program. */
static const char *file_of(struct object object, char path[PATH_MAX])
{
    if (*object.name)
        return object.name;
    if (!realpath("/proc/self/exe", path))
        snprintf(path, PATH_MAX, "/proc/%d/exe", (int)getpid());
    return path;
}

static const char *without_current_folder(const char *path)
{
    char folder[PATH_MAX];
    size_t length = getcwd(folder, sizeof folder) ? strlen(folder) : 0;
    return length && strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

/* The text holds a pair of lines, a function and its place, for each call and inlined call. */
static void visit_pairs(char *text, cushim_line_visitor *visit, void *data)
{
    for (char *function, *place; (function = strsep(&text, "\n")) && (place = strsep(&text, "\n"));) {
        char *remark = strstr(place, " (discriminator");
        if (remark)
            *remark = '\0';
        char *number = strrchr(place, ':');
        bool is_users = number && !strchr("?0", number[1]);
        if (is_users) {
            *number = '\0';
            is_users = cushim_is_users_file(place);
            *number = ':';
        }
        visit(function, is_users ? without_current_folder(place) : NULL, data);
    }
}

size_t cushim_visit_source_lines(const void *const *instructions, size_t count, cushim_line_visitor *visit, void *data)
{
    struct object object = object_of(instructions[0]);
    if (!object.name)
        return 1;
    char path[PATH_MAX], offsets[MOST_INSTRUCTIONS][32];
    const char *words[FIXED_WORDS + MOST_INSTRUCTIONS + 1] = {"addr2line", "-Cfi", "-e", file_of(object, path)};
    size_t taken = 0;
    for (; taken < count && taken < MOST_INSTRUCTIONS && object_of(instructions[taken]).name == object.name; taken++) {
        snprintf(offsets[taken], sizeof *offsets, "%#zx", (size_t)instructions[taken] - object.base);
        words[FIXED_WORDS + taken] = offsets[taken];
    }
    char *text = cushim_command_output(words, false);
    visit_pairs(text, visit, data);
    free(text);
    return taken;
}
