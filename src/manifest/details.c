#include "manifest/details.h"

#include <assert.h>
#include <endian.h>
#include <string.h>
#include <sys/param.h>

enum {
    MAP_COUNT = DETAIL_UPPER + 1
};

struct Details {
    Arena *arena;
    CountedArena *lists;
    const Column *columns;
    const json_t *spec_fields; /* from the header, or NULL */

    /* Where each field of the partition struct goes among the values, and room for its number. A
     * field that the spec lacks goes just past the last value. */
    const WireType *partition_type;
    size_t *positions;
    uint64_t *numbers;

    DataFile file;
};

/* Iceberg Java does not read this key, so a bad value counts as none. */
static const json_t *read_spec_fields(Arena *arena, const Container *container)
{
    const char *text = NULL;
    Error ignored;

    if (!container_metadata(arena, container, "partition-spec", &text, &ignored) || !text ||
        !jsontext_check_density(text, strlen(text), &ignored))
        return NULL;

    json_t *spec = json_loads(text, 0, NULL);
    if (spec)
        jsontree_give(arena, spec);

    /* Some writers give the whole spec, where the specification asks for its fields. */
    return json_is_object(spec) ? json_object_get(spec, "fields") : spec;
}

Details *details_open(Arena *arena, CountedArena *lists, const Container *container,
                      const Column *columns)
{
    Details *opened = ARENA_NEW(arena, Details);

    opened->spec_fields = read_spec_fields(arena, container);
    opened->arena = arena;
    opened->lists = lists;
    opened->columns = columns;
    return opened;
}

/* Returns how many fields of the struct are in the header's spec. */
static size_t place_by_id(Details *details, const WireType *record, size_t in_spec)
{
    CLEANUP(arena_done) Arena scratch = {0};
    bool *is_taken = ARENA_ARRAY(&scratch, bool, in_spec);
    HashMap by_id = {0}, by_name = {0};
    size_t placed = 0;

    for (size_t i = 0; i < in_spec; i++) {
        const json_t *field = json_array_get(details->spec_fields, i);
        const char *name = json_string_value(json_object_get(field, "name"));

        hash_map_put_id(&scratch, &by_id, json_integer_value(json_object_get(field, "field-id")),
                        (int64_t)i);
        if (name)
            hash_map_put(&scratch, &by_name, slice_of_text(name), (int64_t)i);
    }
    for (size_t i = 0; i < record->parts.count; i++) {
        const WirePart *field = &record->parts.items[i];
        int64_t position;
        bool is_found =
            field->field_id != NO_FIELD_ID
                ? hash_map_get_id(&by_id, field->field_id, &position)
                : field->name && hash_map_get(&by_name, slice_of_text(field->name), &position);

        details->positions[i] = in_spec;
        if (is_found && !is_taken[position]) {
            is_taken[position] = true;
            details->positions[i] = (size_t)position;
            placed++;
        }
    }
    return placed;
}

/* Iceberg Java matches fields by id, so the struct may reorder the spec, add to it, or leave out
 * fields, as iceberg-go does if their source column was dropped. Where ids do not match but the
 * number of fields does, as in the oldest manifests, the order decides. */
static bool match_partition_fields(Details *details, const WireType *record, Error *err)
{
    size_t count = record->parts.count, in_spec = json_array_size(details->spec_fields);
    size_t width = in_spec > 0 ? in_spec : count;

    if (details->partition_type || record->kind != WIRE_RECORD)
        return error_invalid(err, "it is not always the same struct");
    if (width > count + 256)
        return error_invalid(err, "it lacks most fields of the header's \"partition-spec\"");
    details->partition_type = record;
    details->positions = ARENA_ARRAY(details->arena, size_t, count);
    details->numbers = ARENA_ARRAY(details->arena, uint64_t, count);
    details->file.partition =
        (PartitionValues){ARENA_ARRAY(details->arena, Slice, width + 1), width, 0};

    if (place_by_id(details, record, in_spec) == MIN(count, width))
        return true;
    if (count != width)
        return error_invalid(err, "it does not match the header's \"partition-spec\"");
    for (size_t i = 0; i < count; i++)
        details->positions[i] = i;
    return true;
}

static bool read_partition(Details *details, Encoded record, Error *err)
{
    if (record.type != details->partition_type)
        TRY(match_partition_fields(details, record.type, err));
    for (size_t i = 0; i < record.type->parts.count; i++) {
        Scalar value;

        TRY(nested_scalar(record.type->parts.items[i].type, &record.bytes, &value, err));
        if (value.kind == WIRE_NUMBER) {
            details->numbers[i] = htole64((uint64_t)value.number);
            value.bytes = (Slice){(const char *)&details->numbers[i], sizeof(uint64_t)};
        }
        details->file.partition.items[details->positions[i]] = value.bytes;
    }
    return true;
}

static bool read_field_id(const WireType *type, Cursor *bytes, int32_t *field_id, Error *err)
{
    int64_t id;

    TRY(nested_number(type, bytes, &id, err));
    if (id < INT32_MIN || id > INT32_MAX)
        return error_invalid(err, "%" PRId64 " is not a field id", id);
    *field_id = (int32_t)id;
    return true;
}

static int64_t least_field_id(const ColumnValue *const *next)
{
    int64_t least = COLUMN_MAP_END;

#pragma GCC unroll 8
    for (size_t i = 0; i < MAP_COUNT; i++)
        least = MIN(least, next[i]->field_id);
    return least;
}

static int64_t take_count(const ColumnValue **next, int64_t field_id)
{
    int64_t count = (*next)->field_id == field_id ? (*next)++->count : -1;

    return MAX(count, -1);
}

static Slice take_bound(const ColumnValue **next, int64_t field_id)
{
    return (*next)->field_id == field_id ? (*next)++->bound : (Slice){0};
}

/* This runs for each column of each file, so it calls nothing unless the list must grow. */
static bool merge_maps(Details *details, const Cell *cells, Error *err)
{
    static const ColumnValue END = {.field_id = COLUMN_MAP_END};
    const ColumnValue *next[MAP_COUNT];
    typeof(details->file.columns) columns = details->file.columns;

    for (size_t i = 0; i < MAP_COUNT; i++)
        next[i] = cells[i].present ? cells[i].map->values.items : &END;
    for (int64_t id; (id = least_field_id(next)) != COLUMN_MAP_END;) {
        if (columns.count == columns.capacity) {
            TRY(COUNTED_ARENA_RESERVE(details->lists, &columns, err));
            columns.items = arena_grow(&details->lists->arena, columns.items, columns.count,
                                       &columns.capacity, sizeof *columns.items);
        }

        ColumnMetrics *column = &columns.items[columns.count];
        column->field_id = (int32_t)id;
        column->size = take_count(&next[DETAIL_SIZES], id);
        column->stats.values = take_count(&next[DETAIL_VALUES], id);
        column->stats.nulls = take_count(&next[DETAIL_NULLS], id);
        column->stats.nans = take_count(&next[DETAIL_NANS], id);
        column->stats.lower = take_bound(&next[DETAIL_LOWER], id);
        column->stats.upper = take_bound(&next[DETAIL_UPPER], id);
        columns.count += data_file_keeps_column(columns.count, id);
    }
    details->file.columns = columns;
    return true;
}

static bool add_split_offset(void *context, const WireType *item, Cursor *bytes, Error *err)
{
    Details *details = context;
    int64_t offset;

    TRY(nested_number(item, bytes, &offset, err));
    TRY(COUNTED_ARENA_RESERVE(details->lists, &details->file.split_offsets, err));
    LIST_PUSH(&details->lists->arena, &details->file.split_offsets, offset);
    return true;
}

static bool add_equality_id(void *context, const WireType *item, Cursor *bytes, Error *err)
{
    Details *details = context;
    int32_t id;

    TRY(read_field_id(item, bytes, &id, err));
    TRY(COUNTED_ARENA_RESERVE(details->lists, &details->file.equality_ids, err));
    LIST_PUSH(&details->lists->arena, &details->file.equality_ids, id);
    return true;
}

/* Offsets only save work, so those that make no sense are left out. */
static bool read_detail(Details *details, Detail detail, Encoded value, Error *err)
{
    switch (detail) {
    case DETAIL_PARTITION:
        return read_partition(details, value, err);
    case DETAIL_KEY_METADATA:
        return nested_bytes(value.type, &value.bytes, &details->file.key_metadata, err);
    case DETAIL_SPLIT_OFFSETS:
        if (nested_each(value, add_split_offset, details, err))
            return true;
        details->file.split_offsets.count = 0;
        return err->kind == ERROR_INVALID;
    default:
        assert(detail == DETAIL_EQUALITY_IDS);
        return nested_each(value, add_equality_id, details, err);
    }
}

bool details_read(Details *details, const ManifestEntry *entry, const Cell *cells,
                  const DataFile **file, Error *err)
{
    DataFile *read = &details->file;

    read->entry = *entry;
    read->columns.count = read->split_offsets.count = read->equality_ids.count = 0;
    read->key_metadata = (Slice){0};
    for (Detail detail = DETAIL_PARTITION; detail < DETAIL_COUNT; detail++) {
        if (cells[detail].present && !read_detail(details, detail, cells[detail].encoded, err))
            return column_failed(&details->columns[detail], err);
    }
    /* Taking a missing partition for one of nulls could hide the file from a scan. */
    if (!cells[DETAIL_PARTITION].present &&
        (details->partition_type || json_array_size(details->spec_fields) > 0))
        return error_invalid(err, "an entry has no \"partition\"");
    TRY(merge_maps(details, cells, err));
    *file = read;
    return true;
}
