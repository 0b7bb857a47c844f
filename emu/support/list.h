/* list.h: arrays, fixed and growable. */
#ifndef CUSHIM_SUPPORT_LIST_H
#define CUSHIM_SUPPORT_LIST_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A growable array; all zeros is the empty one. */
#define LIST(type)                                                                                                     \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

/* Makes room for `extra` more items. If memory is short, gives false and leaves the list as it was. */
#define RESERVE(list, extra)                                                                                           \
    ({                                                                                                                 \
        size_t needed = (list)->count + (extra);                                                                       \
        (list)->items = cushim_grown((list)->items, &(list)->capacity, needed, sizeof(__typeof__(*(list)->items)));    \
        needed <= (list)->capacity;                                                                                    \
    })

/* The item is computed first, so it may come from the list itself. */
#define TRY_APPEND(list, ...)                                                                                          \
    ({                                                                                                                 \
        __typeof__(*(list)->items) appended = __VA_ARGS__;                                                             \
        bool has_room = RESERVE(list, 1);                                                                              \
        if (has_room)                                                                                                  \
            (list)->items[(list)->count++] = appended;                                                                 \
        has_room;                                                                                                      \
    })

/* Appends `length` items from another array. */
#define TRY_EXTEND(list, array, length)                                                                                \
    ({                                                                                                                 \
        bool has_room = RESERVE(list, length);                                                                         \
        for (size_t copied = 0; has_room && copied < (length); copied++)                                               \
            (list)->items[(list)->count++] = (array)[copied];                                                          \
        has_room;                                                                                                      \
    })

/* For code that has no caller to tell. */
#define APPEND(list, ...) (TRY_APPEND(list, __VA_ARGS__) ? (void)0 : cushim_out_of_memory())

/* The position of the last item that equals this one; or, if none does, a number past the end. */
#define POSITION_OF(list, item)                                                                                        \
    ({                                                                                                                 \
        size_t position = (list)->count - 1;                                                                           \
        while (position < (list)->count && (list)->items[position] != (item))                                          \
            position--;                                                                                                \
        position;                                                                                                      \
    })

/* Removes that item, and keeps the order of the rest. Gives false if there is none. */
#define REMOVE(list, item)                                                                                             \
    ({                                                                                                                 \
        size_t hole = POSITION_OF(list, item);                                                                         \
        bool was_there = hole < (list)->count;                                                                         \
        for ((list)->count -= was_there; hole < (list)->count; hole++)                                                 \
            (list)->items[hole] = (list)->items[hole + 1];                                                             \
        was_there;                                                                                                     \
    })

/* Frees the array, and leaves the list empty. */
#define CLEAR(list) (free((list)->items), (list)->items = NULL, (void)((list)->count = (list)->capacity = 0))

/* Declares `item` and gives it each element in turn, including those appended meanwhile. A `break` skips the inner
 * loop's flip of the flag, which ends the outer loop too. */
#define FOR_EACH(item, list)                                                                                           \
    for (size_t item##_index = 0, item##_goes = 1; item##_goes && item##_index < (list).count;                         \
         item##_index++, item##_goes = !item##_goes)                                                                   \
        for (__typeof__(*(list).items) item = (list).items[item##_index]; item##_goes; item##_goes = 0)

static inline void *cushim_grown(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (needed <= *capacity)
        return items;
    size_t larger = *capacity + needed + 3;
    void *moved = reallocarray(items, larger, item_size);
    if (!moved)
        return items;
    *capacity = larger;
    return moved;
}

static inline _Noreturn void cushim_out_of_memory(void)
{
    fputs("cushim: out of memory\n", stderr);
    abort();
}

#endif
