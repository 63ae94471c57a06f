/* Manifest lists. */
#include "manifest/manifest.h"

#include "manifest/rows.h"

/* About half a million manifests. */
#define MAX_LIST_MEMORY (256 * MIB)

enum {
    PATH,
    LENGTH,
    SPEC_ID,
    CONTENT,
    SEQUENCE_NUMBER,
    MIN_SEQUENCE_NUMBER,
    ADDED_SNAPSHOT_ID,
    ADDED_FILES,
    EXISTING_FILES,
    DELETED_FILES,
    ADDED_ROWS,
    EXISTING_ROWS,
    DELETED_ROWS,
    FIRST_ROW_ID,
    KEY_METADATA,
    SUMMARIES, /* last, so that it can be left out */
};

enum {
    CONTAINS_NULL_ID = 509,
    LOWER_BOUND_ID = 510,
    UPPER_BOUND_ID = 511,
    CONTAINS_NAN_ID = 518,
};

/* Only what every format has is required: a table that was upgraded keeps its old files. Rows can
 * be negative, because some imported files have a record count of -1. */
static const Column COLUMNS[] = {
    [PATH] = {COLUMN_TOP, 500, "manifest_path", COLUMN_TEXT, REQUIRED},
    [LENGTH] = {COLUMN_TOP, 501, "manifest_length", COLUMN_SIZE, OPTIONAL},
    [SPEC_ID] = {COLUMN_TOP, 502, "partition_spec_id", COLUMN_ID, REQUIRED},
    [CONTENT] = {COLUMN_TOP, 517, "content", COLUMN_ID, OPTIONAL},
    [SEQUENCE_NUMBER] = {COLUMN_TOP, 515, "sequence_number", COLUMN_LONG, OPTIONAL},
    [MIN_SEQUENCE_NUMBER] = {COLUMN_TOP, 516, "min_sequence_number", COLUMN_LONG, OPTIONAL},
    [ADDED_SNAPSHOT_ID] = {COLUMN_TOP, 503, "added_snapshot_id", COLUMN_LONG, OPTIONAL},
    [ADDED_FILES] = {COLUMN_TOP, 504, "added_files_count", COLUMN_SIZE, OPTIONAL},
    [EXISTING_FILES] = {COLUMN_TOP, 505, "existing_files_count", COLUMN_SIZE, OPTIONAL},
    [DELETED_FILES] = {COLUMN_TOP, 506, "deleted_files_count", COLUMN_SIZE, OPTIONAL},
    [ADDED_ROWS] = {COLUMN_TOP, 512, "added_rows_count", COLUMN_LONG, OPTIONAL},
    [EXISTING_ROWS] = {COLUMN_TOP, 513, "existing_rows_count", COLUMN_LONG, OPTIONAL},
    [DELETED_ROWS] = {COLUMN_TOP, 514, "deleted_rows_count", COLUMN_LONG, OPTIONAL},
    [FIRST_ROW_ID] = {COLUMN_TOP, 520, "first_row_id", COLUMN_SIZE, OPTIONAL},
    [KEY_METADATA] = {COLUMN_TOP, 519, "key_metadata", COLUMN_ENCODED, OPTIONAL},
    [SUMMARIES] = {COLUMN_TOP, 507, "partitions", COLUMN_ENCODED, OPTIONAL},
};

typedef struct {
    Arena *arena;
    size_t bytes_before; /* that the arena held */
    bool wants_summaries;
    bool has_unknown_fields;      /* as far as has been read */
    PartitionSummaries summaries; /* of the row at hand */
    ManifestList list;
} Collector;

ManifestFile manifest_file_copy(Arena *arena, const ManifestFile *manifest)
{
    ManifestFile copy = *manifest;

    copy.path = arena_strdup(arena, manifest->path);
    copy.summaries = (PartitionSummaries){0};
    for (size_t i = 0; i < manifest->summaries.count; i++) {
        PartitionSummary summary = manifest->summaries.items[i];

        summary.lower = slice_copy(arena, summary.lower);
        summary.upper = slice_copy(arena, summary.upper);
        LIST_PUSH(arena, &copy.summaries, summary);
    }
    return copy;
}

ManifestFile manifest_file_at(const char *path)
{
    return (ManifestFile){
        .path = path,
        .length = -1,
        .added_files = -1,
        .existing_files = -1,
        .deleted_files = -1,
        .added_rows = -1,
        .existing_rows = -1,
        .deleted_rows = -1,
        .content = MANIFEST_CONTENT_DATA,
        .spec_id = -1,
        .added_snapshot_id = -1,
        .first_row_id = -1,
    };
}

/* A null leaves the flag as it was. */
static bool read_flag(const WireType *type, Cursor *bytes, bool *flag, bool *is_null, Error *err)
{
    Scalar value;

    TRY(nested_scalar(type, bytes, &value, err));
    *is_null = value.kind == WIRE_NULL;
    if (*is_null)
        return true;
    if (value.kind != WIRE_FIXED || value.bytes.len != 1)
        return error_invalid(err, "a value is not a boolean");
    *flag = value.bytes.data[0] != 0;
    return true;
}

static bool read_bound(Arena *arena, const WireType *type, Cursor *bytes, Slice *bound, Error *err)
{
    TRY(nested_bytes(type, bytes, bound, err));
    *bound = slice_copy(arena, *bound);
    return true;
}

static bool add_summary(void *context, const WireType *record, Cursor *bytes, Error *err)
{
    Collector *collector = context;
    PartitionSummary summary = {.may_hold_null = true, .may_hold_nan = true, .omits_nan = true};
    bool omits_null;
    Budget already_paid = {SIZE_MAX};

    if (record->kind != WIRE_RECORD)
        return error_invalid(err, "an item is not a struct");
    for (size_t i = 0; i < record->parts.count; i++) {
        const WirePart *field = &record->parts.items[i];
        const WireType *type = field->type;

        if (wire_field_is(field, CONTAINS_NULL_ID, "contains_null")) {
            TRY(read_flag(type, bytes, &summary.may_hold_null, &omits_null, err));
        } else if (wire_field_is(field, CONTAINS_NAN_ID, "contains_nan")) {
            TRY(read_flag(type, bytes, &summary.may_hold_nan, &summary.omits_nan, err));
        } else if (wire_field_is(field, LOWER_BOUND_ID, "lower_bound")) {
            TRY(read_bound(collector->arena, type, bytes, &summary.lower, err));
        } else if (wire_field_is(field, UPPER_BOUND_ID, "upper_bound")) {
            TRY(read_bound(collector->arena, type, bytes, &summary.upper, err));
        } else {
            collector->has_unknown_fields = true;
            TRY(wire_type_skip(type, bytes, &already_paid, err));
        }
    }
    LIST_PUSH(collector->arena, &collector->summaries, summary);
    return true;
}

/* Returns whether there are any. Summaries only save work, so those that make no sense are left
 * out. */
static bool read_summaries(Collector *collector, const Cell *cell)
{
    Error ignored;

    if (!cell->present)
        return false;
    if (nested_each(cell->encoded, add_summary, collector, &ignored))
        return true;
    collector->summaries = (PartitionSummaries){0};
    collector->has_unknown_fields = true;
    return false;
}

static bool collect(void *context, const Cell *row, Error *err)
{
    Collector *collector = context;
    int64_t content = cell_number_or(row[CONTENT], MANIFEST_CONTENT_DATA);

    if (content > MANIFEST_CONTENT_DELETES)
        return error_invalid(err, "a manifest has the unknown \"content\" %" PRId64, content);
    if (collector->arena->bytes - collector->bytes_before > MAX_LIST_MEMORY)
        return error_invalid(err, "the list takes more than %zu MiB of memory",
                             MAX_LIST_MEMORY / MIB);

    collector->summaries = (PartitionSummaries){0};

    bool has_summaries = collector->wants_summaries && read_summaries(collector, &row[SUMMARIES]);
    ManifestFile manifest = {
        .path = arena_strdup(collector->arena, row[PATH].text),
        .length = cell_number_or(row[LENGTH], -1),
        .added_files = cell_number_or(row[ADDED_FILES], -1),
        .existing_files = cell_number_or(row[EXISTING_FILES], -1),
        .deleted_files = cell_number_or(row[DELETED_FILES], -1),
        .added_rows = cell_number_or(row[ADDED_ROWS], -1),
        .existing_rows = cell_number_or(row[EXISTING_ROWS], -1),
        .deleted_rows = cell_number_or(row[DELETED_ROWS], -1),
        .content = (ManifestContent)content,
        .spec_id = (int32_t)row[SPEC_ID].number,
        .added_snapshot_id = cell_number_or(row[ADDED_SNAPSHOT_ID], -1),
        .sequence_number = cell_number_or(row[SEQUENCE_NUMBER], 0),
        .min_sequence_number = cell_number_or(row[MIN_SEQUENCE_NUMBER], 0),
        .first_row_id = cell_number_or(row[FIRST_ROW_ID], -1),
        .has_key_metadata = row[KEY_METADATA].present,
        .has_unknown_fields = collector->has_unknown_fields,
        .has_summaries = has_summaries,
        .summaries = collector->summaries,
    };
    LIST_PUSH(collector->arena, &collector->list, manifest);
    return true;
}

static bool has_unknown_fields(const WireType *record)
{
    size_t known = 0;

    for (const Column *column = COLUMNS; column < COLUMNS + ARRAY_LEN(COLUMNS); column++) {
        bool is_there = false;

        for (size_t i = 0; i < record->parts.count; i++)
            is_there |= wire_field_is(&record->parts.items[i], column->id, column->name);
        known += is_there;
    }
    return known < record->parts.count;
}

static bool read_list(Arena *arena, const Blob *bytes, bool in_full, ManifestList *list, Error *err)
{
    CLEANUP(arena_done) Arena scratch = {0};
    Collector collector = {
        .arena = arena, .bytes_before = arena->bytes, .wants_summaries = in_full};
    Container container;

    TRY(container_open(&scratch, bytes, &container, err));
    collector.has_unknown_fields = in_full && has_unknown_fields(container.type);
    TRY(rows_read(&container, COLUMNS, in_full ? ARRAY_LEN(COLUMNS) : SUMMARIES, NULL, collect,
                  &collector, err));
    *list = collector.list;
    return true;
}

bool manifest_list_read(Arena *arena, const Blob *bytes, ManifestList *list, Error *err)
{
    return read_list(arena, bytes, false, list, err);
}

bool manifest_list_read_in_full(Arena *arena, const Blob *bytes, ManifestList *list, Error *err)
{
    return read_list(arena, bytes, true, list, err);
}
