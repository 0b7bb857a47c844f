/* verify_options.c: the options of verify and crosscheck, which commands.def describes. */
#include "tools/cushim/tracing.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_WAIT_SECONDS = 10, LONGEST_WAIT_SECONDS = 1000000 };

static struct trace_rule *current_rule(struct verify_options *options)
{
    return &options->rules.each[options->rules.count - 1];
}

static uint64_t parse_count(const char *option, const char *text)
{
    char *end;
    errno = 0;
    uint64_t count = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno)
        fail("%s takes a whole number, not '%s'", option, text);
    return count;
}

static double parse_amount(const char *option, const char *text)
{
    char *end;
    double amount = strtod(text, &end);
    if (end == text || *end || !isfinite(amount) || amount < 0)
        fail("%s takes a number that is not negative, not '%s'", option, text);
    return amount;
}

double parse_wait(const char *text)
{
    double seconds = parse_amount("--wait", text);
    if (seconds > LONGEST_WAIT_SECONDS)
        fail("--wait takes at most %d seconds", LONGEST_WAIT_SECONDS);
    return seconds;
}

/* A kernel's first tolerance option drops the tolerance that it inherited. */
static struct tolerance *own_tolerance(struct verify_options *options)
{
    static const struct trace_rule *owner;
    struct trace_rule *rule = current_rule(options);
    if (owner != rule)
        rule->tolerance = (struct tolerance){.is_set = true};
    owner = rule;
    return &rule->tolerance;
}

static void set_type(struct trace_rule *rule, const char *text)
{
    const char *colon = strchr(text, ':'), *name = colon ? colon + 1 : text;
    enum element_type type = cushim_trace_type_named(name);
    if (!type)
        fail("--type: '%s' is none of f16, bf16, f32, f64, i8 to i64, u8 to u64, byte and pointer", name);
    if (!colon) {
        rule->type = type;
        return;
    }
    uint64_t argument = parse_count("--type N:TYPE", format("%.*s", (int)(colon - text), text));
    if (argument < 1 || argument > TRACE_TYPED_ARGUMENTS)
        fail("--type: arguments count from 1 to %d", TRACE_TYPED_ARGUMENTS);
    rule->argument_types[argument - 1] = type;
}

static void begin_kernel_rule(struct trace_rules *rules, const char *kernel)
{
    if (rules->count == TRACE_MAX_RULES)
        fail("--kernel can be given at most %d times", TRACE_MAX_RULES - 1);
    if (!*kernel || strlen(kernel) >= TRACE_RULE_NAME_BYTES)
        fail("--kernel takes a kernel's name, such as scale or scale<float>");
    struct trace_rule *rule = &rules->each[rules->count++];
    *rule = rules->each[0];
    snprintf(rule->kernel, sizeof rule->kernel, "%s", kernel);
}

struct verify_options *new_verify_options(void)
{
    struct verify_options *options = allocate(sizeof *options);
    options->rules.count = 1;
    options->wait_seconds = DEFAULT_WAIT_SECONDS;
    return options;
}

const char *take_option(const char *name, const char ***words)
{
    const char *word = **words;
    if (starts_with(word, name) && word[strlen(name)] == '=') {
        ++*words;
        return word + strlen(name) + 1;
    }
    if (!equal(word, name))
        return NULL;
    const char *value = (*words)[1];
    if (!value)
        fail("%s needs a value", name);
    *words += 2;
    return value;
}

bool take_verify_option(struct verify_options *options, const char ***words)
{
    const char *value = NULL;
    if (equal(**words, "--json")) {
        options->json = true;
        ++*words;
    } else if (equal(**words, "--any-order")) {
        current_rule(options)->any_order = true;
        ++*words;
    } else if ((value = take_option("--ulp", words))) {
        own_tolerance(options)->ulp = parse_count("--ulp", value);
    } else if ((value = take_option("--abs", words))) {
        own_tolerance(options)->absolute = parse_amount("--abs", value);
    } else if ((value = take_option("--rel", words))) {
        own_tolerance(options)->relative = parse_amount("--rel", value);
    } else if ((value = take_option("--type", words))) {
        set_type(current_rule(options), value);
    } else if ((value = take_option("--width", words))) {
        current_rule(options)->width = parse_count("--width", value);
    } else if ((value = take_option("--kernel", words))) {
        begin_kernel_rule(&options->rules, value);
    } else if ((value = take_option("--pictures", words))) {
        options->pictures = value;
    } else if ((value = take_option("--wait", words))) {
        options->wait_seconds = parse_wait(value);
    } else {
        return false;
    }
    return true;
}
