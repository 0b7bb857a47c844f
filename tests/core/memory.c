/* memory.c: tests of the two heaps, and of copies and fills. */
#include "tests/core/harness.h"

#include "emu/core/memory/heap.h"
#include "emu/core/memory/holes.h"
#include "emu/core/memory/kernel_heap.h"
#include "emu/core/memory/protection.h"

static char *allocate(size_t bytes, enum cushim_memory_kind kind, int device)
{
    return cushim_heap_allocate(&(struct cushim_allocation){.bytes = bytes, .kind = kind, .device = device});
}

static bool is_filled(const char *bytes, size_t count, char value)
{
    return bytes[0] == value && memcmp(bytes, bytes + 1, count - 1) == 0;
}

enum { SLOTS = 500 };

struct slot {
    char *address;
    size_t bytes;
};

TEST(heap_gives_disjoint_blocks_and_finds_them)
{
    cushim_protection_enter();
    static struct slot slots[SLOTS];
    for (uint64_t step = 0; step < 5000; step++) {
        size_t index = scramble(step) % SLOTS;
        struct slot *slot = &slots[index];
        struct cushim_allocation found;
        if (slot->address) {
            CHECK(is_filled(slot->address, slot->bytes, (char)index));
            CHECK(cushim_heap_find(slot->address + slot->bytes - 1, &found) && found.address == slot->address);
            CHECK(!cushim_heap_free(slot->address + 1) && cushim_heap_free(slot->address));
            CHECK(!cushim_heap_find(slot->address, &found) && !cushim_heap_free(slot->address));
        }
        slot->bytes = 2 + scramble(~step) % (step % 200 ? 5000 : 3 * MIB);
        slot->address = allocate(slot->bytes, CUSHIM_MEMORY_DEVICE, 0);
        CHECK_EQUAL((uintptr_t)slot->address % CUSHIM_HEAP_ALIGNMENT, 0);
        memset(slot->address, (char)index, slot->bytes);
    }
    size_t visited = 0;
    for (struct cushim_allocation each = {.address = NULL}; cushim_heap_next(each.address, &each);)
        visited++;
    for (size_t i = 0; i < SLOTS; i++)
        visited -= slots[i].address != NULL;
    CHECK_EQUAL(visited, 0);
}

TEST(holes_merge_within_an_owner_and_the_best_fit_is_taken)
{
    enum { UNIT = CUSHIM_HOLE_UNIT };
    static _Alignas(UNIT) char units[8][UNIT];
    struct cushim_holes holes = {0};
    cushim_holes_give(&holes, (struct cushim_span){units[0], UNIT, NULL});
    cushim_holes_give(&holes, (struct cushim_span){units[2], UNIT, NULL});
    CHECK_EQUAL(cushim_holes_give(&holes, (struct cushim_span){units[3], UNIT, &holes}).bytes, UNIT);
    CHECK_EQUAL(cushim_holes_give(&holes, (struct cushim_span){units[1], UNIT, NULL}).bytes, sizeof(char[3][UNIT]));
    CHECK(!cushim_holes_take(&holes, sizeof(char[4][UNIT])).start);
    CHECK(cushim_holes_take(&holes, UNIT).start == units[3]);
    CHECK(cushim_holes_take(&holes, UNIT).start == units[0]);
    CHECK(cushim_holes_take(&holes, sizeof(char[2][UNIT])).start == units[1]);
    CHECK(!cushim_holes_take(&holes, UNIT).start);
}

TEST(each_device_has_its_own_size_and_reset)
{
    setenv("CUSHIM_MEMORY", "4M", true);
    setenv("CUSHIM_DEVICES", "2", true);
    CHECK(allocate(4 * MIB - 1, CUSHIM_MEMORY_DEVICE, 0));
    CHECK(!allocate(1, CUSHIM_MEMORY_DEVICE, 0));
    CHECK(!allocate(SIZE_MAX, CUSHIM_MEMORY_PINNED, 0));
    CHECK(allocate(8 * MIB, CUSHIM_MEMORY_PINNED, 0));
    CHECK(allocate(MIB, CUSHIM_MEMORY_DEVICE, 1));
    cushim_gpu_reset(0);
    CHECK_EQUAL(cushim_heap_used_bytes(0), 0);
    CHECK_EQUAL(cushim_heap_used_bytes(1), MIB);
}

TEST(registered_memory_may_not_overlap)
{
    static char own[100];
    CHECK(cushim_heap_allocate(
        &(struct cushim_allocation){.kind = CUSHIM_MEMORY_REGISTERED, .address = own + 40, .bytes = 20}));
    CHECK(!cushim_heap_allocate(
        &(struct cushim_allocation){.kind = CUSHIM_MEMORY_REGISTERED, .address = own, .bytes = 41}));
    CHECK(!cushim_heap_allocate(
        &(struct cushim_allocation){.kind = CUSHIM_MEMORY_REGISTERED, .address = own, .bytes = 100}));
    CHECK(cushim_heap_allocate(
        &(struct cushim_allocation){.kind = CUSHIM_MEMORY_REGISTERED, .address = own, .bytes = 40}));
    CHECK(cushim_heap_free(own + 40));
}

TEST(kernel_heap_merges_what_is_freed)
{
    cushim_protection_enter();
    CHECK(cushim_gpu_set_limit(0, CUSHIM_LIMIT_HEAP_BYTES, MIB));
    static struct slot slots[SLOTS];
    for (uint64_t step = 0; step < 20000; step++) {
        size_t index = scramble(step) % SLOTS;
        struct slot *slot = &slots[index];
        if (slot->address)
            CHECK(is_filled(slot->address, slot->bytes, (char)index) && cushim_kernel_heap_free(0, slot->address));
        slot->bytes = 1 + scramble(~step) % 1000;
        slot->address = cushim_kernel_heap_allocate(0, MIB, slot->bytes);
        CHECK(slot->address && (uintptr_t)slot->address % 16 == 0);
        memset(slot->address, (char)index, slot->bytes);
    }
    CHECK(!cushim_kernel_heap_allocate(0, MIB, MIB - KIB) && !cushim_kernel_heap_allocate(0, MIB, SIZE_MAX));
    for (size_t i = 0; i < SLOTS; i++)
        CHECK(cushim_kernel_heap_free(0, slots[i].address) && !cushim_kernel_heap_free(0, slots[i].address));
    CHECK(cushim_kernel_heap_allocate(0, MIB, MIB - KIB));
    CHECK(!cushim_gpu_set_limit(0, CUSHIM_LIMIT_HEAP_BYTES, 2 * MIB));
}

TEST(large_pitched_copies_and_fills_touch_only_their_box)
{
    const struct cushim_box box = {3002, 70, 5};
    const struct cushim_pitch pitch = {3100, 3100 * 72};
    size_t bytes = pitch.slice * box.slices;
    char *filled = allocate(bytes, CUSHIM_MEMORY_PINNED, 0);
    char *packed = allocate(bytes, CUSHIM_MEMORY_PINNED, 0);
    CHECK(cushim_queue_fill(PRIMARY, &(struct cushim_fill){filled, box, pitch, 0x0707, 2}));
    const struct cushim_pitch tight = {box.row_bytes, box.row_bytes * box.rows};
    CHECK(cushim_queue_copy(PRIMARY, &(struct cushim_transfer){packed, filled, box, tight, pitch, false}));
    cushim_queue_wait(PRIMARY);
    size_t volume = tight.slice * box.slices;
    CHECK(is_filled(packed, volume, 7) && is_filled(packed + volume, bytes - volume, 0));
    for (size_t i = 0; i < bytes; i++)
        CHECK_EQUAL(filled[i], i % pitch.row < box.row_bytes && i % pitch.slice / pitch.row < box.rows ? 7 : 0);
}

TEST(overlapping_copies_move)
{
    enum { COUNT = 1 << 19 };
    static uint32_t words[COUNT + 1];
    for (uint32_t i = 0; i < COUNT; i++)
        words[i] = i;
    cushim_queue_copy(
        PRIMARY, &(struct cushim_transfer){.to = words + 1, .from = words, .box = {.row_bytes = sizeof words - 4}});
    cushim_queue_fill(
        PRIMARY, &(struct cushim_fill){.to = words, .box = {.row_bytes = 4}, .value = 0x01020304, .value_bytes = 4});
    cushim_queue_wait(PRIMARY);
    CHECK_EQUAL(words[0], 0x01020304);
    for (uint32_t i = 0; i < COUNT; i++)
        CHECK_EQUAL(words[i + 1], i);
}

TEST(kernel_heap_has_room_for_a_count_in_front)
{
    cushim_protection_enter();
    uint64_t *elements = cushim_kernel_heap_allocate(0, MIB, 12);
    elements[-1] = 1;
    CHECK(cushim_kernel_heap_free(0, elements));
}
