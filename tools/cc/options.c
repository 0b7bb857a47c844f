/* options.c: read the command line into a request, by the table in options.def.
 *
 * As with nvcc, a value follows its option after a space or =, or directly if the name is one letter. Either name may
 * have one dash or two. */
#include "config.h"

#include "tools/cc/request.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTION_FILE_DEPTH = 16 };

/* One use of an option. */
struct use {
    struct request *request;
    const struct option *option;
    const char *value;
};

struct option {
    const char *long_name, *short_name, *value;
    void (*apply)(const struct use *use);
    size_t field; /* an offset into the request */
    const char *text;
    enum goal goal;
    bool is_passed_to_nvcc;
};

static void parse_arguments(struct request *request, const char *const *arguments);

/* Actions that many options share */

#define FIELD(type, use) ((type *)((char *)(use)->request + (use)->option->field))
#define ON_FIELD(action, name) .apply = (action), .field = offsetof(struct request, name)

#define SET(name) ON_FIELD(set_flag, name)
#define BOOLEAN(name) ON_FIELD(set_boolean, name)
#define CHOOSE(name) ON_FIELD(set_choice, name) /* stores the choice's position */
#define STORE(name) ON_FIELD(store_text, name)
#define WORD(name) ON_FIELD(append_whole, name)
#define WORDS(name, prefix) ON_FIELD(append_list, name), .text = (prefix)
#define PATHS(name) ON_FIELD(append_paths, name)
#define OPTIONS(name) ON_FIELD(append_options, name) /* spaces divide these too */
#define HOST(option) .apply = add_host_option, .text = (option)
#define IMPLIES(options) .apply = imply_text, .text = (options)
#define GOAL(which) .apply = set_goal, .goal = (which)
#define LIST_ARCHITECTURES(prefix) .apply = show_architectures, .text = (prefix)
#define CALL(function) .apply = (function)
#define PASSED(...) __VA_ARGS__, .is_passed_to_nvcc = true

static unsigned position_of_choice(const struct use *use)
{
    struct words choices = split(use->option->value, "|");
    for (unsigned i = 0; i < choices.count; i++)
        if (equal(choices.items[i], use->value))
            return i;
    fail("--%s takes %s, not '%s'%s", use->option->long_name, use->option->value, use->value,
         suggestion(use->value, &choices));
}

static void set_flag(const struct use *use)
{
    *FIELD(bool, use) = true;
}

static void set_boolean(const struct use *use)
{
    *FIELD(bool, use) = equal(use->value, "true");
}

static void set_choice(const struct use *use)
{
    *FIELD(unsigned, use) = position_of_choice(use);
}

static void store_text(const struct use *use)
{
    *FIELD(const char *, use) = use->value;
}

static void append_whole(const struct use *use)
{
    add(FIELD(struct words, use), use->value);
}

static void append_list(const struct use *use)
{
    struct words items = split(use->value, ",");
    FOR_EACH (item, items)
        add(FIELD(struct words, use), format("%s%s", use->option->text, item));
}

/* A path that exists is taken as it is, commas and quotes included. */
static struct words split_paths(const char *value)
{
    if (!is_folder(value) && !is_file(value))
        return split(value, ",");
    return words_of(value);
}

static void append_paths(const struct use *use)
{
    struct words paths = split_paths(use->value);
    add_all(FIELD(struct words, use), &paths);
}

static void append_options(const struct use *use)
{
    struct words options = split(use->value, ", \t\n");
    add_all(FIELD(struct words, use), &options);
}

static void add_host_option(const struct use *use)
{
    add(&use->request->host_options, use->option->text);
}

static void set_goal(const struct use *use)
{
    /* With -M -c, nothing is compiled. */
    if (use->option->goal < use->request->goal)
        return;
    use->request->goal = use->option->goal;
    use->request->goal_option = format("-%s", use->option->short_name);
}

static void show_architectures(const struct use *use)
{
    list_architectures(use->option->text);
    exit(EXIT_SUCCESS);
}

static void require_nvcc(const struct use *use)
{
    use->request->nvcc_only_option = format("-%s", use->option->short_name);
}

static void imply(const struct use *use, const char *options)
{
    parse_arguments(use->request, split(options, " ").items);
}

static void imply_text(const struct use *use)
{
    imply(use, use->option->text);
}

/* Actions of single options */

static void print_own_dependencies(const struct use *use)
{
    imply(use, "-M");
    use->request->skip_system_dependencies = true;
}

static void write_own_dependencies(const struct use *use)
{
    use->request->write_dependencies = use->request->skip_system_dependencies = true;
}

static bool has_option(const struct request *request, const char *option)
{
    return has_word(&request->options, option);
}

/* It only changes defaults, so an option that came before it holds. */
static void use_fast_math(const struct use *use)
{
    struct request *request = use->request;
    request->fast_math = true;
    request->flush |= !has_option(request, "--ftz=false");
    request->precise_division &= has_option(request, "--prec-div=true");
    request->precise_roots &= has_option(request, "--prec-sqrt=true");
}

static void set_optimization(const struct use *use)
{
    if (!*use->value || use->value[strspn(use->value, "0123456789")])
        fail("-O takes a number, so -O%s is for the host compiler: write -Xcompiler -O%s", use->value, use->value);
    use->request->optimization = use->value;
}

static void set_architecture(const struct use *use)
{
    if (fnmatch("@(@(sm|compute|lto)_+([0-9])?([af])|gfx+([0-9a-z:+-])|native|all|all-major)", use->value,
                FNM_EXTMATCH) != 0)
        fail("-arch takes sm_NN, compute_NN, native, all or all-major, not '%s'", use->value);
    use->request->architecture = use->value;
}

static void require_64_bits(const struct use *use)
{
    if (!equal(use->value, "64"))
        fail("-m%s: cushim makes 64-bit code only", use->value);
}

/* A comma starts another macro unless it is escaped, or within quotes or parentheses. */
static void define_macros(const struct use *use)
{
    struct text macro = {0};
    int depth = 0;
    bool quoted = false;
    for (const char *c = use->value;; c++) {
        if (!*c || (*c == ',' && !depth && !quoted && (isalpha((unsigned char)c[1]) || c[1] == '_'))) {
            add(&use->request->macros, format("-D%s", string_of(&macro)));
            if (!*c)
                return;
            macro = (struct text){0};
            continue;
        }
        c += c[0] == '\\' && c[1] == ',';
        quoted ^= *c == '"';
        depth += quoted ? 0 : (*c == '(') - (*c == ')');
        append_bytes(&macro, c, 1);
    }
}

static void read_option_files(const struct use *use)
{
    static int depth;
    if (++depth > MAX_OPTION_FILE_DEPTH)
        fail("option files nest more than %d deep at %s", MAX_OPTION_FILE_DEPTH, use->value);
    struct words paths = split_paths(use->value);
    FOR_EACH (path, paths)
        parse_arguments(use->request, split(read_file(path).bytes, " \t\r\n").items);
    depth--;
}

static void show_help(const struct use *use)
{
    (void)use;
    print_help();
    exit(EXIT_SUCCESS);
}

static void show_version(const struct use *use)
{
    (void)use;
    print_version();
    exit(EXIT_SUCCESS);
}

/* Parsing */

static const struct option options[] = {
#define OPTION(long_name, short_name, value, action, help) {long_name, short_name, value, action},
#include "tools/cc/options.def"
};

static bool is_named(const char *name, const char *text, size_t length)
{
    return name && strlen(name) == length && strncmp(name, text, length) == 0;
}

/* `value` is set if the argument holds that too. */
static const struct option *find_option(const char *argument, const char **value)
{
    const char *name = argument + (argument[1] == '-' ? 2 : 1);
    size_t length = strcspn(name, "=");
    for (const struct option *option = options; option < options + COUNT_OF(options); option++)
        if (is_named(option->long_name, name, length) || is_named(option->short_name, name, length)) {
            *value = name[length] ? name + length + 1 : NULL;
            return option;
        }
    /* -export-dynamic, -march and -traditional are the host compiler's, not -e, -m and -t with a value. */
    if (!*name || argument[1] == '-' || (strchr("emt", *name) && !isdigit((unsigned char)name[1])))
        return NULL;
    for (const struct option *option = options; option < options + COUNT_OF(options); option++)
        if (option->value && is_named(option->short_name, name, 1)) {
            *value = name + 1;
            return option;
        }
    return NULL;
}

static void refuse_unknown(const char *argument)
{
    struct words names = {0};
    for (const struct option *option = options; option < options + COUNT_OF(options); option++) {
        add(&names, format("--%s", option->long_name));
        if (option->short_name && option->short_name[1])
            add(&names, format("-%s", option->short_name));
    }
    const char *advice = suggestion(format("%.*s", (int)strcspn(argument, "="), argument), &names);
    if (argument[1] && strchr("fmWp", argument[1]))
        fail("unknown option '%s' (for the host compiler, write -Xcompiler %s)%s", argument, argument, advice);
    fail("unknown option '%s'%s", argument, *advice ? advice : "; see --help");
}

/* Whether unknown options are errors is known only at the end. */
static const char *first_unknown;

static void take_unknown(struct request *request, const char *argument)
{
    if (!first_unknown)
        first_unknown = argument;
    /* Linker options keep their place among the inputs, since some apply to what follows them. */
    if (starts_with(argument, "-Wl,")) {
        add(&request->inputs, argument);
    } else {
        add(&request->host_options, argument);
        add(&request->options, argument);
    }
}

static void apply(const struct use *use)
{
    const struct option *option = use->option;
    if (use->value && strchr(option->value, '|'))
        position_of_choice(use);
    add(&use->request->options,
        format("--%s%s%s", option->long_name, use->value ? "=" : "", use->value ? use->value : ""));
    if (option->is_passed_to_nvcc)
        add(&use->request->nvcc_options, format("-%s", option->short_name), use->value);
    if (option->apply)
        option->apply(use);
}

static void parse_arguments(struct request *request, const char *const *arguments)
{
    for (const char *argument; arguments && (argument = *arguments++);) {
        struct use use = {.request = request};
        if (argument[0] == '@' && is_file(argument + 1)) {
            read_option_files(&(struct use){.request = request, .value = argument + 1});
        } else if (argument[0] != '-') {
            add(&request->inputs, argument);
        } else if (!(use.option = find_option(argument, &use.value))) {
            take_unknown(request, argument);
        } else {
            if (use.value && !use.option->value)
                fail("'%s': this option takes no value", argument);
            if (!use.value && use.option->value && !(use.value = *arguments++))
                fail("%s needs a value: %s", argument, use.option->value);
            apply(&use);
        }
    }
}

static void parse_variable(struct request *request, const char *name)
{
    const char *value = getenv(name);
    if (!value)
        return;
    size_t before = request->options.count;
    parse_arguments(request, split(value, " \t\n").items);
    add(&request->environment, name, value);
    add_array(&request->environment, request->options.items + before);
}

/* nvcc gives the host compiler its own -D and -U after those of -Xcompiler, wherever they stood. */
static void put_host_macros_first(struct request *request)
{
    struct words macros = {0}, others = {0};
    for (size_t i = 0; i < request->host_options.count; i++) {
        const char *option = request->host_options.items[i];
        if ((equal(option, "-D") || equal(option, "-U")) && i + 1 < request->host_options.count)
            option = format("%s%s", option, request->host_options.items[++i]);
        add(starts_with(option, "-D") || starts_with(option, "-U") ? &macros : &others, option);
    }
    add_all(&macros, &request->macros);
    request->macros = macros;
    request->host_options = others;
}

/* What depends on several options, or on the last use of one. */
static void resolve_interactions(struct request *request)
{
    if (request->engine == ENGINE_UNCHOSEN) {
        imply(&(struct use){.request = request}, "--engine=" CUSHIM_DEFAULT_ENGINE);
        /* Some bugs show only if a warp's lanes run apart. */
        if (request->check && request->engine == ENGINE_SIMD)
            request->engine = ENGINE_FIBER;
    }
    /* Builds written for nvcc ask the host's compiler for it, which never sees a CUDA source with clang. */
    if (request->backend == BACKEND_EMU && request->engine != ENGINE_PORTABLE && request->frontend != FRONTEND_NVCC)
        request->coverage |= has_word(&request->host_options, "--coverage");
    if (request->backend == BACKEND_EMU)
        put_host_macros_first(request);
    if (equal(request->default_stream, "per-thread"))
        add(&request->macros, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    if (request->device_debug && request->optimize_device) {
        request->device_debug = false;
        add(&request->nvcc_options, "-lineinfo");
    }
    request->frontend = choose_frontend(request);
}

struct request parse_request(const char *const *arguments)
{
    struct request request = {.language = LANGUAGE_UNKNOWN,
                              .engine = ENGINE_UNCHOSEN,
                              .frontend = FRONTEND_NONE,
                              .cudart = "static",
                              .default_stream = "legacy",
                              .fast_compile = "0",
                              .host_compiler = getenv("NVCC_CCBIN"),
                              .fuse = true,
                              .precise_division = true,
                              .precise_roots = true};
    imply(&(struct use){.request = &request}, "--backend=" CUSHIM_DEFAULT_BACKEND);
    add(&request.environment, request.host_compiler);
    parse_variable(&request, "NVCC_PREPEND_FLAGS");
    parse_arguments(&request, arguments);
    parse_variable(&request, "NVCC_APPEND_FLAGS");
    /* NVIDIA's nvcc would add them a second time. */
    unsetenv("NVCC_PREPEND_FLAGS");
    unsetenv("NVCC_APPEND_FLAGS");
    resolve_interactions(&request);
    if (first_unknown && !request.forward_unknown)
        refuse_unknown(first_unknown);
    return request;
}
