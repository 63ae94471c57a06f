#include "base/arena.h"

#include <sanitizer/asan_interface.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

#define ALIGNMENT alignof(max_align_t)
#define MIN_CHUNK_SIZE (2 * KIB)
#define MAX_CHUNK_SIZE (256 * KIB)

/* Under AddressSanitizer a poisoned gap follows each allocation, so that overruns are caught. */
#ifdef __SANITIZE_ADDRESS__
#define GAP ALIGNMENT
#else
#define GAP 0
#endif

struct ArenaChunk {
    ArenaChunk *next;
    size_t used, size;
    alignas(max_align_t) char data[];
};

struct ArenaDeferred {
    ArenaDeferred *next;
    void (*release)(void *);
    void *object;
};

void arena_done(Arena *arena)
{
    for (ArenaDeferred *call = arena->deferred; call; call = call->next)
        call->release(call->object);
    for (ArenaChunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *arena = (Arena){0};
}

void arena_defer(Arena *arena, void (*release)(void *), void *object)
{
    ArenaDeferred *call = ARENA_NEW(arena, ArenaDeferred);

    *call = (ArenaDeferred){arena->deferred, release, object};
    arena->deferred = call;
}

/* Chunks grow with the arena. A large request gets one of its own, behind the chunk in use. */
static ArenaChunk *add_chunk(Arena *arena, size_t needed)
{
    size_t usual = arena->bytes < MIN_CHUNK_SIZE   ? MIN_CHUNK_SIZE
                   : arena->bytes > MAX_CHUNK_SIZE ? MAX_CHUNK_SIZE
                                                   : arena->bytes;
    bool dedicated = needed > usual / 2;
    size_t size = dedicated ? needed : usual;
    ArenaChunk *chunk = xmalloc(size_add(sizeof *chunk, size));
    ArenaChunk **link = dedicated && arena->chunks ? &arena->chunks->next : &arena->chunks;

    *chunk = (ArenaChunk){.next = *link, .size = size};
    *link = chunk;
    arena->bytes += size;
    ASAN_POISON_MEMORY_REGION(chunk->data, size);
    return chunk;
}

static void *take(Arena *arena, size_t size)
{
    size_t padded = size_add(size, GAP + ALIGNMENT - 1) & ~(ALIGNMENT - 1);
    ArenaChunk *chunk = arena->chunks;

    if (!chunk || chunk->size - chunk->used < padded)
        chunk = add_chunk(arena, padded);

    void *memory = chunk->data + chunk->used;
    chunk->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    size_t total = size_mul(count, size);

    return memset(take(arena, total), 0, total);
}

void *arena_copy(Arena *arena, const void *data, size_t len)
{
    char *copy = take(arena, size_add(len, 1));

    if (len)
        memcpy(copy, data, len);
    copy[len] = '\0';
    return copy;
}

char *arena_strdup(Arena *arena, const char *text)
{
    return text ? arena_copy(arena, text, strlen(text)) : NULL;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    va_end(args);

    char *text = take(arena, size);
    va_start(args, format);
    vsnprintf(text, size, format, args);
    va_end(args);
    return text;
}

size_t arena_grown_capacity(size_t count)
{
    return count < 4 ? 8 : size_mul(count, 2);
}

void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;

    *capacity = arena_grown_capacity(count);
    void *larger = take(arena, size_mul(*capacity, size));
    return count ? memcpy(larger, items, count * size) : larger;
}
