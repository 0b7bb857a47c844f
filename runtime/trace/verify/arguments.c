/* arguments.c: treats each argument as a small chunk of input. */
#include "runtime/trace/verify/arguments.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct argument {
    size_t index, size, recorded_size; /* the sizes are equal, but for a closure */
    const unsigned char *own, *recorded;
    struct declared_parameter declared;
};

/* Start with a zeroed argument. */
static bool next_argument(const struct examination *examination, struct argument *argument)
{
    const struct trace_call *own = &examination->launch->call;
    if (argument->own) {
        argument->index++;
        argument->own += argument->size;
        argument->recorded += argument->recorded_size;
    } else {
        argument->own = own->arguments.data;
        argument->recorded = examination->recorded->launch.call.arguments.data;
    }
    if (argument->index == own->argument_sizes.count)
        return false;
    argument->size = own->argument_sizes.values[argument->index];
    argument->recorded_size = examination->recorded->launch.call.argument_sizes.values[argument->index];
    argument->declared = examination->parameters[argument->index];
    return true;
}

static enum argument_class class_of(const struct argument *argument)
{
    if (argument->declared.form == PARAMETER_UNDECLARED)
        return argument->size == 4 || argument->size == 8 ? ARGUMENT_SCALARS : ARGUMENT_STRUCTS;
    return argument->declared.form == PARAMETER_POINTER || argument->declared.type ? ARGUMENT_SCALARS
                                                                                   : ARGUMENT_STRUCTS;
}

static struct span *target_of(const struct span_map *buffers, const unsigned char *pointer)
{
    void *near[SPAN_CANDIDATES];
    return cushim_trace_spans_near(buffers, cushim_trace_load(ELEMENT_POINTER, pointer), near) ? near[0] : NULL;
}

/* Moves *at to the next word that points into a buffer. */
static bool find_pointer(const struct span_map *buffers, const unsigned char *bytes, size_t size, size_t *at)
{
    while (*at + sizeof(uint64_t) <= size &&
           !cushim_trace_span_at(buffers, cushim_trace_load(ELEMENT_POINTER, bytes + *at)))
        *at += sizeof(uint64_t);
    return *at + sizeof(uint64_t) <= size;
}

/* nvcc lays out some closures in its own way. Then only their pointers are followed, in order. */
static void pair_captured_pointers(const struct argument *argument)
{
    for (size_t own = 0, recorded = 0;
         find_pointer(&cushim_trace_session.buffers, argument->own, argument->size, &own) &&
         find_pointer(&cushim_trace_mirror.buffers, argument->recorded, argument->recorded_size, &recorded);
         own += sizeof(uint64_t), recorded += sizeof(uint64_t)) {
        unsigned char word[sizeof(uint64_t)];
        memcpy(word, argument->recorded + recorded, sizeof word);
        cushim_trace_translate(argument->own + own, word, sizeof word);
    }
}

/* Free the chunk's `own`. */
static bool differs(const struct argument *argument, struct chunk *chunk)
{
    unsigned char *both = cushim_trace_zeroed(2, argument->size + 1);
    *chunk = (struct chunk){.size = argument->size, .own = both, .expected = both + argument->size};
    if (argument->size != argument->recorded_size) {
        pair_captured_pointers(argument);
        return false;
    }
    memcpy(chunk->own, argument->own, argument->size);
    memcpy(chunk->expected, argument->recorded, argument->size);
    return cushim_trace_translate(chunk->own, chunk->expected, chunk->size);
}

bool cushim_trace_arguments_differ(const struct examination *examination, enum argument_class class)
{
    bool any = false;
    for (struct argument argument = {0}; next_argument(examination, &argument);) {
        struct chunk chunk;
        any |= differs(&argument, &chunk) && class_of(&argument) == class;
        free(chunk.own);
    }
    return any;
}

static void describe_pointer(char *text, size_t size, const unsigned char *pointer, bool is_own)
{
    struct span *target = target_of(is_own ? &cushim_trace_session.buffers : &cushim_trace_mirror.buffers, pointer);
    uint64_t address = cushim_trace_load(ELEMENT_POINTER, pointer);
    if (!target) {
        snprintf(text, size, "%s", address ? "no buffer" : "null");
        return;
    }
    const struct recorded_buffer *recorded = is_own ? ((struct own_buffer *)target)->state : (void *)target;
    char name[32] = "another buffer";
    if (recorded)
        snprintf(name, sizeof name, "buffer %" PRIu64, recorded->number);
    snprintf(text, size, "byte %" PRId64 " of %s (%" PRIu64 " bytes)", (int64_t)(address - target->address), name,
             target->size);
}

static bool is_pointer(const struct argument *argument)
{
    if (argument->declared.form != PARAMETER_UNDECLARED || argument->size != sizeof(uint64_t))
        return argument->declared.form == PARAMETER_POINTER;
    return target_of(&cushim_trace_mirror.buffers, argument->recorded) ||
           target_of(&cushim_trace_session.buffers, argument->own);
}

static void report_pointer(struct examination *examination, const struct argument *argument)
{
    char recorded[96], own[96], remark[256];
    describe_pointer(recorded, sizeof recorded, argument->recorded, false);
    describe_pointer(own, sizeof own, argument->own, true);
    snprintf(remark, sizeof remark, "the recorded pointer is to %s; here it is to %s", recorded, own);
    struct finding finding = {.cause = CAUSE_INPUT, .fails = true, .argument = argument->index + 1, .remark = remark};
    cushim_trace_find(examination, finding, NULL);
}

static void overlook_padding(const struct twin_watch *watch, size_t index, struct chunk *chunk)
{
    for (uint32_t i = 0; i < watch->padding_count; i++) {
        size_t offset = watch->paddings[i].offset, bytes = watch->paddings[i].bytes;
        if (watch->paddings[i].parameter == index && offset + bytes <= chunk->size)
            memcpy(chunk->own + offset, chunk->expected + offset, bytes);
    }
}

static bool report_value(struct examination *examination, const struct argument *argument, struct chunk *chunk)
{
    bool is_struct = class_of(argument) == ARGUMENT_STRUCTS;
    if (is_struct && examination->watch)
        overlook_padding(examination->watch, argument->index, chunk);
    struct evidence evidence = {.rule = examination->rule, .declared = argument->declared.type, .is_input = true};
    struct verdict verdict = {0};
    cushim_trace_judge(chunk, &evidence, &verdict);
    if (!verdict.failing.count)
        return false;
    struct finding finding = {
        .cause = CAUSE_INPUT,
        .fails = true,
        .argument = argument->index + 1,
        .tally = &verdict.failing,
        .remark = is_struct && !examination->watch ? "these bytes may be only padding"
                                                   : "the host passed another value, so the outputs are not judged",
    };
    cushim_trace_find(examination, finding, NULL);
    return true;
}

bool cushim_trace_report_arguments(struct examination *examination, enum argument_class class)
{
    bool any = false;
    for (struct argument argument = {0}; next_argument(examination, &argument);) {
        struct chunk chunk;
        if (differs(&argument, &chunk) && class_of(&argument) == class) {
            if (is_pointer(&argument))
                report_pointer(examination, &argument);
            any |= is_pointer(&argument) || report_value(examination, &argument, &chunk);
        }
        free(chunk.own);
    }
    return any;
}

void cushim_trace_report_stray_pointers(struct examination *examination)
{
    struct finding finding = {
        .cause = CAUSE_UNCOMPARED,
        .fails = true,
        .remark = "the kernel may store through this pointer, which leads to no buffer that can be traced",
    };
    for (struct argument argument = {0}; !examination->outputs_are_moot && next_argument(examination, &argument);) {
        finding.argument = argument.index + 1;
        if (argument.declared.form == PARAMETER_POINTER && !argument.declared.is_const &&
            argument.size == sizeof(uint64_t) && cushim_trace_load(ELEMENT_POINTER, argument.own) &&
            !target_of(&cushim_trace_session.buffers, argument.own))
            cushim_trace_find(examination, finding, NULL);
    }
}

static void describe_subject(struct examination *examination, const struct argument *argument,
                             const struct span *target, uint64_t pointer)
{
    bool is_inside = pointer - target->address < target->size;
    for (size_t i = 0; i < examination->subject_count; i++) {
        struct subject *subject = &examination->subjects[i];
        if (&subject->buffer->span != target)
            continue;
        enum element_type declared =
            argument->declared.form == PARAMETER_POINTER ? argument->declared.type : ELEMENT_UNKNOWN;
        if (subject->argument) {
            if (is_inside && declared && declared != subject->declared) /* it holds several types */
                subject->declared = ELEMENT_UNKNOWN;
            continue;
        }
        subject->argument = argument->index + 1;
        subject->declared = declared;
        if (argument->index < TRACE_TYPED_ARGUMENTS)
            subject->forced = examination->rule->argument_types[argument->index];
    }
}

static void describe_targets(struct examination *examination, const struct argument *argument, uint64_t pointer)
{
    void *near[SPAN_CANDIDATES];
    size_t count = cushim_trace_spans_near(&cushim_trace_mirror.buffers, pointer, near);
    for (size_t i = 0; i < count; i++) {
        describe_subject(examination, argument, near[i], pointer);
        if (((const struct span *)near[i])->address == pointer)
            break;
    }
}

void cushim_trace_describe_subjects(struct examination *examination)
{
    for (struct argument argument = {0}; next_argument(examination, &argument);)
        for (size_t at = 0; at + sizeof(uint64_t) <= argument.recorded_size; at += sizeof(uint64_t))
            describe_targets(examination, &argument, cushim_trace_load(ELEMENT_POINTER, argument.recorded + at));
}
