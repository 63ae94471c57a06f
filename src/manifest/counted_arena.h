/* An arena for the lists of one entry. A few bytes of a manifest can hold many items, each far
 * larger once it is decoded, so a list reserves memory before it grows. */
#pragma once

#include "base/memory_budget.h"

/* Set the reservation's account and the deadline, and zero the rest. */
typedef struct {
    MemoryReservation reserved;
    Deadline deadline;
    Arena arena;
} CountedArena;

static inline void counted_arena_done(CountedArena *counted)
{
    arena_done(&counted->arena);
    memory_release(&counted->reserved);
}

/* Reserves what the list's next LIST_PUSH() will take. It fails as memory_resize() does. */
#define COUNTED_ARENA_RESERVE(counted, list, err)                                                  \
    ((list)->count < (list)->capacity ||                                                           \
     memory_resize(&(counted)->reserved,                                                           \
                   (counted)->arena.bytes +                                                        \
                       arena_grown_capacity((list)->count) * sizeof *(list)->items,                \
                   (counted)->deadline, err))
