/* slice.c: chooses what a slice holds, and names it.
 *
 * All is in the order in which the roots reach it. A private name loses the number that a compiler or the linker gave
 * it, and gets the first that is free here: if a kernel uses $str$7 and then $str$3, they become $str and $str$1. */
#include "emu/ptx/slice.h"

#include "emu/ptx/printer.h"
#include "emu/ptx/walk.h"
#include "emu/support/arithmetic.h"

#include <stdio_ext.h>
#include <string.h>

struct slicer {
    struct printer printer;
    struct walk called, addressed, all; /* the first starts with the roots */
    size_t root_count;
};

static bool has_body(const struct slicer *slicer, const struct symbol *symbol)
{
    return symbol->function && symbol->is_defined && slicer->called.is_reached[symbol->index];
}

static size_t length_of_stem(const char *name)
{
    static const char unnamed[] = "__unnamed_";
    size_t length = strlen(name), stem = length;
    while (name[stem - 1] >= '0' && name[stem - 1] <= '9')
        stem--;
    if (stem == strlen(unnamed) && strncmp(name, unnamed, stem) == 0)
        return stem;
    /* What is left must not mean something by itself, as _, %tid and WARP_SZ do. */
    bool is_safe =
        (stem > 2 || !strchr("_$", *name)) && *name != '%' && strncmp(name, "WARP_SZ", strlen("WARP_SZ")) != 0;
    return is_safe && stem < length && name[stem - 1] == '$' ? stem - 1 : length;
}

static bool spell(struct slicer *slicer, bool are_fixed)
{
    FOR_EACH (symbol, slicer->all.reached) {
        if (are_fixed != (symbol_index < slicer->root_count || symbol->linkage != LINKAGE_PRIVATE))
            continue;
        size_t length = are_fixed ? strlen(symbol->name) : length_of_stem(symbol->name);
        const struct ptx_name *name = cushim_ptx_claim(&slicer->printer.taken, symbol->name, length, symbol);
        if (!name)
            return false;
        slicer->printer.spellings[symbol->index] = name->text;
    }
    return true;
}

static bool choose(struct slicer *slicer, const struct ptx_module *module, struct symbol *const *roots, size_t count)
{
    slicer->printer.spellings = calloc(module->symbols.count + 1, sizeof(const char *));
    if (!slicer->printer.spellings || !start_walk(&slicer->called, module) || !start_walk(&slicer->addressed, module) ||
        !start_walk(&slicer->all, module))
        return false;
    for (size_t i = 0; i < count; i++)
        reach(&slicer->called, roots[i]);
    slicer->root_count = slicer->called.reached.count;
    FOR_EACH (function, slicer->called.reached) {
        reach_all(&slicer->called, &function->function->callees);
        reach_all(&slicer->addressed, &function->mentions);
    }
    reach_all(&slicer->all, &slicer->called.reached);
    reach_all(&slicer->all, &slicer->addressed.reached);
    return spell(slicer, true) && spell(slicer, false);
}

static void print_header(const struct slicer *slicer)
{
    uint64_t version = 10, target = 10;
    bool is_specific = false;
    FOR_EACH (symbol, slicer->all.reached) {
        version = larger(version, symbol->input->version);
        target = larger(target, symbol->input->target);
        is_specific |= symbol->input->is_specific;
    }
    fprintf(slicer->printer.out, ".version %u.%u\n.target sm_%u%s\n.address_size 64\n", (unsigned)version / 10,
            (unsigned)version % 10, (unsigned)target, is_specific ? "a" : "");
}

static const char *linkage_of(const struct slicer *slicer, const struct symbol *symbol, size_t position)
{
    if (has_body(slicer, symbol))
        return position < slicer->root_count ? ".visible " : "";
    return symbol->space == SPACE_SHARED && symbol->is_defined ? "" : ".extern ";
}

static bool print_slice(struct slicer *slicer, struct ptx_error *error)
{
    struct printer *printer = &slicer->printer;
    print_header(slicer);
    FOR_EACH (symbol, slicer->all.reached) {
        fputs(linkage_of(slicer, symbol, symbol_index), printer->out);
        (symbol->function ? cushim_ptx_print_signature : cushim_ptx_print_declaration)(printer, symbol);
        fputs(";\n", printer->out);
    }
    FOR_EACH (function, slicer->called.reached) {
        struct ptx_program program;
        if (!has_body(slicer, function))
            continue;
        if (!cushim_ptx_parse_body(function, &program, error))
            return false;
        fputs(linkage_of(slicer, function, function_index), printer->out);
        cushim_ptx_print_signature(printer, function);
        cushim_ptx_print_body(printer, function, &program);
        cushim_ptx_free_program(&program);
    }
    cushim_ptx_print_sources(printer);
    return true;
}

static bool write_text(struct slicer *slicer, struct ptx_slice *slice, struct ptx_error *error)
{
    FILE *out = slicer->printer.out = open_memstream(&slice->text, &slice->size);
    if (!out)
        return cushim_ptx_fail_for_memory(error);
    __fsetlocking(out, FSETLOCKING_BYCALLER);
    bool is_printed = print_slice(slicer, error), is_whole = !ferror(out) && !slicer->printer.lacks_memory;
    is_whole &= fclose(out) == 0;
    return is_printed && (is_whole || cushim_ptx_fail_for_memory(error));
}

static bool list_imports(const struct slicer *slicer, struct ptx_slice *slice)
{
    FOR_EACH (symbol, slicer->addressed.reached) {
        if (symbol->space == SPACE_SHARED)
            continue;
        char *name = RESERVE(&slice->imports, 1) ? strdup(slicer->printer.spellings[symbol->index]) : NULL;
        if (!name)
            return false;
        slice->imports.items[slice->imports.count++] = (struct ptx_import){symbol, name};
    }
    return true;
}

bool cushim_ptx_slice(const struct ptx_module *module, struct symbol *const *roots, size_t count,
                      struct ptx_slice *slice, struct ptx_error *error)
{
    struct slicer slicer = {0};
    struct printer *printer = &slicer.printer;
    printer->taken.memory = printer->files.numbers.memory = printer->strings.numbers.memory = &printer->memory;
    *slice = (struct ptx_slice){0};
    bool is_made = choose(&slicer, module, roots, count) && list_imports(&slicer, slice)
                       ? write_text(&slicer, slice, error)
                       : cushim_ptx_fail_for_memory(error);
    if (!is_made)
        cushim_ptx_free_slice(slice);
    end_walk(&slicer.called);
    end_walk(&slicer.addressed);
    end_walk(&slicer.all);
    CLEAR(&printer->files.texts);
    CLEAR(&printer->strings.texts);
    free(printer->spellings);
    cushim_ptx_free_arena(&printer->memory);
    return is_made;
}

void cushim_ptx_free_slice(struct ptx_slice *slice)
{
    FOR_EACH (import, slice->imports)
        free(import.name);
    CLEAR(&slice->imports);
    free(slice->text);
    *slice = (struct ptx_slice){0};
}
