/* sources.c: a program's texts as files, which clang reads as NVRTC would read the texts.
 *
 * The caller's headers are not on the search path, since they often have the names of the host's, which our own headers
 * need. Instead each #include in the caller's texts is looked up here:
 *
 *     #include <stdint.h>    becomes   #include "/tmp/x/stdint.h"   if the caller gave such a header,
 *                            stays as it is                         if it is in a folder that is searched,
 *                            and else becomes an #error, since NVRTC does not see the host's headers. */
#include "emu/abi/named.h"
#include "emu/libs/rtc/program.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct staging {
    nvrtcProgram program;
    const char *folder;
    const rtc_words *searched;
    rtc_words paths; /* of the headers */
};

static bool create_file(const char *path)
{
    FILE *file = fopen(path, "wxe");
    return file && fclose(file) == 0;
}

/* A header keeps its name if that leads to a new file within the folder, so that an #include of a macro may find it. */
static const char *place_header(const struct staging *staging, const char *name, size_t number)
{
    char *path = (char *)cushim_rtc_format(staging->program, "%s/%s", staging->folder, name);
    bool keeps_name = *path && *name != '/' && !strstr(name, "..");
    for (char *slash = path + strlen(staging->folder); keeps_name && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    if (keeps_name && create_file(path))
        return path;
    return cushim_rtc_format(staging->program, "%s/..header%zu", staging->folder, number);
}

static bool is_in(nvrtcProgram program, const char *folder, const char *name)
{
    return access(*name == '/' ? name : cushim_rtc_format(program, "%s/%s", folder, name), F_OK) == 0;
}

/* `spelling` is the name with its quotes or brackets. */
static void write_include(const struct staging *staging, FILE *out, const char *spelling)
{
    nvrtcProgram program = staging->program;
    const char *name = cushim_rtc_format(program, "%.*s", (int)strlen(spelling) - 2, spelling + 1);
    FOR_EACH (known, program->header_names)
        if (strcmp(known, name) == 0) {
            fprintf(out, "#include \"%s\"", staging->paths.items[known_index]);
            return;
        }
    bool exists = false;
    FOR_EACH (folder, *staging->searched)
        exists = exists || is_in(program, folder, name);
    fprintf(out, exists ? "#include %s" : "#error cannot open source file %s", spelling);
}

/* The name in an #include at the start of the line, with its quotes or brackets; or null. */
static const char *find_included(const char *line, size_t *length)
{
    int end = 0;
    char directive[64];
    snprintf(directive, sizeof directive, "%.*s", (int)strcspn(line, "\n"), line);
    sscanf(directive, " # include %n", &end);
    const char *start = line + end, *closers = *start == '<' ? ">\n" : "\"\n";
    if (!end || (*start != '<' && *start != '"'))
        return NULL;
    *length = strcspn(start + 1, closers) + 2;
    return start[*length - 1] == closers[0] ? start : NULL;
}

static void write_line_marker(FILE *out, const char *name)
{
    fputs("\n#line 1 \"", out);
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        fprintf(out, *at < ' ' || *at == '"' || *at == '\\' ? "\\%03o" : "%c", *at);
    fputs("\"\n", out);
}

static void write_text(const struct staging *staging, FILE *out, const char *name, const char *text)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    write_line_marker(out, name);
    while (*text) {
        size_t length = 0;
        const char *included = find_included(text, &length);
        if (included) {
            write_include(staging, out, cushim_rtc_format(staging->program, "%.*s", (int)length, included));
            text = included + length;
        }
        length = strcspn(text, "\n");
        fprintf(out, "%.*s\n", (int)length, text);
        text += length + (text[length] == '\n');
    }
}

static void write_macro(FILE *out, const struct rtc_option *option)
{
    const char *text = option->value;
    int name = (int)strcspn(text, "=\n"), bare_name = (int)strcspn(text, "(=\n");
    const char *value = text[name] == '=' ? text + name + 1 : "1";
    fprintf(out, "#undef %.*s\n", bare_name, text);
    /* The comment keeps a final backslash from joining the next line. */
    if (option->role == ROLE_DEFINE)
        fprintf(out, "#define %.*s %.*s /**/\n", name, text, (int)strcspn(value, "\n"), value);
}

static void write_main_file(const struct staging *staging, FILE *out, const struct rtc_options *options)
{
    nvrtcProgram program = staging->program;
    write_line_marker(out, "<options>");
    fputs("#define __CUDACC_RTC__ 1\n", out);
    FOR_EACH (option, *options)
        if (option.role == ROLE_DEFINE || option.role == ROLE_UNDEFINE)
            write_macro(out, &option);
    /* NVRTC has this built in. */
    fputs("#include <assert.h>\n", out);
    FOR_EACH (option, *options)
        if (option.role == ROLE_DEFAULT_DEVICE)
            fputs("#pragma clang force_cuda_host_device begin\n", out);
    FOR_EACH (option, *options)
        if (option.role == ROLE_PREINCLUDE)
            write_text(staging, out, "<options>", cushim_rtc_format(program, "#include \"%s\"", option.value));
    write_text(staging, out, program->name, program->source);
    write_line_marker(out, "<name expressions>");
    FOR_EACH (expression, program->expressions)
        fprintf(out,
                "extern \"C\" { __device__ const volatile void *" CUSHIM_NAMED_PREFIX
                "%zu = (const volatile void *)(%s); }\n",
                expression_index, expression);
}

static bool close_file(FILE *file)
{
    bool has_failed = ferror(file);
    return fclose(file) == 0 && !has_failed;
}

static bool write_headers(struct staging *staging)
{
    nvrtcProgram program = staging->program;
    FOR_EACH (name, program->header_names)
        RTC_APPEND(program, &staging->paths, place_header(staging, name, name_index));
    errno = ENOMEM;
    if (program->lacks_memory)
        return false;
    FOR_EACH (path, staging->paths) {
        FILE *out = fopen(path, "we");
        if (out)
            write_text(staging, out, program->header_names.items[path_index], program->headers.items[path_index]);
        if (!out || !close_file(out))
            return false;
    }
    return true;
}

const char *cushim_rtc_write_sources(nvrtcProgram program, const struct rtc_options *options, const char *folder,
                                     const rtc_words *searched)
{
    struct staging staging = {program, folder, searched, {0}};
    /* No header that keeps its name has two dots in it. */
    const char *path = cushim_rtc_format(program, "%s/..source.cu", folder);
    FILE *out = write_headers(&staging) ? fopen(path, "we") : NULL;
    if (out)
        write_main_file(&staging, out, options);
    bool is_written = out && close_file(out);
    CLEAR(&staging.paths);
    return is_written ? path : NULL;
}
