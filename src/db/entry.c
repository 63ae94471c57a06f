#include "db/entry.h"

#include "base/text.h"
#include "db/listing.h"
#include "db/permission.h"
#include "db/query.h"

#define COLUMNS "id, version, kind, metadata_location, " SQL_PERMISSIONS_OF("entry")
#define FIND(warehouse_id, path, name, is_function)                                                \
    "SELECT " COLUMNS " FROM growler.entry WHERE name = " name " AND is_function = " is_function   \
    " AND namespace_id = (SELECT id FROM growler.namespace WHERE warehouse_id = " warehouse_id     \
    " AND path = " path ")"

static EntryRow decode(const Rows *rows, size_t row)
{
    if (row >= rows->count)
        return (EntryRow){0};
    return (EntryRow){rows_int(rows, row, 0), rows_int(rows, row, 1), rows_text(rows, row, 2),
                      rows_text(rows, row, 3), rows_text(rows, row, 4)};
}

static const Statement FIND_FOR[] = {
    [ENTRY_READ] = {"entry_read", FIND("$1", "$2", "$3", "$4")},
    [ENTRY_CHANGE] = {"entry_change", FIND("$1", "$2", "$3", "$4") " FOR UPDATE"},
};

bool db_entry_find(DbSession *session, const EntryKey *key, EntryUse use, EntryRow *row, Error *err)
{
    Rows rows;

    TRY(query(session, &FIND_FOR[use],
              PARAMS(param_int(session, key->warehouse_id), key->namespace_path, key->name,
                     param_bool(key->is_function)),
              &rows, err));
    *row = decode(&rows, 0);
    return true;
}

/* One row for each key, in order. The LIMIT keeps the planner to one index probe for each. */
static const Statement FIND_MANY = {
    "entry_read_many",
    "SELECT found.* FROM unnest($1::bigint[], $2::text[], $3::text[], $4::boolean[])"
    " WITH ORDINALITY AS k (w, p, n, f)"
    " LEFT JOIN LATERAL (" FIND("k.w", "k.p", "k.n", "k.f") " LIMIT 1) AS found ON true"
                                                            " ORDER BY k.ordinality",
};

bool db_entry_find_many(DbSession *session, const EntryKey *keys, size_t count, EntryRow *found,
                        Error *err)
{
    StringList ids = {0}, paths = {0}, names = {0}, functions = {0};
    Rows rows;

    if (count == 1)
        return db_entry_find(session, keys, ENTRY_READ, found, err);
    for (size_t i = 0; i < count; i++) {
        LIST_PUSH(session->arena, &ids, param_int(session, keys[i].warehouse_id));
        LIST_PUSH(session->arena, &paths, keys[i].namespace_path);
        LIST_PUSH(session->arena, &names, keys[i].name);
        LIST_PUSH(session->arena, &functions, param_bool(keys[i].is_function));
    }
    TRY(query(session, &FIND_MANY,
              PARAMS(param_texts(session, &ids), param_texts(session, &paths),
                     param_texts(session, &names), param_texts(session, &functions)),
              &rows, err));
    for (size_t i = 0; i < count; i++)
        found[i] = decode(&rows, i);
    return true;
}

static const Statement FIND_ID = {
    "entry_find_id",
    "SELECT found.*, n.warehouse_id, n.path FROM growler.namespace n JOIN (SELECT " COLUMNS
    ", name, namespace_id FROM growler.entry WHERE id = $1) AS found ON n.id = namespace_id",
};

bool db_entry_find_id(DbSession *session, int64_t id, EntryRow *row, EntryKey *key, Error *err)
{
    Rows rows;

    TRY(query(session, &FIND_ID, PARAMS(param_int(session, id)), &rows, err));
    *row = decode(&rows, 0);
    if (row->id)
        *key = (EntryKey){rows_int(&rows, 0, 7), rows_text(&rows, 0, 8), rows_text(&rows, 0, 5),
                          text_equal(row->kind, "function")};
    return true;
}

static const Statement LOCK = {
    "entry_lock",
    "SELECT version FROM growler.entry WHERE id = $1 FOR NO KEY UPDATE",
};

bool db_entry_lock(DbSession *session, int64_t id, int64_t *version, Error *err)
{
    Rows rows;

    TRY(query(session, &LOCK, PARAMS(param_int(session, id)), &rows, err));
    *version = rows.count ? rows_int(&rows, 0, 0) : 0;
    return true;
}

static const Statement LOCK_MANY = {
    "entry_lock_many",
    "SELECT ordinality, version FROM"
    " (SELECT * FROM unnest($1::bigint[]) WITH ORDINALITY AS k (id) ORDER BY id OFFSET 0) AS k,"
    " LATERAL (SELECT version FROM growler.entry WHERE id = k.id FOR NO KEY UPDATE) AS locked",
};

bool db_entry_lock_many(DbSession *session, const int64_t *ids, size_t count, int64_t *versions,
                        Error *err)
{
    Rows rows;

    TRY(query(session, &LOCK_MANY, PARAMS(param_ints(session, ids, count)), &rows, err));
    for (size_t i = 0; i < count; i++)
        versions[i] = 0;
    for (size_t i = 0; i < rows.count; i++)
        versions[rows_int(&rows, i, 0) - 1] = rows_int(&rows, i, 1);
    return true;
}

static const Statement INSERT = {
    "entry_insert",
    "INSERT INTO growler.entry (namespace_id, name, kind, metadata_location, location, uuid)"
    " VALUES ($1, $2, $3, $4, $5, $6) RETURNING " COLUMNS,
};

bool db_entry_insert(DbSession *session, int64_t namespace_id, const char *name, const char *kind,
                     const EntryPointer *pointer, EntryRow *row, Error *err)
{
    Rows rows;

    TRY(query(session, &INSERT,
              PARAMS(param_int(session, namespace_id), name, kind, pointer->metadata_location,
                     pointer->location, pointer->uuid),
              &rows, err));
    *row = decode(&rows, 0);
    return true;
}

static const Statement UNDROP = {
    "entry_undrop",
    "INSERT INTO growler.entry"
    " (id, version, namespace_id, name, kind, metadata_location, location, uuid)"
    " OVERRIDING SYSTEM VALUE VALUES ($1, $2, $3, $4, 'table', $5, $6, $7)"
    " ON CONFLICT (id) DO NOTHING RETURNING " COLUMNS,
};

bool db_entry_undrop(DbSession *session, const EntryRow *was, int64_t namespace_id,
                     const char *name, const EntryPointer *pointer, EntryRow *row, Error *err)
{
    Rows rows;

    TRY(query(session, &UNDROP,
              PARAMS(param_int(session, was->id), param_int(session, was->version + 1),
                     param_int(session, namespace_id), name, pointer->metadata_location,
                     pointer->location, pointer->uuid),
              &rows, err));
    if (rows.count == 0)
        return error_set_named(err, ERROR_NOT_FOUND, "NoSuchDroppedTable",
                               "The table has just been brought back by another request");
    *row = decode(&rows, 0);
    return true;
}

static const Statement SWAP = {
    "entry_swap",
    "UPDATE growler.entry"
    " SET metadata_location = $3, location = $4, uuid = $5, version = version + 1"
    " WHERE id = $1 AND version = $2",
};

void db_entry_swap(DbSession *session, const EntryRow *seen, const EntryPointer *pointer,
                   bool *swapped)
{
    query_defer(session, &SWAP,
                PARAMS(param_int(session, seen->id), param_int(session, seen->version),
                       pointer->metadata_location, pointer->location, pointer->uuid),
                swapped);
}

static const Statement SET_POINTERS = {
    "entry_set_pointers",
    "UPDATE growler.entry SET metadata_location = next.file, location = next.location,"
    " uuid = next.uuid, version = version + 1"
    " FROM unnest($1::bigint[], $2::text[], $3::text[], $4::uuid[])"
    " AS next (id, file, location, uuid) WHERE entry.id = next.id",
};

bool db_entry_set_pointers(DbSession *session, const int64_t *ids, const EntryPointer *pointers,
                           size_t count, Error *err)
{
    Params *rows = ARENA_ARRAY(session->arena, Params, count);

    for (size_t i = 0; i < count; i++)
        rows[i] =
            params_keep(session, PARAMS(param_int(session, ids[i]), pointers[i].metadata_location,
                                        pointers[i].location, pointers[i].uuid));
    return count == 0 ||
           query(session, &SET_POINTERS, params_by_column(session, rows, count), NULL, err);
}

static const Statement MOVE = {
    "entry_move",
    "UPDATE growler.entry SET namespace_id = $2, name = $3, version = version + 1 WHERE id = $1",
};

bool db_entry_move(DbSession *session, int64_t id, int64_t namespace_id, const char *name,
                   Error *err)
{
    return query(session, &MOVE,
                 PARAMS(param_int(session, id), param_int(session, namespace_id), name), NULL, err);
}

static const Statement DELETE = {"entry_delete", "DELETE FROM growler.entry WHERE id = $1"};

bool db_entry_delete(DbSession *session, int64_t id, Error *err)
{
    return query(session, &DELETE, PARAMS(param_int(session, id)), NULL, err);
}

/* clang-format off */
#define LIST_WHERE(condition) \
    "SELECT name FROM " SQL_IN_ORDER("entry", "namespace_id = $1 AND name > $3" condition, "name") \
    " AS entry WHERE kind = $2 ORDER BY name LIMIT $4"
/* clang-format on */

static const Statement LIST_TABLES = {"entry_list_tables", LIST_WHERE("")};

/* The condition lets the plan use an index that leaves tables out. */
static const Statement LIST_OTHERS = {"entry_list_others",
                                      LIST_WHERE(" AND kind = $2 AND kind <> 'table'")};

/* The caller inherits nothing here, or it would have no viewers, so only grants on entries count,
 * and each of those includes read.
 * The index gives each viewer's in the order of their names, and a page of each is merged. */
static const Statement LIST_GRANTED = {
    "entry_list_granted",
    "SELECT DISTINCT entry_name FROM unnest($5::bigint[]) AS viewer, LATERAL ("
    " SELECT DISTINCT entry_name FROM growler.permission WHERE grantee_id = viewer"
    " AND entry_namespace_id = $1 AND entry_kind = $2 AND entry_name > $3"
    " ORDER BY entry_name LIMIT $4) AS page ORDER BY entry_name LIMIT $4",
};

bool db_entry_list(DbSession *session, int64_t namespace_id, const char *kind,
                   const StringList *viewers, const char *after, int64_t limit, StringList *names,
                   Error *err)
{
    const char *parent = param_int(session, namespace_id), *count = param_int(session, limit);
    Rows rows;

    if (viewers)
        TRY(query(session, &LIST_GRANTED,
                  PARAMS(parent, kind, after, count, param_texts(session, viewers)), &rows, err));
    else
        TRY(query(session, text_equal(kind, "table") ? &LIST_TABLES : &LIST_OTHERS,
                  PARAMS(parent, kind, after, count), &rows, err));
    *names = rows_texts(session, &rows);
    return true;
}

/* clang-format off */
static const Statement LIST_UNDER = {
    "entry_list_under",
    "SELECT found.*, path FROM (SELECT id, path FROM growler.namespace WHERE warehouse_id = $1"
    "  AND " SQL_PATH_IS_WITHIN("path", "$2") " ORDER BY path OFFSET 0) AS inside,"
    " LATERAL (SELECT " COLUMNS ", name FROM growler.entry"
    "  WHERE namespace_id = inside.id AND kind = 'table' LIMIT $3) AS found"
    " ORDER BY path, name LIMIT $3",
};
/* clang-format on */

bool db_entry_list_tables_under(DbSession *session, int64_t warehouse_id, const char *path,
                                int64_t limit, KeyedRows *tables, Error *err)
{
    Rows rows;

    TRY(query(session, &LIST_UNDER,
              PARAMS(param_int(session, warehouse_id), path, param_int(session, limit)), &rows,
              err));
    *tables = (KeyedRows){0};
    for (size_t i = 0; i < rows.count; i++) {
        EntryKey key = {warehouse_id, rows_text(&rows, i, 6), .name = rows_text(&rows, i, 5)};

        LIST_PUSH(session->arena, tables, (KeyedRow){key, decode(&rows, i)});
    }
    return true;
}

static const Statement SHARED = {
    "entry_shared",
    "SELECT FROM growler.entry WHERE uuid = $2"
    " AND (id <> $1 OR metadata_location = ANY ($3)) UNION ALL SELECT FROM growler.dropped"
    " WHERE uuid = $2 AND metadata_location = ANY ($3) LIMIT 1",
};

bool db_entry_is_shared(DbSession *session, int64_t id, const char *uuid, const StringList *files,
                        bool *is_shared, Error *err)
{
    Rows rows;

    TRY(query(session, &SHARED, PARAMS(param_int(session, id), uuid, param_texts(session, files)),
              &rows, err));
    *is_shared = rows.count > 0;
    return true;
}
