/* pairing.c: compares pointers as a buffer and an offset, without knowing which words are pointers.
 *
 * Only words that differ are looked at, and two are taken for the same pointer only if each lies at the same offset in
 * paired buffers. So data is hardly ever mistaken for a pointer. */
#include "runtime/trace/verify/pairing.h"

#include "runtime/trace/format/names.h"

#include <stdlib.h>
#include <string.h>

struct candidates {
    void *each[NEAR_RANGES];
    size_t count;
};

void cushim_trace_unpair(struct pairing *pairing, struct recorded_buffer *buffer)
{
    if (pairing->trial)
        APPEND(&pairing->before_trial, (struct pair){buffer, buffer->partner});
    if (buffer->partner)
        buffer->partner->state = NULL;
    buffer->partner = NULL;
}

static void pair(struct pairing *pairing, struct recorded_buffer *recorded, struct live_buffer *own)
{
    cushim_trace_unpair(pairing, recorded);
    if (own->state)
        cushim_trace_unpair(pairing, own->state);
    recorded->partner = own;
    own->state = recorded;
}

void cushim_trace_begin_trial(struct pairing *pairing)
{
    pairing->trial = ++pairing->trial_count;
}

void cushim_trace_end_trial(struct pairing *pairing, bool keep)
{
    pairing->trial = 0;
    for (size_t i = keep ? 0 : pairing->before_trial.count; i-- > 0;) {
        struct pair before = pairing->before_trial.items[i];
        if (before.own)
            pair(pairing, before.recorded, before.own);
        else
            cushim_trace_unpair(pairing, before.recorded);
    }
    pairing->before_trial.count = 0;
}

static bool is_open_to_pairing(struct pairing *pairing, const struct recorded_buffer *buffer)
{
    return !buffer || !buffer->partner || (pairing->trial && buffer->paired_in_trial != pairing->trial);
}

static bool try_to_pair(struct pairing *pairing, struct recorded_buffer *recorded, struct live_buffer *own)
{
    if (recorded->partner != own) {
        if (recorded->size != own->memory.size || recorded->kind != own->memory.kind ||
            !is_open_to_pairing(pairing, recorded) || !is_open_to_pairing(pairing, own->state))
            return false;
        pair(pairing, recorded, own);
    }
    recorded->paired_in_trial = pairing->trial;
    return true;
}

static bool has_name(const struct live_buffer *variable, const char *name, bool exactly)
{
    char *own = trace_allocated(cushim_trace_plain_name(variable->memory.name));
    bool matches = exactly ? strcmp(own, name) == 0 : cushim_trace_names_match(own, name);
    free(own);
    return matches;
}

static bool pair_by_name(struct pairing *pairing, const struct trace_tap *tap, struct recorded_buffer *recorded,
                         bool exactly)
{
    FOR_EACH (own, pairing->program->variables) {
        if (!own->state && own->memory.tap == tap && own->memory.size == recorded->size &&
            has_name(own, recorded->name, exactly))
            return try_to_pair(pairing, recorded, own);
    }
    return false;
}

static bool find_partner(struct pairing *pairing, const struct trace_tap *tap, struct recorded_buffer *recorded)
{
    if (recorded->partner)
        return true;
    if (recorded->name)
        return pair_by_name(pairing, tap, recorded, true) || pair_by_name(pairing, tap, recorded, false);
    /* Where both runs got the same address, no word has differed. */
    struct live_buffer *own = trace_range_at(&pairing->program->buffers, recorded->range.start);
    return own && own->range.start == recorded->range.start && try_to_pair(pairing, recorded, own);
}

static uint64_t moved(const struct recorded_buffer *recorded, const struct live_buffer *own, uint64_t pointer)
{
    return pointer - recorded->range.start + own->range.start;
}

/* Next to a variable lie literals and tables that we do not follow, so only a pointer into it is surely meant for it.
 */
static void drop_nearby_variables(struct candidates *candidates, uint64_t word, bool are_own)
{
    size_t kept = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        const struct cushim_range *range = candidates->each[i];
        uint64_t kind =
            are_own ? ((const struct live_buffer *)range)->memory.kind : ((const struct recorded_buffer *)range)->kind;
        if (kind != TRACE_VARIABLE || word - range->start < trace_range_size(range))
            candidates->each[kept++] = candidates->each[i];
    }
    candidates->count = kept;
}

static bool any_is_paired(const struct candidates *own)
{
    for (size_t i = 0; i < own->count; i++)
        if (((const struct live_buffer *)own->each[i])->state)
            return true;
    return false;
}

/* A pointer between two neighbours may be meant for either, so it pairs both; unless it is the very start of one. */
static bool pair_candidates(struct pairing *pairing, const struct candidates *recorded, uint64_t word,
                            const struct candidates *own, uint64_t own_word)
{
    bool paired = false;
    for (size_t r = 0; r < recorded->count; r++) {
        struct recorded_buffer *buffer = recorded->each[r];
        for (size_t o = 0; o < own->count; o++)
            paired |= moved(buffer, own->each[o], word) == own_word && try_to_pair(pairing, buffer, own->each[o]);
        if (paired && word == buffer->range.start)
            break;
    }
    return paired;
}

/* A GPU's handles are small numbers, so where both are, they may as well be data. */
static bool translate_handle(struct pairing *pairing, uint64_t own_word, uint64_t *word)
{
    const uint64_t lowest_address = 65536;
    struct live_buffer *own = trace_object_in(&pairing->program->buffers, own_word);
    if (!own)
        return false;
    pairing->met_unrecorded_surface |= own->memory.kind == TRACE_SURFACE && pairing->mirror->revision == 0;
    struct recorded_buffer *recorded = trace_object_in(&pairing->mirror->shown, *word);
    if (!recorded || (own_word < lowest_address && *word < lowest_address))
        return false;
    try_to_pair(pairing, recorded, own);
    if (recorded->partner)
        *word = trace_object_handle(recorded->partner->range.start);
    return true;
}

static uint64_t translate_word(struct pairing *pairing, uint64_t own_word, uint64_t word)
{
    if (pairing->program->has_objects && translate_handle(pairing, own_word, &word))
        return word;
    struct candidates recorded, own;
    recorded.count = cushim_trace_ranges_near(&pairing->mirror->shown, word, recorded.each);
    own.count = cushim_trace_ranges_near(&pairing->program->buffers, own_word, own.each);
    if (pair_candidates(pairing, &recorded, word, &own, own_word))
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
    bool is_pointer = cushim_trace_is_mapped(&pairing->program->mappings.bounds, own_word) ||
                      cushim_trace_is_mapped(&pairing->mirror->mappings, word);
    return is_pointer ? own_word : word;
}

bool cushim_trace_translate(struct pairing *pairing, const unsigned char *own, unsigned char *recorded, size_t size)
{
    if (memcmp(own, recorded, size) == 0)
        return false;
    for (size_t at = 0; at + sizeof(uint64_t) <= size; at += sizeof(uint64_t)) {
        uint64_t own_word, word;
        memcpy(&own_word, own + at, sizeof own_word);
        memcpy(&word, recorded + at, sizeof word);
        if (own_word != word && !(own_word >> 56 && word >> 56)) {
            word = translate_word(pairing, own_word, word);
            memcpy(recorded + at, &word, sizeof word);
        }
    }
    return memcmp(own, recorded, size) != 0;
}

static struct chunk load(struct pairing *pairing, struct recorded_buffer *buffer, uint64_t offset, size_t most)
{
    struct chunk loaded = {buffer, offset, trace_piece(buffer->size, offset, most), pairing->own_window,
                           pairing->expected_window};
    if (cushim_trace_fetch(pairing->program, buffer->partner, offset, loaded.own, loaded.size))
        cushim_trace_mirror_read(pairing->mirror, buffer, offset, loaded.expected, loaded.size);
    else
        loaded.size = 0;
    return loaded;
}

struct chunk cushim_trace_load_chunk(struct pairing *pairing, struct recorded_buffer *buffer, uint64_t offset)
{
    struct chunk chunk = load(pairing, buffer, offset, TRACE_CHUNK_BYTES);
    cushim_trace_translate(pairing, chunk.own, chunk.expected, chunk.size);
    return chunk;
}

void cushim_trace_visit_differences(struct pairing *pairing, const struct trace_tap *tap,
                                    struct recorded_buffer *buffer, chunk_visitor *visit, void *context)
{
    if (!find_partner(pairing, tap, buffer))
        return;
    buffer->paired_in_trial = pairing->trial;
    for (uint64_t offset = 0; offset < buffer->size; offset += TRACE_WINDOW_BYTES) {
        struct chunk window = load(pairing, buffer, offset, TRACE_WINDOW_BYTES);
        for (size_t at = 0; at < window.size; at += TRACE_CHUNK_BYTES) {
            struct chunk chunk = {buffer, offset + at, trace_piece(window.size, at, TRACE_CHUNK_BYTES), window.own + at,
                                  window.expected + at};
            if (cushim_trace_translate(pairing, chunk.own, chunk.expected, chunk.size))
                visit(context, &chunk);
        }
    }
}

void cushim_trace_adopt(void *pairing, struct chunk *chunk)
{
    cushim_trace_store(((struct pairing *)pairing)->program, chunk->buffer->partner, chunk->offset, chunk->expected,
                       chunk->size);
}
