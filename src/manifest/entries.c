/* The entries of a manifest, and what they inherit from its item in the manifest list. */
#include "manifest/entries.h"

#include "base/text.h"
#include "manifest/details.h"
#include "manifest/rows.h"

enum {
    STATUS,
    SNAPSHOT_ID,
    SEQUENCE_NUMBER,
    FILE_SEQUENCE_NUMBER,
    DATA_FILE,
    CONTENT,
    FILE_PATH,
    FILE_FORMAT,
    RECORD_COUNT,
    FILE_SIZE,
    SORT_ORDER_ID,
    FIRST_ROW_ID,
    REFERENCED_FILE,
    CONTENT_OFFSET,
    CONTENT_SIZE,
    DETAILS, /* last, so that they can be left out */
};

static const Column COLUMNS[] = {
    [STATUS] = {COLUMN_TOP, 0, "status", COLUMN_ID, REQUIRED},
    [SNAPSHOT_ID] = {COLUMN_TOP, 1, "snapshot_id", COLUMN_LONG, OPTIONAL},
    [SEQUENCE_NUMBER] = {COLUMN_TOP, 3, "sequence_number", COLUMN_LONG, OPTIONAL},
    [FILE_SEQUENCE_NUMBER] = {COLUMN_TOP, 4, "file_sequence_number", COLUMN_LONG, OPTIONAL},
    [DATA_FILE] = {COLUMN_TOP, DATA_FILE_ID, "data_file", COLUMN_STRUCT, OPTIONAL},
    [CONTENT] = {DATA_FILE_ID, 134, "content", COLUMN_ID, OPTIONAL},
    [FILE_PATH] = {DATA_FILE_ID, 100, "file_path", COLUMN_TEXT, REQUIRED},
    [FILE_FORMAT] = {DATA_FILE_ID, 101, "file_format", COLUMN_TEXT, REQUIRED},
    [RECORD_COUNT] = {DATA_FILE_ID, 103, "record_count", COLUMN_LONG, REQUIRED},
    [FILE_SIZE] = {DATA_FILE_ID, 104, "file_size_in_bytes", COLUMN_LONG, REQUIRED},
    [SORT_ORDER_ID] = {DATA_FILE_ID, 140, "sort_order_id", COLUMN_SIZE, OPTIONAL},
    [FIRST_ROW_ID] = {DATA_FILE_ID, 142, "first_row_id", COLUMN_SIZE, OPTIONAL},
    [REFERENCED_FILE] = {DATA_FILE_ID, 143, "referenced_data_file", COLUMN_TEXT, OPTIONAL},
    [CONTENT_OFFSET] = {DATA_FILE_ID, 144, "content_offset", COLUMN_SIZE, OPTIONAL},
    [CONTENT_SIZE] = {DATA_FILE_ID, 145, "content_size_in_bytes", COLUMN_SIZE, OPTIONAL},
    [DETAILS + DETAIL_PARTITION] = {DATA_FILE_ID, 102, "partition", COLUMN_ENCODED, OPTIONAL},
    [DETAILS + DETAIL_SIZES] = {DATA_FILE_ID, 108, "column_sizes", COLUMN_COUNTS, OPTIONAL},
    [DETAILS + DETAIL_VALUES] = {DATA_FILE_ID, 109, "value_counts", COLUMN_COUNTS, OPTIONAL},
    [DETAILS + DETAIL_NULLS] = {DATA_FILE_ID, 110, "null_value_counts", COLUMN_COUNTS, OPTIONAL},
    [DETAILS + DETAIL_NANS] = {DATA_FILE_ID, 137, "nan_value_counts", COLUMN_COUNTS, OPTIONAL},
    [DETAILS + DETAIL_LOWER] = {DATA_FILE_ID, 125, "lower_bounds", COLUMN_BOUNDS, OPTIONAL},
    [DETAILS + DETAIL_UPPER] = {DATA_FILE_ID, 128, "upper_bounds", COLUMN_BOUNDS, OPTIONAL},
    [DETAILS + DETAIL_KEY_METADATA] = {DATA_FILE_ID, 131, "key_metadata", COLUMN_ENCODED, OPTIONAL},
    [DETAILS +
        DETAIL_SPLIT_OFFSETS] = {DATA_FILE_ID, 132, "split_offsets", COLUMN_ENCODED, OPTIONAL},
    [DETAILS + DETAIL_EQUALITY_IDS] = {DATA_FILE_ID, 135, "equality_ids", COLUMN_ENCODED, OPTIONAL},
};

typedef struct {
    const ManifestFile *manifest;
    MemoryAccount *memory;
    Deadline deadline;
    ManifestVisitor *visit_entry; /* only one of these three is set */
    DataFileVisitor *visit_file;
    EncodedFileVisitor *visit_encoded;
    Details *details;
    void *context;
    bool needs_small_blocks;
    int32_t spec_id;
    int64_t next_row_id; /* negative if there is none */
} Walk;

/* Only an added file inherits its number, except that everything from format 1 has 0. */
static int64_t inherit_sequence_number(const ManifestFile *manifest, const Cell *row, Cell own)
{
    bool inherits = row[STATUS].number == MANIFEST_ENTRY_ADDED || manifest->sequence_number == 0;

    return cell_number_or(own, inherits ? manifest->sequence_number : -1);
}

/* A manifest's range of row ids covers its added and existing rows, so a deleted file takes none.
 * Like Iceberg Java, this adds a negative count of rows as it is. */
static int64_t inherit_row_id(Walk *walk, Cell own, const ManifestEntry *entry)
{
    int64_t inherited = walk->next_row_id;

    if (walk->manifest->first_row_id < 0 || entry->content != FILE_CONTENT_DATA)
        return -1;
    if (own.present || entry->status == MANIFEST_ENTRY_DELETED || inherited < 0)
        return cell_number_or(own, -1);
    if (__builtin_add_overflow(inherited, entry->record_count, &walk->next_row_id))
        walk->next_row_id = -1;
    return inherited;
}

static bool visit_row(void *context, const Cell *row, Error *err)
{
    Walk *walk = context;
    const ManifestFile *manifest = walk->manifest;
    int64_t status = row[STATUS].number, content = cell_number_or(row[CONTENT], FILE_CONTENT_DATA);

    if (status > MANIFEST_ENTRY_DELETED)
        return error_invalid(err, "an entry has the unknown \"status\" %" PRId64, status);
    if (content > FILE_CONTENT_EQUALITY_DELETES)
        return error_invalid(err, "an entry has the unknown \"content\" %" PRId64, content);

    ManifestEntry entry = {
        .status = (ManifestEntryStatus)status,
        .file_path = row[FILE_PATH].text,
        .file_format = row[FILE_FORMAT].text,
        .content = (FileContent)content,
        .spec_id = walk->spec_id,
        .record_count = row[RECORD_COUNT].number,
        .file_size = row[FILE_SIZE].number,
        .snapshot_id = cell_number_or(row[SNAPSHOT_ID], manifest->added_snapshot_id),
        .sequence_number = inherit_sequence_number(manifest, row, row[SEQUENCE_NUMBER]),
        .file_sequence_number = inherit_sequence_number(manifest, row, row[FILE_SEQUENCE_NUMBER]),
        .sort_order_id = (int32_t)cell_number_or(row[SORT_ORDER_ID], -1),
        .referenced_data_file = row[REFERENCED_FILE].text,
        .content_offset = cell_number_or(row[CONTENT_OFFSET], -1),
        .content_size = cell_number_or(row[CONTENT_SIZE], -1),
    };
    entry.first_row_id = inherit_row_id(walk, row[FIRST_ROW_ID], &entry);
    if (walk->visit_entry)
        return walk->visit_entry(walk->context, &entry, err);

    const DataFile *file;
    TRY(details_read(walk->details, &entry, &row[DETAILS], &file, err));
    if (walk->visit_encoded)
        return walk->visit_encoded(walk->context, file, row[ARRAY_LEN(COLUMNS)].encoded, err);
    return walk->visit_file(walk->context, file, err);
}

/* Format 1 may leave it out, and then means the table's first spec. */
static int32_t read_spec_id(Arena *arena, const Container *container)
{
    const char *text = "0";
    Error ignored;
    int64_t id;

    if (!container_metadata(arena, container, "partition-spec-id", &text, &ignored) ||
        !text_to_int(text, &id) || id < 0 || id > INT32_MAX)
        return 0;
    return (int32_t)id;
}

static bool read_entries(Walk walk, const Blob *bytes, Error *err)
{
    CLEANUP(arena_done) Arena scratch = {0};
    CLEANUP(counted_arena_done) CountedArena lists = {{walk.memory, 0}, .deadline = walk.deadline};
    const ManifestFile *manifest = walk.manifest;
    Container container;

    walk.spec_id = manifest->spec_id;
    walk.next_row_id = manifest->first_row_id;
    TRY(container_open(&scratch, bytes, &container, err));
    if (walk.needs_small_blocks)
        codec_refuse_large_blocks(container.codec);
    if (walk.spec_id < 0)
        walk.spec_id = read_spec_id(&scratch, &container);
    if (!walk.visit_entry)
        walk.details = details_open(&scratch, &lists, &container, &COLUMNS[DETAILS]);
    return rows_read(&container, COLUMNS, walk.details ? ARRAY_LEN(COLUMNS) : DETAILS, &lists,
                     visit_row, &walk, err);
}

bool manifest_read(const ManifestFile *manifest, const Blob *bytes, ManifestVisitor *visit,
                   void *context, Error *err)
{
    return read_entries((Walk){manifest, .visit_entry = visit, .context = context}, bytes, err);
}

bool manifest_read_in_full(const ManifestFile *manifest, const Blob *bytes, MemoryAccount *memory,
                           Deadline deadline, DataFileVisitor *visit, void *context, Error *err)
{
    Walk walk = {manifest, memory, deadline, .visit_file = visit, .context = context};

    return read_entries(walk, bytes, err);
}

bool manifest_read_small_blocks(const ManifestFile *manifest, const Blob *bytes,
                                MemoryAccount *memory, Deadline deadline, DataFileVisitor *visit,
                                void *context, Error *err)
{
    Walk walk = {manifest, memory, deadline, .visit_file = visit, .context = context};

    walk.needs_small_blocks = true;
    return read_entries(walk, bytes, err);
}

bool manifest_read_encoded(const ManifestFile *manifest, const Blob *bytes, MemoryAccount *memory,
                           Deadline deadline, EncodedFileVisitor *visit, void *context, Error *err)
{
    Walk walk = {manifest, memory, deadline, .visit_encoded = visit, .context = context};

    return read_entries(walk, bytes, err);
}
