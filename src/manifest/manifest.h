/* Manifest lists and manifests of table formats 1 to 3: bytes in, values out. Fields are found by
 * their ids or, if they have none, by their names. Those we do not know are ignored. Thread-safe.
 *
 * The bytes need not be trusted. A file that is damaged, encrypted, not Avro, or that
 * would cost far more to decode than its size warrants is ERROR_INVALID. One that ends early,
 * exactly where an Avro block does, is read as a shorter file; see manifest/tally.h. */
#pragma once

#include "base/blob.h"
#include "base/error.h"
#include "base/json.h"
#include "base/memory_budget.h"
#include "iceberg/types/column_stats.h"

/* Adds a count from a manifest to a total that is not negative. A file can hold any number, so a
 * negative one adds nothing, and the sum stops at the largest. */
static inline int64_t manifest_add_count(int64_t total, int64_t count)
{
    return count > 0 && __builtin_add_overflow(total, count, &total) ? INT64_MAX : total;
}

typedef enum {
    MANIFEST_CONTENT_DATA,
    MANIFEST_CONTENT_DELETES,
} ManifestContent;

enum {
    MANIFEST_CONTENT_COUNT = MANIFEST_CONTENT_DELETES + 1
};

/* An item of a manifest list. Its length and counts are hints, which may be wrong. */
typedef struct {
    const char *path;
    int64_t length;                                     /* -1 if unknown */
    int64_t added_files, existing_files, deleted_files; /* -1 if unknown */
    int64_t added_rows, existing_rows, deleted_rows;    /* -1 if unknown */
    ManifestContent content;
    int32_t spec_id;                              /* -1 if only the manifest's header can say */
    int64_t added_snapshot_id;                    /* -1 if unknown */
    int64_t sequence_number, min_sequence_number; /* 0 in format 1 */
    int64_t first_row_id;                         /* -1 if it has none */
    bool has_key_metadata;

    /* From manifest_list_read_in_full() alone. */
    bool has_unknown_fields; /* or unusable summaries; they were not kept */
    bool has_summaries;      /* an unpartitioned manifest may have them, and there are none */
    PartitionSummaries summaries;
} ManifestFile;

typedef LIST(ManifestFile) ManifestList;

/* A manifest that a format 1 snapshot names by its path alone, with no list. Borrows the path. */
ManifestFile manifest_file_at(const char *path);

/* With its path and its summaries. */
ManifestFile manifest_file_copy(Arena *arena, const ManifestFile *manifest);

/* The list and its strings belong to the arena. */
MUST_CHECK bool manifest_list_read(Arena *arena, const Blob *bytes, ManifestList *list, Error *err);

/* The same, with partition summaries. */
MUST_CHECK bool manifest_list_read_in_full(Arena *arena, const Blob *bytes, ManifestList *list,
                                           Error *err);

/* The header of a manifest list. */
typedef struct {
    int32_t format_version;
    int64_t snapshot_id, parent_id, sequence_number;
    int64_t first_row_id; /* for format 3 */
    uint8_t sync[16];     /* random */
} ManifestListHead;

/* Writes a list of `fresh`, which was read in full, and then of every record of the list `kept`,
 * unless that is NULL, unchanged in meaning. In format 3, data manifests with no first row id are
 * given ranges from the head's on, in order, and `next_row_id` is where those end. The caller owns
 * `bytes`.
 *
 * ERROR_INVALID if a manifest cannot be carried over whole: it is encrypted, has unknown fields, or
 * lacks a count that the format requires. If `kept` was written here, it is not decoded. */
MUST_CHECK bool manifest_list_write(const ManifestListHead *head, const ManifestList *fresh,
                                    const Blob *kept, Blob **bytes, int64_t *next_row_id,
                                    Error *err);

typedef enum {
    MANIFEST_ENTRY_EXISTING,
    MANIFEST_ENTRY_ADDED,
    MANIFEST_ENTRY_DELETED,
} ManifestEntryStatus;

typedef enum {
    FILE_CONTENT_DATA,
    FILE_CONTENT_POSITION_DELETES,
    FILE_CONTENT_EQUALITY_DELETES,
} FileContent;

/* A data or delete file, with what it inherits from its manifest filled in. */
typedef struct {
    ManifestEntryStatus status;
    const char *file_path;
    const char *file_format; /* as written, in either case */
    FileContent content;
    int32_t spec_id;
    int64_t record_count, file_size;
    int64_t snapshot_id;                           /* -1 if unknown */
    int64_t sequence_number, file_sequence_number; /* -1 if unknown */
    int64_t first_row_id;                          /* -1 if it has none */
    int32_t sort_order_id;                         /* -1 if it has none */
    const char *referenced_data_file;              /* or NULL */
    int64_t content_offset, content_size;          /* of a deletion vector, or -1 */
} ManifestEntry;

/* The entry is valid only during the call. Returning false stops the read, with that error. */
typedef bool ManifestVisitor(void *context, const ManifestEntry *entry, Error *err);

/* Visits every entry in order, deleted ones too. Damage may come to light after some entries were
 * visited. */
MUST_CHECK bool manifest_read(const ManifestFile *manifest, const Blob *bytes,
                              ManifestVisitor *visit, void *context, Error *err);

typedef struct {
    int32_t field_id;
    int64_t size; /* in bytes, or -1 */
    ColumnStats stats;
} ColumnMetrics;

enum {
    /* The column of a position delete file that names data files. */
    DELETE_FILE_PATH_ID = 2147483546,

    /* More than tables have, and few enough that a DataFile's columns take about a megabyte. */
    DATA_FILE_MAX_COLUMNS = 16000,
};

/* Whether a file with the statistics of `kept` columns keeps this one's too. Most only save work,
 * but the bounds of a delete file's paths can decide which data file it applies to. */
static inline bool data_file_keeps_column(size_t kept, int64_t field_id)
{
    return kept < DATA_FILE_MAX_COLUMNS || field_id == DELETE_FILE_PATH_ID;
}

/* All that a manifest says of a file. */
typedef struct {
    ManifestEntry entry;
    PartitionValues partition;
    LIST(ColumnMetrics) columns; /* by field id */
    LIST(int64_t) split_offsets;
    LIST(int32_t) equality_ids;
    Slice key_metadata; /* `data` is NULL if there is none */
} DataFile;

/* The file is valid only during the call. Returning false stops the read, with that error. */
typedef bool DataFileVisitor(void *context, const DataFile *file, Error *err);

/* Like manifest_read(), at a few times the cost. What the widest entry takes is reserved from
 * `memory`, which may be NULL, and a refusal of that is ERROR_UNAVAILABLE. */
MUST_CHECK bool manifest_read_in_full(const ManifestFile *manifest, const Blob *bytes,
                                      MemoryAccount *memory, Deadline deadline,
                                      DataFileVisitor *visit, void *context, Error *err);
