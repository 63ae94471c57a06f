/* The schema of a table or a view. It lives in an arena and borrows from the JSON tree that it was
 * read from. Failures are ERROR_INVALID. */
#pragma once

#include "iceberg/core/entries.h"
#include "iceberg/core/members.h"
#include "iceberg/types/type.h"

typedef struct {
    int32_t id; /* as it was given, or 0 */
    Type root;
    LIST(int32_t) identifier_ids; /* ascending */
    int32_t highest_field_id;

    LIST(Field *) fields; /* at every depth; the lookups hold positions in this */
    HashMap by_id, by_path, by_short_path;
} Schema;

/* A schema as metadata holds it. */
typedef struct {
    Entry entry;
    size_t column_count; /* at every depth */
    bool is_too_deep; /* for a file's list of schemas; format 1's lone schema lies a level higher */
} SchemaEntry;

/* Ids and paths are unique in the result, and its identifier fields are fit to be such. */
MUST_CHECK bool schema_parse(Arena *arena, const json_t *json, Origin origin, Schema **schema,
                             Error *err);

/* Reads a schema of a metadata file, and adds a SchemaEntry to the draft under its own id. */
MUST_CHECK bool schema_load(Arena *arena, const json_t *json, EntryList *draft, Error *err);

/* These return NULL if there is no such field. A path may leave out the "element" or "value" in
 * front of a struct's fields. */
const Field *schema_find_id(const Schema *schema, int32_t id);
const Field *schema_find_path(const Schema *schema, const char *path);

/* Refuses types and defaults that the table format does not have. */
MUST_CHECK bool schema_check_format(const Schema *schema, int32_t format_version, Error *err);

/* Numbers the fields from 1, as a new table's are. Returns the new id for each old one. */
HashMap schema_renumber(Arena *arena, Schema *schema);

/* The id comes first in the text: equal schemas have equal text from the first comma on. */
SchemaEntry schema_entry(Arena *arena, const Schema *schema, int32_t id);

/* The first in the list that is too deep for it; or NULL. */
const SchemaEntry *schemas_find_too_deep(const EntryList *schemas);

/* Puts `identifier_ids` in order, without repeats. */
void schema_sort_identifiers(Schema *schema);
