/* Reading a metadata file, whoever wrote it. */
#include "iceberg/table/table.h"

#include <inttypes.h>
#include <sys/param.h>

#include "iceberg/core/file_kind.h"
#include "iceberg/core/json_split.h"
#include "iceberg/core/properties.h"
#include "iceberg/table/builder.h"
#include "iceberg/table/encryption_key.h"
#include "iceberg/table/history.h"
#include "iceberg/table/snapshot.h"
#include "iceberg/table/statistics.h"

/* Only a parse of the whole can say where in the file a fault is. For a file longer than this, that
 * is not worth its tree. */
#define MAX_REPARSED_LEN (256 * KIB)

/* An entry, in a list that doubles as it grows, in its index, and in the frozen list. */
#define BYTES_PER_PIECE ((size_t)400)

struct TableText {
    Slice whole, rest;
    SplitArray cut[PART_COUNT];
    const Error *too_dense; /* set if the whole holds too many values even to be split */
    bool may_parse_whole;
    size_t parse_bytes;
};

static const char *const KNOWN_MEMBERS[] = {
    "format-version",
    "table-uuid",
    "location",
    "last-sequence-number",
    "last-updated-ms",
    "last-column-id",
    "schema",
    "schemas",
    "current-schema-id",
    "partition-spec",
    "partition-specs",
    "default-spec-id",
    "last-partition-id",
    "sort-orders",
    "default-sort-order-id",
    "properties",
    "current-snapshot-id",
    "next-row-id",
    "encryption-keys",
    "refs",
    "snapshots",
    "statistics",
    "partition-statistics",
    "snapshot-log",
    "metadata-log",
    NULL,
};

/* Reads one element of an array into the draft. */
typedef bool ItemReader(Arena *arena, const json_t *json, TableState *state, Error *err);

static bool read_schema(Arena *arena, const json_t *json, TableState *state, Error *err)
{
    return schema_load(arena, json, &state->parts[PART_SCHEMAS], err);
}

static bool read_spec(Arena *arena, const json_t *json, TableState *state, Error *err)
{
    PartitionSpec spec;

    TRY(partition_spec_parse(arena, json, FROM_FILE, &spec, err));
    state->last_partition_id = partition_spec_last_field_id(&spec, state->last_partition_id);

    PartitionSpecEntry stored = partition_spec_entry(arena, &spec, spec.id);
    return entries_add_unique(&state->parts[PART_SPECS], &stored.entry, err);
}

static bool read_sort_order(Arena *arena, const json_t *json, TableState *state, Error *err)
{
    SortOrder order;

    TRY(sort_order_parse(arena, json, FROM_FILE, &order, err));

    Entry entry = sort_order_entry(arena, &order, order.id);
    return entries_add_unique(&state->parts[PART_SORT_ORDERS], &entry, err);
}

static bool check_sequence_number(const Snapshot *snapshot, const TableState *state, Error *err)
{
    if (snapshot->sequence_number > state->last_sequence_number)
        return error_invalid(err, "sequence number %" PRId64 " is above the table's last, %" PRId64,
                             snapshot->sequence_number, state->last_sequence_number);
    return true;
}

static bool read_snapshot(Arena *arena, const json_t *json, TableState *state, Error *err)
{
    Snapshot snapshot;

    TRY(snapshot_parse(arena, json, FROM_FILE, &snapshot, err));
    TRY(check_sequence_number(&snapshot, state, err));
    return entries_add_unique(&state->parts[PART_SNAPSHOTS], &snapshot.entry, err);
}

static bool read_statistics(Arena *arena, const json_t *json, TableState *state, Error *err)
{
    StatisticsFile file;

    TRY(statistics_parse(arena, json, &file, err));
    entries_put(&state->parts[PART_STATISTICS], &file.entry);
    return true;
}

static bool read_partition_statistics(Arena *arena, const json_t *json, TableState *state,
                                      Error *err)
{
    Entry entry;

    TRY(partition_statistics_parse(arena, json, &entry, err));
    entries_put(&state->parts[PART_PARTITION_STATISTICS], &entry);
    return true;
}

static bool read_encryption_key(Arena *arena, const json_t *json, TableState *state, Error *err)
{
    Entry entry;

    TRY(encryption_key_parse(arena, json, &entry, err));
    entries_append(&state->parts[PART_ENCRYPTION_KEYS], &entry);
    return true;
}

static bool check_log_time(const char *key, const EntryList *log, int64_t time_ms, Error *err)
{
    if (history_steps_back(history_last_ms(log), time_ms))
        return error_invalid(err, "\"%s\" is over a minute before the log entry at %" PRId64, key,
                             history_last_ms(log));
    return true;
}

static bool read_log_time(const json_t *json, const char *key, const EntryList *log,
                          int64_t *time_ms, Error *err)
{
    TRY(member_not_negative(json, key, REQUIRED, FROM_FILE, time_ms, err));
    return check_log_time(key, log, *time_ms, err);
}

static bool read_snapshot_log(Arena *arena, const json_t *json, TableState *state, Error *err)
{
    EntryList *log = &state->parts[PART_SNAPSHOT_LOG];
    int64_t timestamp_ms, snapshot_id;
    const char *unknown;

    TRY(read_log_time(json, "timestamp-ms", log, &timestamp_ms, err));
    TRY(field_int64(json, "snapshot-id", REQUIRED, &snapshot_id, err));
    TRY(members_unknown(arena, json, NAMES("timestamp-ms", "snapshot-id"), &unknown, err));

    LogEntry logged = history_snapshot_entry(arena, timestamp_ms, snapshot_id, unknown);
    entries_append(log, &logged.entry);
    return true;
}

static bool read_metadata_log(Arena *arena, const json_t *json, TableState *state, Error *err)
{
    EntryList *log = &state->parts[PART_METADATA_LOG];
    const char *file, *unknown;
    int64_t timestamp_ms;

    TRY(read_log_time(json, "timestamp-ms", log, &timestamp_ms, err));
    TRY(field_string(json, "metadata-file", REQUIRED, &file, err));
    TRY(members_unknown(arena, json, NAMES("timestamp-ms", "metadata-file"), &unknown, err));

    LogEntry logged = history_file_entry(arena, timestamp_ms, arena_strdup(arena, file), unknown);
    entries_append(log, &logged.entry);
    return true;
}

/* What format 1 may leave out. */
static Presence required_from_format_2(const TableState *state)
{
    return state->format_version >= 2 ? REQUIRED : OPTIONAL;
}

static bool read_text(ItemReader *read, Arena *arena, Slice text, TableState *state, Error *err)
{
    CLEANUP(arena_done) Arena scratch = {0};
    json_t *json;

    TRY(jsontext_parse_last_wins(&scratch, text.data, text.len, &json, err));
    return read(arena, json, state, err);
}

/* An item of another version was sound in itself, so it needs only the checks that involve the rest
 * of this file. The items before it come from the same list, so none of them has its id. */
static bool add_known(TablePart part, const void *item, TableState *state, Error *err)
{
    EntryList *list = &state->parts[part];

    if (part == PART_SNAPSHOTS)
        TRY(check_sequence_number(item, state, err));
    if (part >= PART_SNAPSHOT_LOG)
        TRY(check_log_time("timestamp-ms", list, ((const LogEntry *)item)->timestamp_ms, err));
    entries_append(list, item);
    return true;
}

/* Java takes `{}`, or any scalar, for an empty log. */
static bool is_blank(const json_t *log)
{
    return !json_is_array(log) && json_object_size(log) == 0;
}

/* `cut` holds, by part, the elements that are not in the tree. */
static bool read_arrays(Arena *arena, const json_t *json, const SplitArray *cut, TableState *state,
                        Error *err)
{
    static ItemReader *const readers[PART_COUNT] = {
        [PART_SCHEMAS] = read_schema,
        [PART_SPECS] = read_spec,
        [PART_SORT_ORDERS] = read_sort_order,
        [PART_ENCRYPTION_KEYS] = read_encryption_key,
        [PART_SNAPSHOTS] = read_snapshot,
        [PART_STATISTICS] = read_statistics,
        [PART_PARTITION_STATISTICS] = read_partition_statistics,
        [PART_SNAPSHOT_LOG] = read_snapshot_log,
        [PART_METADATA_LOG] = read_metadata_log,
    };

    for (TablePart part = 0; part < PART_COUNT; part++) {
        Presence presence = part <= PART_SORT_ORDERS ? required_from_format_2(state) : OPTIONAL;
        const char *key = table_part_key(part);
        json_t *items = NULL;

        if (!readers[part] || (part >= PART_SNAPSHOT_LOG && is_blank(field_get(json, key))))
            continue;
        TRY(field_array(json, key, presence, JSON_OBJECT, &items, err));
        for (size_t i = 0; i < json_array_size(items); i++) {
            if (!readers[part](arena, json_array_get(items, i), state, err))
                return error_wrap(err, "\"%s\"[%zu]", key, i);
        }
        for (size_t i = 0; i < cut[part].known.count; i++) {
            if (!add_known(part, cut[part].known.items[i], state, err))
                return error_wrap(err, "\"%s\"[%zu]", key, i);
        }
        for (size_t i = 0; i < cut[part].elements.count; i++) {
            if (!read_text(readers[part], arena, cut[part].elements.items[i], state, err))
                return error_wrap(err, "\"%s\"[%zu]", key, cut[part].known.count + i);
        }
    }
    return true;
}

/* Before there were lists of schemas and of specs, format 1 had one of each. */

static bool read_current_schema(Arena *arena, const json_t *json, TableState *state, Error *err)
{
    json_t *only;

    if (field_get(json, "schemas"))
        return field_int32(json, "current-schema-id", REQUIRED, &state->current_schema_id, err);
    TRY(field_object(json, "schema", REQUIRED, &only, err));
    if (!read_schema(arena, only, state, err))
        return error_wrap(err, "\"schema\"");
    return field_int32(only, "schema-id", OPTIONAL, &state->current_schema_id, err);
}

static bool read_default_spec(Arena *arena, const json_t *json, TableState *state, Error *err)
{
    json_t *fields;

    if (field_get(json, "partition-specs"))
        return field_int32(json, "default-spec-id", REQUIRED, &state->default_spec_id, err);
    TRY(field_array(json, "partition-spec", REQUIRED, JSON_OBJECT, &fields, err));

    json_t *only = jsontree_give(arena, json_pack("{s:i,s:O}", "spec-id", 0, "fields", fields));
    return read_spec(arena, only, state, err) || error_wrap(err, "\"partition-spec\"");
}

/* The id 0 always means "unsorted", so some writers leave that order out of the list. */
static bool read_default_sort_order(Arena *arena, const json_t *json, TableState *state, Error *err)
{
    EntryList *orders = &state->parts[PART_SORT_ORDERS];

    if (field_get(json, "sort-orders"))
        TRY(field_int32(json, "default-sort-order-id", REQUIRED, &state->default_sort_order_id,
                        err));
    if (state->default_sort_order_id == UNSORTED_ORDER_ID &&
        !entries_find_id(orders, UNSORTED_ORDER_ID)) {
        Entry unsorted = sort_order_entry(arena, &(SortOrder){.unknown = ""}, UNSORTED_ORDER_ID);

        entries_append(orders, &unsorted);
    }
    return true;
}

static bool read_selection(Arena *arena, const json_t *json, TableState *state, Error *err)
{
    TRY(read_current_schema(arena, json, state, err));
    TRY(read_default_spec(arena, json, state, err));
    TRY(read_default_sort_order(arena, json, state, err));
    TRY(field_int32(json, "last-column-id", REQUIRED, &state->last_column_id, err));
    return field_int32(json, "last-partition-id", required_from_format_2(state),
                       &state->last_partition_id, err);
}

static bool read_ref(Arena *arena, const char *name, const json_t *json, TableState *state,
                     Error *err)
{
    SnapshotRef ref;

    TRY(snapshot_ref_parse(arena, name, json, FROM_FILE, &ref, err));
    if (!entries_find_id(&state->parts[PART_SNAPSHOTS], ref.snapshot_id))
        return error_invalid(err, "there is no snapshot with the id %" PRId64, ref.snapshot_id);
    entries_append(&state->parts[PART_REFS], &ref.entry);
    return true;
}

static bool read_refs(Arena *arena, const json_t *json, TableState *state, Error *err)
{
    json_t *refs = NULL, *member;
    int64_t current_id = ABSENT;
    const char *name;

    TRY(field_object(json, "refs", OPTIONAL, &refs, err));
    json_object_foreach (refs, name, member) {
        if (!read_ref(arena, name, member, state, err))
            return error_wrap(err, "\"refs\": \"%s\"", name);
    }
    TRY(field_int64(json, "current-snapshot-id", OPTIONAL, &current_id, err));

    const SnapshotRef *current = entries_find_name(&state->parts[PART_REFS], MAIN_BRANCH);
    if (current && current->snapshot_id != current_id)
        return error_invalid(err,
                             "\"current-snapshot-id\" is not that of the main branch, %" PRId64,
                             current->snapshot_id);
    if (current || current_id == ABSENT)
        return true;
    if (!entries_find_id(&state->parts[PART_SNAPSHOTS], current_id))
        return error_invalid(
            err, "\"current-snapshot-id\": there is no snapshot with the id %" PRId64, current_id);

    SnapshotRef implied = snapshot_ref_main(arena, current_id);
    entries_append(&state->parts[PART_REFS], &implied.entry);
    return true;
}

static bool read_state(Arena *arena, const json_t *json, const SplitArray *cut, TableState *state,
                       Error *err)
{
    TRY(field_string(json, "table-uuid", required_from_format_2(state), &state->uuid, err));
    TRY(member_location(arena, json, REQUIRED, &state->location, err));

    /* The oldest tables have no UUID, and responses must. One that follows from the location shows
     * two registrations of a table to be one. */
    if (!state->uuid)
        state->uuid = metadata_derive_uuid(arena, state->location);
    if (state->format_version >= 2)
        TRY(member_not_negative(json, "last-sequence-number", REQUIRED, FROM_FILE,
                                &state->last_sequence_number, err));
    if (state->format_version >= 3)
        TRY(member_not_negative(json, "next-row-id", REQUIRED, FROM_FILE, &state->next_row_id,
                                err));

    TRY(read_arrays(arena, json, cut, state, err));
    TRY(read_selection(arena, json, state, err));
    TRY(read_refs(arena, json, state, err));
    TRY(properties_load(arena, json, FROM_FILE, &state->parts[PART_PROPERTIES], err));
    for (TablePart log = PART_SNAPSHOT_LOG; log <= PART_METADATA_LOG; log++)
        TRY(read_log_time(json, "last-updated-ms", &state->parts[log], &state->last_updated_ms,
                          err));
    return members_unknown(arena, json, KNOWN_MEMBERS, &state->unknown, err);
}

static bool parse(Slice text, const SplitArray *cut, Metadata **table, Error *err)
{
    CLEANUP(arena_done) Arena arena = {0};
    int32_t format_version;
    json_t *json;

    TRY(jsontext_parse_last_wins(&arena, text.data, text.len, &json, err));
    TRY(file_kind_check(json, FILE_OF_TABLE, err));
    TRY(field_int32(json, "format-version", REQUIRED, &format_version, err));
    TRY(table_check_format_version(format_version, err));

    Builder builder = builder_new(&arena, format_version);
    TRY(read_state(&arena, json, cut, &builder.state, err));
    TRY(builder_check_selection(&builder, err));
    *table = table_state_freeze(&builder.state);
    return true;
}

/* False if a piece holds too many values for its own size, so that only the whole can be parsed. */
static bool size_pieces(const TableText *text, size_t *bytes)
{
    Slice rest = text->rest;
    size_t largest = 0, count = 0;
    Error ignored;

    TRY(jsontext_check_density(rest.data, rest.len, &ignored));
    for (const SplitArray *array = text->cut; array < text->cut + PART_COUNT; array++) {
        size_t known = array->known.count;

        for (size_t i = 0; i < known + array->elements.count; i++, count++) {
            Slice piece =
                i < known ? array->known.items[i]->json : array->elements.items[i - known];
            size_t tree_bytes = jsontext_tree_bytes(piece.data, piece.len);

            TRY(jsontext_check_density(piece.data, piece.len, &ignored));
            largest = MAX(largest, tree_bytes);
        }
    }
    *bytes =
        jsontext_tree_bytes(rest.data, rest.len) + rest.len + largest + count * BYTES_PER_PIECE;
    return true;
}

const TableText *table_text_split(Arena *arena, Slice whole, const Metadata *earlier)
{
    /* These can be most of a file, and their readers borrow nothing from the tree. */
    static const TablePart parts[] = {PART_SCHEMAS, PART_SNAPSHOTS, PART_SNAPSHOT_LOG,
                                      PART_METADATA_LOG};
    TableText *text = ARENA_NEW(arena, TableText);
    Error err;

    text->whole = whole;
    if (!jsontext_check_density(whole.data, whole.len, &err)) {
        text->too_dense = arena_copy(arena, &err, sizeof err);
        return text;
    }
    if (earlier && schemas_find_too_deep(&earlier->table->parts[PART_SCHEMAS]))
        earlier = NULL; /* Its text would pass for sound where it is not. */
    for (const TablePart *part = parts; part < parts + ARRAY_LEN(parts); part++) {
        text->cut[*part].key = table_part_key(*part);
        if (earlier)
            text->cut[*part].earlier = earlier->table->parts[*part];
    }
    text->rest = json_split_arrays(arena, whole, text->cut, PART_COUNT);
    text->may_parse_whole = whole.len <= MAX_REPARSED_LEN || !size_pieces(text, &text->parse_bytes);
    if (text->may_parse_whole)
        text->parse_bytes = jsontext_tree_bytes(whole.data, whole.len);
    return text;
}

size_t table_text_parse_bytes(const TableText *text)
{
    return text->parse_bytes;
}

bool table_text_parse(const TableText *text, Metadata **table, Error *err)
{
    static const SplitArray nothing_cut[PART_COUNT];

    if (text->too_dense) {
        *err = *text->too_dense;
        return false;
    }
    return parse(text->rest, text->cut, table, err) ||
           (text->may_parse_whole && parse(text->whole, nothing_cut, table, err));
}

bool table_metadata_parse(const char *text, size_t len, Metadata **table, Error *err)
{
    CLEANUP(arena_done) Arena arena = {0};

    return table_text_parse(table_text_split(&arena, (Slice){text, len}, NULL), table, err);
}
