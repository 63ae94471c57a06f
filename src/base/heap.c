#include "base/heap.h"

#include <malloc.h>

#include "base/macros.h"

/* Any thread may put a version into the cache, and free room in one of glibc's arenas is of no use
 * to the others. By default there are eight for each core, and each may keep 64 MiB free at its
 * end, where malloc_trim() does not reach. */
enum {
    MAX_ARENAS = 4,
    OWN_MAPPING_BYTES = 4 * MIB,
    KEPT_FREE_BYTES = 4 * MIB,
};

/* Under a small limit, speed matters less than that any thread can reuse what another has freed. */
#define SMALL_LIMIT (1024 * MIB)
enum {
    SMALL_MAX_ARENAS = 1,
    SMALL_OWN_MAPPING_BYTES = 512 * KIB,
    SMALL_KEPT_FREE_BYTES = 2 * MIB,
};

void heap_configure(size_t limit)
{
    bool is_small = limit > 0 && limit < SMALL_LIMIT;

    /* NOLINTBEGIN(concurrency-mt-unsafe): there is one thread. */
    mallopt(M_ARENA_MAX, is_small ? SMALL_MAX_ARENAS : MAX_ARENAS);
    mallopt(M_MMAP_THRESHOLD, is_small ? SMALL_OWN_MAPPING_BYTES : OWN_MAPPING_BYTES);
    mallopt(M_TRIM_THRESHOLD, is_small ? SMALL_KEPT_FREE_BYTES : KEPT_FREE_BYTES);
    /* NOLINTEND(concurrency-mt-unsafe) */
}

void heap_trim(void)
{
    malloc_trim(0);
}
