/* parser.c: what is read from a module, and what is refused. ptxas agrees on each, but for our limits. */
#include "emu/ptx/vocabulary.h"
#include "tests/ptx/checks.h"

static const struct {
    const char *text, *log;
} invalid[] = {
    {".version 8.7 .target sm_120", "sm_120 does not run on sm_90"},
    {".version 8.0 .target sm_80a", "sm_80a does not run"},
    {".version 7.0 .target sm_90", "needs a later .version"},
    {".version 8.0 .target sm_80 .address_size 32", "64 bits"},
    {".version 8.0 .entry k() {}", "expected '.target'"},
    {HEAD "\n/* two\nlines */ .entry k() {\n frobnicate; }", "a, line 4: PTX has no instruction frobnicate"},
    {HEAD ".entry k() { ad.u32; }", "no instruction ad.u32"},
    {HEAD ".entry k() { mov.u32 %r1, 0; }", "%r1 is not declared"},
    {HEAD ".entry k() { .reg .b32 %r<2>; mov.u32 %r2, 0; }", "%r2 is not declared"},
    {HEAD ".entry k() { { .reg .b32 x; } mov.u32 x, 0; }", "x is not declared"},
    {HEAD ".entry k() { .reg .b32 x; mov.u32 x, %envreg32; }", "%envreg32 is not declared"},
    {HEAD ".entry k() { .reg .b32 x<3>, x1; }", "x1 is declared twice"},
    {HEAD ".entry k(.param .u32 x) { .reg .b32 x; }", "x is declared twice"},
    {HEAD ".entry k() { .reg .b32 x; @x ret; }", "x is not a predicate"},
    {HEAD ".entry k() {\n bra inner;\n { inner: } }", "line 2: the label inner is not defined"},
    {HEAD ".entry k() { x: x: }", "x is declared twice"},
    {HEAD ".entry k() { ret;", "before the end of the text"},
    {HEAD ".entry k() {}\n.entry k() {}", "line 2: k is declared already, in line 1"},
    {HEAD ".entry k() { call f; } .func f() {}", "f is not declared"},
    {HEAD ".func f(.param .u32 x) {} .entry k() { call f; }", "f takes 1 arguments, not 0"},
    {HEAD ".entry k() { .reg .b64 f; call f; }", "a register and a prototype"},
    {HEAD ".entry k() { call k; }", "call takes a function"},
    {HEAD ".func f(.param .u32 x); .func f() {}", "f is declared already"},
    {HEAD ".func f(); .func g(); .alias f, g;", "has no body here"},
    {HEAD ".entry k .maxntid 1 .reqntid 1 {}", "both"},
    {HEAD ".entry k(.param .b8 x[4353]) {}", "more than 4352 bytes"},
    {HEAD ".entry k() { .shared .b8 x[49153]; st.shared.u8 [x], 0; }", "static shared memory"},
    {HEAD ".const .b8 x;\n.const .align 8 .b8 y[65535];", "line 2: with y, constant memory takes more than 65536"},
    {HEAD ".entry k() { .reg .b32 x;\n add.s33 x, x, x; }", "line 2: add takes no .s33"},
    {HEAD ".entry k() { .reg .b32 x; add x, x, x; }", "add lacks a type"},
    {HEAD ".entry k() { .reg .b32 x; add.s32 x, x; }", "add.s32 has too few operands"},
    {HEAD ".entry k() { .reg .b32 x; not.b32 x, x, x; }", "not.b32 has too many operands"},
    {HEAD ".entry k() { .reg .b32 x; .reg .b64 y; add.s32 x, y, x; }", "operand 2 does not suit add.s32"},
    {HEAD ".global .u32 x; .global .u32 x;", "x is declared already"},
    {HEAD ".global .u32 x[2] = {1, 2, 3};", "more initial values than elements"},
    {HEAD ".global .u32 x[];", "the size of x is not known"},
    {HEAD ".global .f32 x = 1;", "does not suit"},
    {HEAD ".global .u64 x = y; .global .u32 y;", "y is not declared"},
    {HEAD ".global .u8 x = 0xF0(1);", "one whole byte"},
    {HEAD ".global .align 3 .u8 x;", "power of two"},
    {HEAD ".shared .u32 x = 1;", "no initial value"},
    {HEAD ".local .u32 x;", "only belong to a function"},
    {HEAD ".global .u64 x = 18446744073709551616;", "more than 64 bits"},
    {HEAD ".global .u64 x[1 << 40][1 << 40];", "too large"},
    {HEAD ".global .u64 x<4000000000>;", "numbered names"},
    {HEAD ".file 1 \"open", "a string does not end"},
};

static void test_refusals(void)
{
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        check_refused(TEXTS(invalid[i].text), PTX_INVALID, invalid[i].log);
    check_refused(TEXTS(".version 9.3 .target sm_80"), PTX_UNSUPPORTED_VERSION, "'9.3'");
    check_refused(TEXTS(".version 10.0 .target sm_80"), PTX_UNSUPPORTED_VERSION, "'10.0'");
    check_refused(TEXTS("int main() {}"), PTX_INVALID_IMAGE, "not PTX");
    check_refused(TEXTS(""), PTX_INVALID_IMAGE, "not PTX");
    /* What cushim lacks is for the translator to refuse. */
    check_refused(TEXTS(".version 9.2 .target sm_90a .entry k { wgmma.fence.sync.aligned; }"), PTX_OK, "");
}

/* A word that is out of order would not be found. */
static void test_vocabulary(void)
{
#define OPCODE(name, ...) name ".x",
#define FAMILY(name) name ".x",
#define SPECIAL(name) name,
    static const char *const words[] = {
#include "emu/ptx/opcodes.def"
#include "emu/ptx/special_registers.def"
    };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        assert(*words[i] == '%' ? cushim_ptx_is_special_register(words[i]) : !!cushim_ptx_find_opcode(words[i]));
}

static void check_too_deep(const char *start, const char *repeated)
{
    enum { TIMES = 100000 };
    char *text = malloc(strlen(start) + TIMES * strlen(repeated) + 1), *end = stpcpy(text, start);
    for (unsigned i = 0; i < TIMES; i++)
        end = stpcpy(end, repeated);
    check_refused(TEXTS(text), PTX_INVALID, "more than");
    free(text);
}

static void test_depths(void)
{
    check_too_deep(HEAD ".entry k() ", "{");
    check_too_deep(HEAD ".entry k() { mov.u32 ", "{");
    check_too_deep(HEAD ".entry k() { mov.u32 ", "[0,");
    check_too_deep(HEAD ".global .u32 x = ", "(");
    check_too_deep(HEAD ".global .u32 x = ", "-");
    check_too_deep(HEAD ".global .u32 x = ", "0?0:");
    check_too_deep(HEAD ".global .u32 x", "[1]");
}

static relocation_list check_value(const struct ptx_module *module, const char *name, const void *wanted, size_t size)
{
    const struct symbol *variable = cushim_ptx_find(module, name);
    char bytes[64] = {0};
    relocation_list relocations = {0};
    assert(variable->size == size && cushim_ptx_initial_value(variable, bytes, &relocations, &(struct ptx_error){0}));
    assert(memcmp(bytes, wanted, size) == 0);
    return relocations;
}

static void test_variables(const struct ptx_module *module)
{
    check_value(module, "grid", (int32_t[6]){1, -3, 5, 6}, 24);
    check_value(module, "reals", (float[]){1, 2, 7.5F}, 12);
    check_value(module, "pair", (uint16_t[]){1, 0x102}, 4);
    check_value(module, "hidden", &(uint32_t){9}, 4);
    check_value(module, "counts1", &(uint32_t){0}, 4);
    assert(cushim_ptx_find(module, "pair")->is_managed && !cushim_ptx_find(module, "dynamic")->is_defined);

    relocation_list table = check_value(module, "table", (uint64_t[3]){0}, 24);
    assert(table.count == 3 && table.items[0].target == cushim_ptx_find(module, "twice") && !table.items[2].is_generic);
    assert(table.items[1].offset == 8 && table.items[1].size == 8 && table.items[1].addend == 8);
    relocation_list packed = check_value(module, "packed", "\x12\0", 3);
    assert(packed.count == 2 && packed.items[0].is_generic && packed.items[0].addend == 4);
    assert(packed.items[1].offset == 2 && packed.items[1].size == 1 && packed.items[1].shift == 16);
    CLEAR(&table);
    CLEAR(&packed);
}

static void test_kernel(const struct ptx_module *module)
{
    const struct symbol *kernel = cushim_ptx_find(module, "work"), *twice = cushim_ptx_find(module, "twice");
    const struct ptx_function *function = kernel->function;
    assert(module->kernels.count == 1 && cushim_ptx_find(module, "also_twice") == twice);
    assert(function->parameters.items[1]->offset == 8 && function->parameters.items[2]->offset == 16);
    assert(function->parameter_bytes == 36 && function->local_bytes == 24);
    assert(memcmp(function->directives.maxntid, (unsigned[]){64, 2, 1}, sizeof(unsigned[3])) == 0);

    struct ptx_needs needs;
    assert(cushim_ptx_find_needs(module, kernel, &needs, &(struct ptx_error){0}));
    assert(needs.calls_indirectly && needs.functions.count == 2 && needs.shared_bytes == 28);
    assert(needs.address_taken.count == 1 && needs.address_taken.items[0] == twice);
    /* Five that it names, and last the one that a table leads to. */
    assert(needs.variables.count == 6 && needs.variables.items[5] == cushim_ptx_find(module, "reals"));
    cushim_ptx_free_needs(&needs);
}

static void test_asm(void)
{
    struct ptx_program program;
    assert(cushim_ptx_parse_asm("} .reg .b32 t<2>; { add.u32 t1, %0, 1; bra away;", &program, &(struct ptx_error){0}));
    assert(program.outermost->symbols.count == 2 && program.open->parent == program.outermost);
    struct term **operands = program.statements.items[0].operands.items;
    assert(operands[0]->symbol == program.outermost->symbols.items[1] && !operands[1]->symbol);
    cushim_ptx_free_program(&program);
}

void test_parser(const char *sample)
{
    test_refusals();
    test_vocabulary();
    test_depths();
    test_asm();
    struct ptx_module module = loaded(TEXTS(sample));
    test_variables(&module);
    test_kernel(&module);
    cushim_ptx_free_module(&module);
}
