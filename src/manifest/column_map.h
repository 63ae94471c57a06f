/* A map from the ids of a table's columns to counts or to bounds. These make up most of a manifest,
 * so unlike other nested values they are decoded while they are stepped over. */
#pragma once

#include "manifest/counted_arena.h"
#include "manifest/wire_type.h"

/* Greater than any field id. */
#define COLUMN_MAP_END INT64_MAX

typedef struct {
    int64_t field_id;
    union {
        int64_t count; /* -1 for a null */
        Slice bound;   /* it borrows from the bytes, and has no `data` for a null */
    };
} ColumnValue;

/* Set the first two fields and zero the rest. The memory is used again for each map. */
typedef struct {
    CountedArena *lists;
    bool holds_bounds;
    LIST(ColumnValue) values; /* by field id, and then one whose id is COLUMN_MAP_END */
} ColumnMap;

/* Takes one value of any type from `bytes`, and fails as wire_type_skip() does or for want of
 * memory. Statistics only save work, so a value that makes no sense as such a map gives an empty
 * one. */
MUST_CHECK bool column_map_read(ColumnMap *map, const WireType *type, Cursor *bytes, Budget *budget,
                                Error *err);
