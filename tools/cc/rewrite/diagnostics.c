/* diagnostics.c: reads clang's serialized diagnostics through libclang.
 *
 * The library comes with clang and is loaded only after an error, so a clean compile pays nothing for it. Its headers
 * are a large package of their own, but its interface is stable, and the few calls that we make are declared here. */
#include "config.h"

#include "tools/cc/rewrite/repairs.h"

#include <dlfcn.h>
#include <string.h>

enum { SEVERITY_ERROR = 3 };

struct cx_string {
    const void *data;
    unsigned flags;
};

struct cx_location {
    const void *pointers[2];
    unsigned number;
};

/* Files, diagnostics and sets of them are opaque pointers. */
#define LIBCLANG_CALLS(CALL)                                                                                           \
    CALL(void *, loadDiagnostics, const char *path, int *error, struct cx_string *message)                             \
    CALL(unsigned, getNumDiagnosticsInSet, void *set)                                                                  \
    CALL(void *, getDiagnosticInSet, void *set, unsigned index)                                                        \
    CALL(void *, getChildDiagnostics, void *diagnostic)                                                                \
    CALL(int, getDiagnosticSeverity, void *diagnostic)                                                                 \
    CALL(struct cx_string, getDiagnosticSpelling, void *diagnostic)                                                    \
    CALL(struct cx_string, getDiagnosticCategoryText, void *diagnostic)                                                \
    CALL(struct cx_location, getDiagnosticLocation, void *diagnostic)                                                  \
    CALL(void, getFileLocation, struct cx_location location, void **file, unsigned *line, unsigned *column,            \
         unsigned *offset)                                                                                             \
    CALL(struct cx_string, getFileName, void *file)                                                                    \
    CALL(const char *, getCString, struct cx_string string)

struct reader {
#define DECLARE(result, name, ...) result (*name)(__VA_ARGS__);
    LIBCLANG_CALLS(DECLARE)
    struct source *sources;
    struct diagnostics *list;
};

static const char *text_of(const struct reader *reader, struct cx_string string)
{
    const char *text = reader->getCString(string);
    return text ? text : "";
}

/* A note has notes of its own, for the macros that it lies in. */
static void read_set(const struct reader *reader, void *set, const struct diagnostic *error)
{
    for (unsigned i = 0; set && i < reader->getNumDiagnosticsInSet(set); i++) {
        void *record = reader->getDiagnosticInSet(set, i), *file = NULL;
        if (!error && reader->getDiagnosticSeverity(record) < SEVERITY_ERROR)
            continue;
        unsigned offset = 0;
        reader->getFileLocation(reader->getDiagnosticLocation(record), &file, NULL, NULL, &offset);
        const struct source *source = find_source(reader->sources, text_of(reader, reader->getFileName(file)));
        struct diagnostic *diagnostic = allocate(sizeof *diagnostic);
        *diagnostic = (struct diagnostic){
            .error = error ? error : diagnostic,
            .text = text_of(reader, reader->getDiagnosticSpelling(record)),
            .category = text_of(reader, reader->getDiagnosticCategoryText(record)),
            .has_file = file,
            .source = source,
            .token = source ? token_at_offset(&source->tokens, offset) : &no_token,
        };
        APPEND(reader->list, diagnostic);
        read_set(reader, reader->getChildDiagnostics(record), diagnostic->error);
    }
}

void read_diagnostics(struct diagnostics *list, const char *path, struct source *sources)
{
    static bool has_warned;
    void *library = dlopen(CUSHIM_LIBCLANG, RTLD_LAZY);
    if (!library) {
        if (!has_warned)
            warn_user("without libclang (Debian: libclang1-19), some code that nvcc takes does not build: %s",
                      dlerror());
        has_warned = true;
        return;
    }
    struct reader reader = {.sources = sources, .list = list};
#define LOAD(result, name, ...) reader.name = dlsym(library, "clang_" #name);
    LIBCLANG_CALLS(LOAD)
    read_set(&reader, reader.loadDiagnostics(path, NULL, NULL), NULL);
}

bool objects_to_unknown_name(const struct diagnostic *error)
{
    return starts_with(error->text, "use of undeclared identifier") || starts_with(error->text, "unknown type name") ||
           (starts_with(error->text, "no ") && strstr(error->text, " named '"));
}
