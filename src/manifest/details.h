/* The fields of a manifest's entry that only planning needs. Failures are ERROR_INVALID, or a
 * refusal of memory. */
#pragma once

#include "manifest/manifest.h"
#include "manifest/rows.h"

typedef enum {
    /* Maps from the id of a column. */
    DETAIL_SIZES,
    DETAIL_VALUES,
    DETAIL_NULLS,
    DETAIL_NANS,
    DETAIL_LOWER,
    DETAIL_UPPER,

    DETAIL_PARTITION,
    DETAIL_KEY_METADATA,
    DETAIL_SPLIT_OFFSETS,
    DETAIL_EQUALITY_IDS,
    DETAIL_COUNT,
} Detail;

/* Reads the entries of one manifest, in memory that it uses again for each. */
typedef struct Details Details;

/* `columns` has one for each Detail. The reader lasts as long as the arena. */
Details *details_open(Arena *arena, CountedArena *lists, const Container *container,
                      const Column *columns);

/* `cells` has one for each Detail. The file borrows from them, and lasts until the next call. */
MUST_CHECK bool details_read(Details *details, const ManifestEntry *entry, const Cell *cells,
                             const DataFile **file, Error *err);
