/* Reads the records of an Avro file as rows of chosen fields, straight from their bytes.
 *
 * All reading goes through here, and avro-c only writes (manifest/record.h), because a table's
 * writer controls these bytes. avro-c allocates whatever a length asks for, reports failures
 * through a buffer that threads share, and drops the field ids by which Iceberg identifies fields.
 * It also builds every value of a record, whereas this reader steps over the fields that nobody
 * asked for. */
#pragma once

#include "base/field.h"
#include "manifest/column_map.h"
#include "manifest/container.h"
#include "manifest/nested.h"

typedef enum {
    COLUMN_TEXT, /* UTF-8; if it is optional, empty text counts as null */
    COLUMN_LONG,
    COLUMN_SIZE,    /* an optional long, which counts as null if it is negative */
    COLUMN_ID,      /* an int that is not negative */
    COLUMN_STRUCT,  /* holds other columns, and has no value of its own */
    COLUMN_COUNTS,  /* a ColumnMap */
    COLUMN_BOUNDS,  /* a ColumnMap that holds bounds */
    COLUMN_ENCODED, /* of any type, and left for manifest/nested.h to read */
} ColumnType;

/* The `parent_id` of a field of the record itself. */
enum {
    COLUMN_TOP = -1
};

typedef struct {
    int32_t parent_id; /* of the struct that holds the field */
    int32_t id;
    const char *name;
    ColumnType type;
    Presence presence;
} Column;

typedef struct {
    bool present; /* false if the field is null, or the file has no such field */
    int64_t number;
    const char *text;
    const ColumnMap *map;
    Encoded encoded;
} Cell;

static inline int64_t cell_number_or(Cell cell, int64_t fallback)
{
    return cell.present ? cell.number : fallback;
}

/* Puts the field's id and name in front of the message. */
static inline bool column_failed(const Column *column, Error *err)
{
    return error_wrap(err, "field %d (\"%s\")", column->id, column->name);
}

/* `row` has a cell for each column, and then one with the whole record, encoded. It is valid only
 * during the call. */
typedef bool RowVisitor(void *context, const Cell *row, Error *err);

/* Reads the container to its end. `lists` holds the maps, and may be NULL if no column is one.
 * ERROR_INVALID, a refusal of memory, or the visitor's error as it was. */
MUST_CHECK bool rows_read(Container *container, const Column *columns, size_t column_count,
                          CountedArena *lists, RowVisitor *visit, void *context, Error *err);
