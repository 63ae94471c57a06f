/* Memory grouped by lifetime: everything in an arena is released at once. A zeroed Arena is ready
 * to use. Not thread-safe. */
#pragma once

#include "base/macros.h"

typedef struct ArenaChunk ArenaChunk;
typedef struct ArenaDeferred ArenaDeferred;

typedef struct {
    ArenaChunk *chunks;
    ArenaDeferred *deferred;
    size_t bytes; /* taken from the allocator so far */
} Arena;

/* Runs deferred calls, newest first, then frees the memory. The arena can be used again. */
void arena_done(Arena *arena);

/* Has `release(object)` called when the arena is done. */
void arena_defer(Arena *arena, void (*release)(void *), void *object);

/* Zeroed, and aligned for any type. */
__attribute__((returns_nonnull)) void *arena_alloc(Arena *arena, size_t count, size_t size);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))

/* The copy is followed by a NUL. */
__attribute__((returns_nonnull)) void *arena_copy(Arena *arena, const void *data, size_t len);

/* NULL gives NULL. */
char *arena_strdup(Arena *arena, const char *text);

PRINTF_LIKE(2) char *arena_printf(Arena *arena, const char *format, ...);

/* A growing array in an arena; zeroed, it is empty:  typedef LIST(Name) NameList;
 * One whose `capacity` is 0 may borrow its items: the first push copies them. */
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        typeof(Type) *items;                                                                       \
        size_t count, capacity;                                                                    \
    }

/* Appends a value. `list` is a pointer, and is evaluated more than once. */
#define LIST_PUSH(arena, list, ...)                                                                \
    do {                                                                                           \
        (list)->items = arena_grow(arena, (list)->items, (list)->count, &(list)->capacity,         \
                                   sizeof(typeof((list)->items[0])));                              \
        (list)->items[(list)->count] = (__VA_ARGS__);                                              \
        (list)->count++;                                                                           \
    } while (0)

/* Returns `items`, or a larger copy, with room for one more. */
__attribute__((returns_nonnull)) void *arena_grow(Arena *arena, void *items, size_t count,
                                                  size_t *capacity, size_t size);

/* How many items that copy has room for, if a full list has `count`. */
size_t arena_grown_capacity(size_t count);

typedef LIST(const char *) StringList;
