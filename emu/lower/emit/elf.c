/* elf.c: append each unit's object to the file's, as ld -r would.
 *
 * ld cannot do it, because a unit refers to symbols that are local to the file, and under other names; and its lines
 * are stand-ins. The file's sections keep their numbers, so its groups need no change.
 *
 *     file     .text  [main]            local counter, undefined thread.k
 *     unit     .text  [thread.k]        global thread.k, undefined cushim.import.0
 *     result   .text  [main][thread.k]  local counter, local thread.k */
#include "emu/lower/emit/elf.h"

#include "emu/lower/emit/line_table.h"

#include <assert.h>
#include <elf.h>
#include <search.h>
#include <string.h>

struct symbol {
    const char *name;
    Elf64_Sym entry;
    uint32_t section; /* 0 if the entry's own number is a special one */
    uint32_t index;   /* in the end */
};

typedef LIST(struct symbol *) symbol_list;

struct section {
    Elf64_Shdr header;
    byte_list bytes;
    symbol_list targets;   /* of a section of relocations: the symbol of each */
    uint32_t relocations;  /* the section that has this one's, or 0 */
    struct symbol *symbol; /* its own; of a group, its signature */
};

struct output {
    LIST(struct section *) sections;
    LIST(uint32_t) open_sections; /* those that units may add to */
    symbol_list symbols;
    void *globals, *locals; /* trees of symbols, by name; the locals are the file's */
    uint32_t names, symbol_table, section_numbers;
};

/* Where a section of an input has gone. */
struct place {
    uint32_t section;
    uint64_t offset;
};

struct input {
    const char *bytes;
    const struct part *part; /* null for the file */
    const Elf64_Shdr *headers;
    size_t section_count;
    const char *names; /* LLVM has one table for sections and symbols */
    uint64_t first_name;
    const Elf64_Sym *entries;
    size_t symbol_count;
    const uint32_t *section_numbers; /* of the symbols, where there are too many sections for their entries */
    struct place *places;
    struct symbol **symbols;
};

static uint64_t append_bytes(byte_list *list, const void *bytes, size_t size, uint64_t alignment)
{
    size_t start = round_up(list->count, larger(alignment, 1));
    if (!RESERVE(list, start - list->count + size + 1))
        cushim_out_of_memory();
    memset(list->items + list->count, 0, start - list->count);
    if (size)
        memcpy(list->items + start, bytes, size);
    list->count = start + size;
    return start;
}

static bool holds_relocations(const Elf64_Shdr *header)
{
    return header->sh_type == SHT_RELA || header->sh_type == SHT_REL;
}

static struct input open_input(const char *bytes, const struct part *part)
{
    const Elf64_Ehdr *top = (const Elf64_Ehdr *)bytes;
    assert(top->e_ident[EI_CLASS] == ELFCLASS64 && top->e_ident[EI_DATA] == ELFDATA2LSB);
    struct input input = {.bytes = bytes, .part = part, .headers = (const Elf64_Shdr *)(bytes + top->e_shoff)};
    input.section_count = top->e_shnum ? top->e_shnum : input.headers[0].sh_size;
    input.names = bytes + input.headers[top->e_shstrndx].sh_offset;
    for (const Elf64_Shdr *header = input.headers; header < input.headers + input.section_count; header++)
        if (header->sh_type == SHT_SYMTAB) {
            assert(header->sh_link == top->e_shstrndx);
            input.entries = (const Elf64_Sym *)(bytes + header->sh_offset);
            input.symbol_count = header->sh_size / sizeof(Elf64_Sym);
        } else if (header->sh_type == SHT_SYMTAB_SHNDX) {
            input.section_numbers = (const uint32_t *)(bytes + header->sh_offset);
        }
    input.places = allocate(input.section_count, sizeof *input.places);
    input.symbols = allocate(input.symbol_count, sizeof(struct symbol *));
    return input;
}

/* Sections */

static uint32_t add_section(struct output *output, Elf64_Shdr header, uint64_t first_name)
{
    struct section *section = allocate(1, sizeof *section);
    section->header = header;
    section->header.sh_name += first_name;
    section->header.sh_size = 0;
    APPEND(&output->sections, section);
    uint32_t number = (uint32_t)output->sections.count - 1;
    if (number && !holds_relocations(&header) && header.sh_type != SHT_GROUP &&
        !(header.sh_flags & (SHF_GROUP | SHF_LINK_ORDER)))
        APPEND(&output->open_sections, number);
    return number;
}

static uint32_t section_like(struct output *output, const struct input *input, const Elf64_Shdr *header)
{
    assert(!header->sh_link && !(header->sh_flags & SHF_GROUP));
    const char *names = output->sections.items[output->names]->bytes.items;
    FOR_EACH (number, output->open_sections) {
        const Elf64_Shdr *other = &output->sections.items[number]->header;
        if (other->sh_type == header->sh_type && other->sh_flags == header->sh_flags &&
            other->sh_entsize == header->sh_entsize &&
            strcmp(names + other->sh_name, input->names + header->sh_name) == 0)
            return number;
    }
    return add_section(output, *header, input->first_name);
}

static struct place add_contents(struct output *output, uint32_t number, const struct input *input,
                                 const Elf64_Shdr *header)
{
    struct section *section = output->sections.items[number];
    uint64_t offset = round_up(section->header.sh_size, larger(header->sh_addralign, 1));
    if (header->sh_type != SHT_NOBITS)
        append_bytes(&section->bytes, input->bytes + header->sh_offset, header->sh_size, header->sh_addralign);
    section->header.sh_size = offset + header->sh_size;
    if (header->sh_addralign > section->header.sh_addralign)
        section->header.sh_addralign = header->sh_addralign;
    if (input->part && header->sh_size && strcmp(input->names + header->sh_name, ".debug_line") == 0)
        fill_in_line_table(&input->part->lines, (unsigned char *)section->bytes.items + offset, header->sh_size);
    return (struct place){number, offset};
}

/* Relocations and symbols are written anew. */
static bool is_copied(const Elf64_Shdr *header)
{
    return header->sh_type != SHT_NULL && header->sh_type != SHT_SYMTAB && header->sh_type != SHT_SYMTAB_SHNDX &&
           !holds_relocations(header);
}

static void take_files_sections(struct output *output, struct input *input)
{
    for (uint32_t i = 0; i < input->section_count; i++)
        add_section(output, input->headers[i], 0);
    for (uint32_t i = 0; i < input->section_count; i++) {
        const Elf64_Shdr *header = &input->headers[i];
        if (is_copied(header))
            input->places[i] = add_contents(output, i, input, header);
        else if (holds_relocations(header))
            output->sections.items[header->sh_info]->relocations = i;
        else if (header->sh_type == SHT_SYMTAB)
            output->symbol_table = i, output->names = header->sh_link;
        else if (header->sh_type == SHT_SYMTAB_SHNDX)
            output->section_numbers = i;
    }
}

static void take_units_sections(struct output *output, struct input *input)
{
    const Elf64_Shdr *names = &input->headers[((const Elf64_Ehdr *)input->bytes)->e_shstrndx];
    input->first_name = add_contents(output, output->names, input, names).offset;
    for (const Elf64_Shdr *header = input->headers; header < input->headers + input->section_count; header++)
        if (is_copied(header) && header != names)
            input->places[header - input->headers] =
                add_contents(output, section_like(output, input, header), input, header);
}

/* Symbols */

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct symbol *)left)->name, ((const struct symbol *)right)->name);
}

static struct symbol *find_symbol(void *const *tree, const char *name)
{
    struct symbol **found = tfind(&(struct symbol){.name = name}, tree, by_name);
    return found ? *found : NULL;
}

static bool is_local(const struct symbol *symbol)
{
    return ELF64_ST_BIND(symbol->entry.st_info) == STB_LOCAL;
}

static struct symbol *add_symbol(struct output *output, const struct input *input, struct symbol symbol)
{
    struct symbol *added = allocate(1, sizeof *added);
    *added = symbol;
    APPEND(&output->symbols, added);
    if (!is_local(added) || !input->part)
        tsearch(added, is_local(added) ? &output->locals : &output->globals, by_name);
    return added;
}

static struct symbol read_symbol(const struct input *input, size_t index)
{
    Elf64_Sym entry = input->entries[index];
    const char *name = input->names + entry.st_name;
    uint32_t section = entry.st_shndx == SHN_XINDEX     ? input->section_numbers[index]
                       : entry.st_shndx < SHN_LORESERVE ? entry.st_shndx
                                                        : 0;
    entry.st_name += entry.st_name ? input->first_name : 0;
    if (ELF64_ST_TYPE(entry.st_info) != STT_SECTION)
        entry.st_value += input->places[section].offset;
    return (struct symbol){.name = name, .entry = entry, .section = input->places[section].section};
}

/* Null for that of the stand-in lines. */
static struct symbol *take_symbol(struct output *output, const struct input *input, struct symbol symbol)
{
    if (ELF64_ST_TYPE(symbol.entry.st_info) == STT_SECTION) {
        struct section *section = output->sections.items[symbol.section];
        return section->symbol ? section->symbol : (section->symbol = add_symbol(output, input, symbol));
    }
    if (!input->part || is_local(&symbol))
        return add_symbol(output, input, symbol);
    if (strcmp(symbol.name, STAND_IN_SYMBOL) == 0)
        return NULL;
    if (starts_with(symbol.name, IMPORT_PREFIX)) {
        const char *name = input->part->import_symbols.items[strtoul(symbol.name + strlen(IMPORT_PREFIX), NULL, 10)];
        struct symbol *import = find_symbol(&output->locals, name) ? find_symbol(&output->locals, name)
                                                                   : find_symbol(&output->globals, name);
        assert(import);
        return import;
    }
    struct symbol *known = find_symbol(&output->globals, symbol.name);
    if (symbol.section) {
        assert(!known || !known->section);
        symbol.entry.st_info = ELF64_ST_INFO(STB_LOCAL, ELF64_ST_TYPE(symbol.entry.st_info));
        if (known)
            *known = symbol;
    }
    return known ? known : add_symbol(output, input, symbol);
}

/* Relocations */

static struct section *relocations_of(struct output *output, uint32_t target, const struct input *input,
                                      Elf64_Shdr header)
{
    struct section *section = output->sections.items[target];
    header.sh_link = output->symbol_table;
    header.sh_info = target;
    if (!section->relocations)
        section->relocations = add_section(output, header, input->first_name);
    return output->sections.items[section->relocations];
}

static void take_relocations(struct output *output, const struct input *input, const Elf64_Shdr *header)
{
    struct place place = input->places[header->sh_info];
    struct section *target = output->sections.items[place.section];
    struct section *list = relocations_of(output, place.section, input, *header);
    for (uint64_t at = 0; at < header->sh_size; at += header->sh_entsize) {
        Elf64_Rela relocation = {0};
        memcpy(&relocation, input->bytes + header->sh_offset + at, header->sh_entsize);
        size_t index = ELF64_R_SYM(relocation.r_info);
        relocation.r_offset += place.offset;
        if (!input->symbols[index]) {
            assert(input->part && !(target->header.sh_flags & SHF_EXECINSTR));
            uint32_t line = true_line(&input->part->lines, (size_t)relocation.r_addend);
            memcpy(target->bytes.items + relocation.r_offset, &line, sizeof line);
            continue;
        }
        if (input->part && ELF64_ST_TYPE(input->entries[index].st_info) == STT_SECTION)
            relocation.r_addend += (int64_t)input->places[input->entries[index].st_shndx].offset;
        append_bytes(&list->bytes, &relocation, header->sh_entsize, 1);
        APPEND(&list->targets, input->symbols[index]);
    }
}

static void take_object(struct output *output, const char *bytes, const struct part *part)
{
    struct input input = open_input(bytes, part);
    if (part)
        take_units_sections(output, &input);
    else
        take_files_sections(output, &input);
    for (size_t i = 0; i < input.symbol_count; i++)
        input.symbols[i] = part && !i ? output->symbols.items[0] : take_symbol(output, &input, read_symbol(&input, i));
    for (size_t i = 0; i < input.section_count; i++)
        if (holds_relocations(&input.headers[i]))
            take_relocations(output, &input, &input.headers[i]);
        else if (input.headers[i].sh_type == SHT_GROUP)
            output->sections.items[i]->symbol = input.symbols[input.headers[i].sh_info];
    free(input.places);
    free(input.symbols);
}

/* Writing */

/* ELF wants the local symbols first. */
static void write_symbols(struct output *output)
{
    if (output->sections.count >= SHN_LORESERVE && !output->section_numbers)
        output->section_numbers = add_section(output,
                                              (Elf64_Shdr){.sh_type = SHT_SYMTAB_SHNDX,
                                                           .sh_link = output->symbol_table,
                                                           .sh_addralign = sizeof(uint32_t),
                                                           .sh_entsize = sizeof(uint32_t)},
                                              0);
    struct section *table = output->sections.items[output->symbol_table];
    uint32_t count = 0;
    for (int locals = 1; locals >= 0; locals--) {
        table->header.sh_info = count;
        FOR_EACH (symbol, output->symbols) {
            if (is_local(symbol) != locals)
                continue;
            symbol->index = count++;
            uint32_t large = symbol->section >= SHN_LORESERVE ? symbol->section : 0;
            if (symbol->section)
                symbol->entry.st_shndx = large ? SHN_XINDEX : symbol->section;
            append_bytes(&table->bytes, &symbol->entry, sizeof symbol->entry, 1);
            if (output->section_numbers)
                append_bytes(&output->sections.items[output->section_numbers]->bytes, &large, sizeof large, 1);
        }
    }
}

static void write_section(byte_list *object, struct section *section)
{
    FOR_EACH (target, section->targets) {
        Elf64_Rel *relocation = (Elf64_Rel *)(section->bytes.items + target_index * section->header.sh_entsize);
        relocation->r_info = ELF64_R_INFO(target->index, ELF64_R_TYPE(relocation->r_info));
    }
    if (section->header.sh_type == SHT_GROUP)
        section->header.sh_info = section->symbol->index;
    if (section->header.sh_type != SHT_NOBITS)
        section->header.sh_size = section->bytes.count;
    section->header.sh_offset =
        append_bytes(object, section->bytes.items, section->bytes.count, section->header.sh_addralign);
    CLEAR(&section->bytes);
}

byte_list join_objects(const char *files_object, const struct unit *file)
{
    struct output output = {0};
    take_object(&output, files_object, NULL);
    FOR_EACH (part, file->parts)
        take_object(&output, part->object, part);
    write_symbols(&output);

    byte_list object = {0};
    append_bytes(&object, files_object, sizeof(Elf64_Ehdr), 1);
    FOR_EACH (section, output.sections)
        if (section_index)
            write_section(&object, section);
    bool are_many = output.sections.count >= SHN_LORESERVE;
    output.sections.items[0]->header.sh_size = are_many ? output.sections.count : 0;
    uint64_t headers = append_bytes(&object, NULL, 0, _Alignof(Elf64_Shdr));
    FOR_EACH (section, output.sections)
        append_bytes(&object, &section->header, sizeof section->header, 1);
    Elf64_Ehdr *top = (Elf64_Ehdr *)object.items;
    top->e_shoff = headers;
    top->e_shnum = are_many ? 0 : output.sections.count;
    return object;
}
