/* arguments.c: treats each argument as a small chunk of input. */
#include "runtime/trace/verify/compare.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct argument {
    size_t index, size, recorded_size; /* the sizes are equal, but for a closure */
    const unsigned char *own, *recorded;
    struct declared_parameter declared;
};

static const struct cushim_ranges *own_buffers(const struct comparison *comparison)
{
    return &comparison->pairing->program->buffers;
}

static const struct cushim_ranges *recorded_buffers(const struct comparison *comparison)
{
    return &comparison->pairing->mirror->shown;
}

/* Start with a zeroed argument. */
static bool next_argument(const struct comparison *comparison, struct argument *argument)
{
    const struct trace_call *own = &comparison->launch->call;
    if (argument->own) {
        argument->index++;
        argument->own += argument->size;
        argument->recorded += argument->recorded_size;
    } else {
        argument->own = own->arguments.data;
        argument->recorded = comparison->recorded->launch.call.arguments.data;
    }
    if (argument->index == own->argument_sizes.count)
        return false;
    argument->size = own->argument_sizes.items[argument->index];
    argument->recorded_size = comparison->recorded->launch.call.argument_sizes.items[argument->index];
    argument->declared = comparison->parameters[argument->index];
    return true;
}

static enum argument_class class_of(const struct argument *argument)
{
    if (argument->declared.form == PARAMETER_UNDECLARED)
        return argument->size == 4 || argument->size == 8 ? ARGUMENT_SCALARS : ARGUMENT_STRUCTS;
    return argument->declared.form == PARAMETER_POINTER || argument->declared.type ? ARGUMENT_SCALARS
                                                                                   : ARGUMENT_STRUCTS;
}

static struct cushim_range *target_of(const struct cushim_ranges *buffers, const unsigned char *pointer)
{
    void *near[NEAR_RANGES];
    return cushim_trace_ranges_near(buffers, cushim_trace_load(ELEMENT_POINTER, pointer), near) ? near[0] : NULL;
}

/* Moves *at to the next word that points into a buffer. */
static bool find_pointer(const struct cushim_ranges *buffers, const unsigned char *bytes, size_t size, size_t *at)
{
    while (*at + sizeof(uint64_t) <= size && !trace_range_at(buffers, cushim_trace_load(ELEMENT_POINTER, bytes + *at)))
        *at += sizeof(uint64_t);
    return *at + sizeof(uint64_t) <= size;
}

/* nvcc lays out some closures in its own way. Then only their pointers are followed, in order. */
static void pair_captured_pointers(const struct comparison *comparison, const struct argument *argument)
{
    for (size_t own = 0, recorded = 0;
         find_pointer(own_buffers(comparison), argument->own, argument->size, &own) &&
         find_pointer(recorded_buffers(comparison), argument->recorded, argument->recorded_size, &recorded);
         own += sizeof(uint64_t), recorded += sizeof(uint64_t)) {
        unsigned char word[sizeof(uint64_t)];
        memcpy(word, argument->recorded + recorded, sizeof word);
        cushim_trace_translate(comparison->pairing, argument->own + own, word, sizeof word);
    }
}

/* Free the chunk's `own`. */
static bool differs(const struct comparison *comparison, const struct argument *argument, struct chunk *chunk)
{
    unsigned char *both = trace_zeroed(2, argument->size + 1);
    *chunk = (struct chunk){.size = argument->size, .own = both, .expected = both + argument->size};
    if (argument->size != argument->recorded_size) {
        pair_captured_pointers(comparison, argument);
        return false;
    }
    memcpy(chunk->own, argument->own, argument->size);
    memcpy(chunk->expected, argument->recorded, argument->size);
    return cushim_trace_translate(comparison->pairing, chunk->own, chunk->expected, chunk->size);
}

bool cushim_trace_arguments_differ(const struct comparison *comparison, enum argument_class class)
{
    bool any = false;
    for (struct argument argument = {0}; next_argument(comparison, &argument);) {
        struct chunk chunk;
        any |= differs(comparison, &argument, &chunk) && class_of(&argument) == class;
        free(chunk.own);
    }
    return any;
}

static void describe_pointer(const struct comparison *comparison, char *text, size_t size, const unsigned char *pointer,
                             bool is_own)
{
    struct cushim_range *target = target_of(is_own ? own_buffers(comparison) : recorded_buffers(comparison), pointer);
    uint64_t address = cushim_trace_load(ELEMENT_POINTER, pointer);
    if (!target) {
        snprintf(text, size, "%s", address ? "no buffer" : "null");
        return;
    }
    const struct recorded_buffer *recorded = is_own ? ((struct live_buffer *)target)->state : (void *)target;
    char name[32] = "another buffer";
    if (recorded)
        snprintf(name, sizeof name, "buffer %" PRIu64, recorded->number);
    snprintf(text, size, "byte %" PRId64 " of %s (%" PRIu64 " bytes)", (int64_t)(address - target->start), name,
             trace_range_size(target));
}

static bool is_pointer(const struct comparison *comparison, const struct argument *argument)
{
    if (argument->declared.form != PARAMETER_UNDECLARED || argument->size != sizeof(uint64_t))
        return argument->declared.form == PARAMETER_POINTER;
    return target_of(recorded_buffers(comparison), argument->recorded) ||
           target_of(own_buffers(comparison), argument->own);
}

static void report_pointer(struct comparison *comparison, const struct argument *argument)
{
    char recorded[96], own[96], remark[256];
    describe_pointer(comparison, recorded, sizeof recorded, argument->recorded, false);
    describe_pointer(comparison, own, sizeof own, argument->own, true);
    snprintf(remark, sizeof remark, "the recorded pointer is to %s; here it is to %s", recorded, own);
    struct finding finding = {.cause = CAUSE_INPUT, .fails = true, .argument = argument->index + 1, .remark = remark};
    cushim_trace_add_finding(comparison, finding, NULL);
}

static void overlook_padding(const struct twin_watch *watch, size_t index, struct chunk *chunk)
{
    for (uint32_t i = 0; i < watch->padding_count; i++) {
        size_t offset = watch->paddings[i].offset, bytes = watch->paddings[i].bytes;
        if (watch->paddings[i].parameter == index && offset + bytes <= chunk->size)
            memcpy(chunk->own + offset, chunk->expected + offset, bytes);
    }
}

static bool report_value(struct comparison *comparison, const struct argument *argument, struct chunk *chunk)
{
    bool is_struct = class_of(argument) == ARGUMENT_STRUCTS;
    if (is_struct && comparison->watch)
        overlook_padding(comparison->watch, argument->index, chunk);
    struct evidence evidence = {.rule = comparison->rule, .declared = argument->declared.type, .is_input = true};
    struct verdict verdict = {0};
    cushim_trace_classify(chunk, &evidence, &verdict);
    if (!verdict.failing.count)
        return false;
    struct finding finding = {
        .cause = CAUSE_INPUT,
        .fails = true,
        .argument = argument->index + 1,
        .mismatches = &verdict.failing,
        .remark = is_struct && !comparison->watch ? "these bytes may be only padding"
                                                  : "the host passed another value, so the outputs are not judged",
    };
    cushim_trace_add_finding(comparison, finding, NULL);
    return true;
}

bool cushim_trace_report_arguments(struct comparison *comparison, enum argument_class class)
{
    bool any = false;
    for (struct argument argument = {0}; next_argument(comparison, &argument);) {
        struct chunk chunk;
        if (differs(comparison, &argument, &chunk) && class_of(&argument) == class) {
            if (is_pointer(comparison, &argument))
                report_pointer(comparison, &argument);
            any |= is_pointer(comparison, &argument) || report_value(comparison, &argument, &chunk);
        }
        free(chunk.own);
    }
    return any;
}

void cushim_trace_report_stray_pointers(struct comparison *comparison)
{
    struct finding finding = {
        .cause = CAUSE_UNCOMPARED,
        .fails = true,
        .remark = "the kernel may store through this pointer, which leads to no buffer that can be traced",
    };
    for (struct argument argument = {0}; !comparison->skips_outputs && next_argument(comparison, &argument);) {
        finding.argument = argument.index + 1;
        if (argument.declared.form == PARAMETER_POINTER && !argument.declared.is_const &&
            argument.size == sizeof(uint64_t) && cushim_trace_load(ELEMENT_POINTER, argument.own) &&
            !target_of(own_buffers(comparison), argument.own))
            cushim_trace_add_finding(comparison, finding, NULL);
    }
}

static void describe_operand(struct comparison *comparison, const struct argument *argument,
                             const struct cushim_range *target, uint64_t pointer)
{
    bool is_inside = pointer - target->start < trace_range_size(target);
    for (size_t i = 0; i < comparison->operand_count; i++) {
        struct operand *operand = &comparison->operands[i];
        if (&operand->buffer->range != target)
            continue;
        enum element_type declared =
            argument->declared.form == PARAMETER_POINTER ? argument->declared.type : ELEMENT_UNKNOWN;
        if (operand->argument) {
            if (is_inside && declared && declared != operand->declared) /* it holds several types */
                operand->declared = ELEMENT_UNKNOWN;
            continue;
        }
        operand->argument = argument->index + 1;
        operand->declared = declared;
        if (argument->index < TRACE_TYPED_ARGUMENTS)
            operand->forced = comparison->rule->argument_types[argument->index];
    }
}

static void describe_targets(struct comparison *comparison, const struct argument *argument, uint64_t pointer)
{
    void *near[NEAR_RANGES];
    size_t count = cushim_trace_ranges_near(recorded_buffers(comparison), pointer, near);
    for (size_t i = 0; i < count; i++) {
        describe_operand(comparison, argument, near[i], pointer);
        if (((const struct cushim_range *)near[i])->start == pointer)
            break;
    }
}

void cushim_trace_describe_operands(struct comparison *comparison)
{
    for (struct argument argument = {0}; next_argument(comparison, &argument);)
        for (size_t at = 0; at + sizeof(uint64_t) <= argument.recorded_size; at += sizeof(uint64_t))
            describe_targets(comparison, &argument, cushim_trace_load(ELEMENT_POINTER, argument.recorded + at));
}
