/* pairing.c: compares pointers as a buffer and an offset, without knowing which words are pointers.
 *
 * Only words that differ are looked at, and two are taken for the same pointer only if each lies at the same offset in
 * paired buffers. So data is hardly ever mistaken for a pointer. */
#include "runtime/trace/verify/pairing.h"

#include "runtime/trace/format/names.h"
#include "runtime/trace/mappings.h"

#include <stdlib.h>
#include <string.h>

struct pairing {
    struct recorded_buffer *recorded;
    struct own_buffer *own;
};

struct candidates {
    void *each[SPAN_CANDIDATES];
    size_t count;
};

bool cushim_trace_met_unrecorded_surface;

static uint64_t trial_count, trial; /* trial is 0 outside one */
static struct pairing *before_trial;
static size_t before_trial_count;

void cushim_trace_unpair(struct recorded_buffer *buffer)
{
    if (trial)
        TRACE_APPEND(before_trial, before_trial_count, (struct pairing){buffer, buffer->partner});
    if (buffer->partner)
        buffer->partner->state = NULL;
    buffer->partner = NULL;
}

static void pair(struct recorded_buffer *recorded, struct own_buffer *own)
{
    cushim_trace_unpair(recorded);
    if (own->state)
        cushim_trace_unpair(own->state);
    recorded->partner = own;
    own->state = recorded;
}

void cushim_trace_begin_trial(void)
{
    trial = ++trial_count;
}

void cushim_trace_end_trial(bool keep)
{
    trial = 0;
    for (size_t i = keep ? 0 : before_trial_count; i-- > 0;) {
        if (before_trial[i].own)
            pair(before_trial[i].recorded, before_trial[i].own);
        else
            cushim_trace_unpair(before_trial[i].recorded);
    }
    before_trial_count = 0;
}

static bool is_open_to_pairing(const struct recorded_buffer *buffer)
{
    return !buffer || !buffer->partner || (trial && buffer->paired_in_trial != trial);
}

static bool try_to_pair(struct recorded_buffer *recorded, struct own_buffer *own)
{
    if (recorded->partner != own) {
        if (recorded->span.size != own->span.size || recorded->kind != own->memory.kind ||
            !is_open_to_pairing(recorded) || !is_open_to_pairing(own->state))
            return false;
        pair(recorded, own);
    }
    recorded->paired_in_trial = trial;
    return true;
}

static bool has_name(const struct own_buffer *variable, const char *name, bool exactly)
{
    char *own = cushim_trace_allocated_or_fail(cushim_trace_plain_name(variable->memory.name));
    bool matches = exactly ? strcmp(own, name) == 0 : cushim_trace_names_match(own, name);
    free(own);
    return matches;
}

static bool pair_by_name(const struct trace_tap *tap, struct recorded_buffer *recorded, bool exactly)
{
    const struct trace_session *session = &cushim_trace_session;
    for (size_t i = 0; i < session->variable_count; i++) {
        struct own_buffer *own = session->variables[i];
        if (!own->state && own->memory.tap == tap && own->span.size == recorded->span.size &&
            has_name(own, recorded->name, exactly))
            return try_to_pair(recorded, own);
    }
    return false;
}

static bool find_partner(const struct trace_tap *tap, struct recorded_buffer *recorded)
{
    if (recorded->partner)
        return true;
    if (recorded->name)
        return pair_by_name(tap, recorded, true) || pair_by_name(tap, recorded, false);
    /* Where both runs got the same address, no word has differed. */
    struct own_buffer *own = cushim_trace_span_at(&cushim_trace_session.buffers, recorded->span.address);
    return own && own->span.address == recorded->span.address && try_to_pair(recorded, own);
}

static uint64_t moved(const struct recorded_buffer *recorded, const struct own_buffer *own, uint64_t pointer)
{
    return pointer - recorded->span.address + own->span.address;
}

/* Next to a variable lie literals and tables that we do not follow, so only a pointer into it is surely meant for it.
 */
static void drop_nearby_variables(struct candidates *candidates, uint64_t word, bool are_own)
{
    size_t kept = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        const struct span *span = candidates->each[i];
        uint64_t kind =
            are_own ? ((const struct own_buffer *)span)->memory.kind : ((const struct recorded_buffer *)span)->kind;
        if (kind != TRACE_VARIABLE || word - span->address < span->size)
            candidates->each[kept++] = candidates->each[i];
    }
    candidates->count = kept;
}

static bool any_is_paired(const struct candidates *own)
{
    for (size_t i = 0; i < own->count; i++)
        if (((const struct own_buffer *)own->each[i])->state)
            return true;
    return false;
}

/* A pointer between two neighbours may be meant for either, so it pairs both; unless it is the very start of one. */
static bool pair_candidates(const struct candidates *recorded, uint64_t word, const struct candidates *own,
                            uint64_t own_word)
{
    bool paired = false;
    for (size_t r = 0; r < recorded->count; r++) {
        struct recorded_buffer *buffer = recorded->each[r];
        for (size_t o = 0; o < own->count; o++)
            paired |= moved(buffer, own->each[o], word) == own_word && try_to_pair(buffer, own->each[o]);
        if (paired && word == buffer->span.address)
            break;
    }
    return paired;
}

/* A GPU's handles are small numbers, so where both are, they may as well be data. */
static bool translate_handle(uint64_t own_word, uint64_t *word)
{
    const uint64_t lowest_address = 65536;
    struct own_buffer *own = trace_object_in(&cushim_trace_session.buffers, own_word);
    if (!own)
        return false;
    cushim_trace_met_unrecorded_surface |= own->memory.kind == TRACE_SURFACE && cushim_trace_mirror.revision == 0;
    struct recorded_buffer *recorded = trace_object_in(&cushim_trace_mirror.buffers, *word);
    if (!recorded || (own_word < lowest_address && *word < lowest_address))
        return false;
    try_to_pair(recorded, own);
    if (recorded->partner)
        *word = trace_object_handle(recorded->partner->span.address);
    return true;
}

static uint64_t translate_word(uint64_t own_word, uint64_t word)
{
    if (cushim_trace_session.has_objects && translate_handle(own_word, &word))
        return word;
    struct candidates recorded, own;
    recorded.count = cushim_trace_spans_near(&cushim_trace_mirror.buffers, word, recorded.each);
    own.count = cushim_trace_spans_near(&cushim_trace_session.buffers, own_word, own.each);
    if (pair_candidates(&recorded, word, &own, own_word))
        return own_word;
    drop_nearby_variables(&recorded, word, false);
    drop_nearby_variables(&own, own_word, true);
    for (size_t r = 0; r < recorded.count; r++) {
        const struct recorded_buffer *target = recorded.each[r];
        if (target->partner)
            return moved(target, target->partner, word);
    }
    /* Pointers to what we do not follow pass for equal, if neither is null. */
    if (!word || !own_word || any_is_paired(&own) || (recorded.count && own.count))
        return word;
    bool is_pointer = cushim_trace_is_mapped(&cushim_trace_own_mappings, own_word) ||
                      cushim_trace_is_mapped(&cushim_trace_mirror.mappings, word);
    return is_pointer ? own_word : word;
}

bool cushim_trace_translate(const unsigned char *own, unsigned char *recorded, size_t size)
{
    if (memcmp(own, recorded, size) == 0)
        return false;
    for (size_t at = 0; at + sizeof(uint64_t) <= size; at += sizeof(uint64_t)) {
        uint64_t own_word, word;
        memcpy(&own_word, own + at, sizeof own_word);
        memcpy(&word, recorded + at, sizeof word);
        if (own_word != word && !(own_word >> 56 && word >> 56)) {
            word = translate_word(own_word, word);
            memcpy(recorded + at, &word, sizeof word);
        }
    }
    return memcmp(own, recorded, size) != 0;
}

static struct chunk load(struct recorded_buffer *buffer, uint64_t offset, size_t most)
{
    static unsigned char *windows;
    if (!windows)
        windows = cushim_trace_zeroed(2, TRACE_WINDOW_BYTES);
    struct chunk loaded = {buffer, offset, trace_piece(buffer->span.size, offset, most), windows,
                           windows + TRACE_WINDOW_BYTES};
    if (cushim_trace_fetch(buffer->partner, offset, loaded.own, loaded.size))
        cushim_trace_mirror_read(buffer, offset, loaded.expected, loaded.size);
    else
        loaded.size = 0;
    return loaded;
}

struct chunk cushim_trace_load_chunk(struct recorded_buffer *buffer, uint64_t offset)
{
    struct chunk chunk = load(buffer, offset, TRACE_CHUNK_BYTES);
    cushim_trace_translate(chunk.own, chunk.expected, chunk.size);
    return chunk;
}

void cushim_trace_visit_differences(const struct trace_tap *tap, struct recorded_buffer *buffer, chunk_visitor *visit,
                                    void *context)
{
    if (!find_partner(tap, buffer))
        return;
    buffer->paired_in_trial = trial;
    for (uint64_t offset = 0; offset < buffer->span.size; offset += TRACE_WINDOW_BYTES) {
        struct chunk window = load(buffer, offset, TRACE_WINDOW_BYTES);
        for (size_t at = 0; at < window.size; at += TRACE_CHUNK_BYTES) {
            struct chunk chunk = {buffer, offset + at, trace_piece(window.size, at, TRACE_CHUNK_BYTES), window.own + at,
                                  window.expected + at};
            if (cushim_trace_translate(chunk.own, chunk.expected, chunk.size))
                visit(context, &chunk);
        }
    }
}

void cushim_trace_adopt(void *unused, struct chunk *chunk)
{
    (void)unused;
    cushim_trace_store(chunk->buffer->partner, chunk->offset, chunk->expected, chunk->size);
}
