/* vocabulary.c: looks words up in opcodes.def, special_registers.def and provided.def. */
#include "emu/ptx/vocabulary.h"

#include "emu/support/list.h"

#include <string.h>

static const struct ptx_opcode opcodes[] = {
#define OPCODE(name, operands, words) {name, operands, words},
#define FAMILY(name) {name, NULL, NULL},
#include "emu/ptx/opcodes.def"
#undef OPCODE
#undef FAMILY
};

static const char *const special_registers[] = {
#define SPECIAL(name) name,
#include "emu/ptx/special_registers.def"
#undef SPECIAL
};

static const char *const provided[] = {
#define PROVIDED(name, ...) name,
#include "emu/ptx/provided.def"
#undef PROVIDED
};

/* Each kind of row starts with its name. */
static int compare_first_word(const void *key, const void *row)
{
    const char *word = *(const char *const *)row;
    size_t length = strcspn(key, ".");
    int order = strncmp(key, word, length);
    return order ? order : -(word[length] != '\0');
}

const struct ptx_opcode *cushim_ptx_find_opcode(const char *mnemonic)
{
    return bsearch(mnemonic, opcodes, COUNT_OF(opcodes), sizeof *opcodes, compare_first_word);
}

bool cushim_ptx_is_special_register(const char *name)
{
    return bsearch(name, special_registers, COUNT_OF(special_registers), sizeof *special_registers, compare_first_word);
}

bool cushim_ptx_is_provided(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(provided); i++)
        if (strcmp(provided[i], name) == 0)
            return true;
    return false;
}
