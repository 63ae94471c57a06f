#include "manifest/column_map.h"

#include <stdlib.h>
#include <sys/param.h>

#include "manifest/manifest.h"
#include "manifest/nested.h"

static bool add_value(ColumnMap *map, ColumnValue value, Error *err)
{
    TRY(COUNTED_ARENA_RESERVE(map->lists, &map->values, err));
    LIST_PUSH(&map->lists->arena, &map->values, value);
    return true;
}

static bool add_pair(void *context, const WireType *record, Cursor *bytes, Error *err)
{
    ColumnMap *map = context;
    ColumnValue pair = {0};

    if (record->kind != WIRE_RECORD || record->parts.count != 2)
        return error_invalid(err, "an item is not a key and a value");

    const WireType *value = record->parts.items[1].type;
    TRY(nested_number(record->parts.items[0].type, bytes, &pair.field_id, err));
    TRY(map->holds_bounds ? nested_bytes(value, bytes, &pair.bound, err)
                          : nested_number(value, bytes, &pair.count, err));
    return !data_file_keeps_column(map->values.count, pair.field_id) || add_value(map, pair, err);
}

static bool read_any_pairs(ColumnMap *map, const WireType *type, Cursor *bytes, Budget *budget,
                           Error *err)
{
    Encoded pairs = {type, *bytes};

    TRY(wire_type_skip(type, bytes, budget, err));
    map->values.count = 0;
    if (type->kind == WIRE_NULL || nested_each(pairs, add_pair, map, err))
        return true;
    map->values.count = 0;
    return err->kind == ERROR_INVALID;
}

/* Does the same, several times as fast, if the map has the type that the specification gives it, is
 * one run of items, and fits in the room that earlier ones have left. If not, it takes nothing. */
static bool read_usual_pairs(ColumnMap *map, const WireType *type, Cursor *bytes, Budget *budget)
{
    const bool holds_bounds = map->holds_bounds;
    Cursor rest = *bytes;
    uint64_t count, more;
    Error ignored;

    TRY(type->pair_value == (holds_bounds ? WIRE_BYTES : WIRE_NUMBER));
    TRY(cursor_run(&rest, &count, &ignored));
    TRY(count > 0 && count <= MIN(map->values.capacity, DATA_FILE_MAX_COLUMNS));
    for (ColumnValue *pair = map->values.items, *end = pair + count; pair < end; pair++) {
        TRY(cursor_long(&rest, &pair->field_id, &ignored));
        TRY(holds_bounds ? cursor_bytes(&rest, &pair->bound, &ignored)
                         : cursor_long(&rest, &pair->count, &ignored));
    }
    TRY(cursor_run(&rest, &more, &ignored) && more == 0);
    TRY(budget_spend(budget, 1 + count * WIRE_UNITS_PER_PAIR, &ignored));
    map->values.count = count;
    *bytes = rest;
    return true;
}

static int compare_pairs(const void *a, const void *b)
{
    const ColumnValue *left = a, *right = b;

    return (left->field_id > right->field_id) - (left->field_id < right->field_id);
}

/* Whether the keys rise, and can all be field ids. */
static bool is_in_order(const ColumnMap *map)
{
    int64_t last = (int64_t)INT32_MIN - 1;

    for (size_t i = 0; i < map->values.count; i++) {
        TRY(map->values.items[i].field_id > last);
        last = map->values.items[i].field_id;
    }
    return last <= INT32_MAX;
}

bool column_map_read(ColumnMap *map, const WireType *type, Cursor *bytes, Budget *budget,
                     Error *err)
{
    TRY(budget_spend(budget, 1, err));
    TRY(wire_type_choose(&type, bytes, err));
    TRY(read_usual_pairs(map, type, bytes, budget) ||
        read_any_pairs(map, type, bytes, budget, err));
    if (!is_in_order(map)) {
        qsort(map->values.items, map->values.count, sizeof(ColumnValue), compare_pairs);
        if (!is_in_order(map))
            map->values.count = 0;
    }
    return add_value(map, (ColumnValue){.field_id = COLUMN_MAP_END}, err);
}
