#include "db/history.h"

#include "base/random.h"
#include "db/query.h"

/* A COMMIT whose reply was lost may still be on its way, so the absence of its row proves nothing
 * until its transaction is over. The writer holds this lock until then. Unlike a lock on the
 * changed row, it also serves changes that create or delete the row. */
#define LOCK_CHANGE(id)                                                                            \
    "pg_advisory_xact_lock(" CHANGE_LOCK_CLASS ", (" id " & 2147483647)::integer)"

#define INSERT                                                                                     \
    "INSERT INTO growler.history (change_id, principal, engine, fingerprint, operation,"           \
    " warehouse_id, object_id, version, namespace, name, metadata_location, detail, effects,"      \
    " ref_moves, snapshot_ids) "

static Params encode(DbSession *session, const HistoryRow *row, const char *change_id)
{
    const SnapshotIds *added = &row->effects.added_snapshots;

    return params_keep(
        session, PARAMS(row->change_id ? row->change_id : change_id, row->principal, row->engine,
                        row->fingerprint, row->operation, param_int(session, row->warehouse_id),
                        param_int(session, row->object_id), param_int(session, row->version),
                        row->namespace_path, row->name, row->metadata_location, row->detail,
                        row->effects.json, row->effects.ref_moves,
                        added->count ? param_ints(session, added->items, added->count) : NULL));
}

/* clang-format off */
#define INSERT_MANY \
    INSERT "SELECT c, p, en, f, o, w, i, v, ns, n, m, d, ef, r, s::bigint[] FROM unnest(" \
    "$1::uuid[], $2::text[], $3::text[], $4::text[], $5::text[], $6::bigint[], $7::bigint[]," \
    " $8::bigint[], $9::text[], $10::text[], $11::text[], $12::text[], $13::text[]," \
    " $14::text[], $15::text[]) AS given (c, p, en, f, o, w, i, v, ns, n, m, d, ef, r, s)"

static const Statement ADD_MARKER = {
    "history_add_marker",
    INSERT "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)"
    " RETURNING id, " LOCK_CHANGE("id"),
};

static const Statement ADD_MARKER_AND_MORE = {
    "history_add_marker_and_more",
    "WITH added AS (" INSERT_MANY " RETURNING id)"
    " SELECT id, " LOCK_CHANGE("id") " FROM (SELECT id FROM added LIMIT 1) AS marker",
};
/* clang-format on */

static const Statement ADD_MORE = {"history_add_more", INSERT_MANY};

static Params encode_arrays(DbSession *session, const HistoryRow *rows, size_t count,
                            const char *change_id)
{
    Params *encoded = ARENA_ARRAY(session->arena, Params, count);

    for (size_t i = 0; i < count; i++)
        encoded[i] = encode(session, &rows[i], change_id);
    return params_by_column(session, encoded, count);
}

static bool add_with_marker(DbSession *session, const HistoryRow *rows, size_t count, Error *err)
{
    const char *change_id = rows->change_id ? rows->change_id : random_uuid(session->arena);
    Params params = count == 1 ? encode(session, rows, change_id)
                               : encode_arrays(session, rows, count, change_id);
    Rows added;

    TRY(query(session, count == 1 ? &ADD_MARKER : &ADD_MARKER_AND_MORE, params, &added, err));
    session->marker.change_id = change_id;
    session->marker.row_id = rows_int(&added, 0, 0);
    return true;
}

bool db_history_add(DbSession *session, const HistoryRow *rows, size_t count, Error *err)
{
    if (count == 0)
        return true;
    if (!session->marker.change_id)
        return add_with_marker(session, rows, count, err);
    query_defer(session, &ADD_MORE, encode_arrays(session, rows, count, session->marker.change_id),
                NULL);
    return true;
}

static const Statement FIND_REQUEST = {
    "history_find_request",
    "SELECT object_id FROM growler.history WHERE fingerprint = $1"
    " AND EXISTS (SELECT FROM growler.entry WHERE entry.id = object_id OFFSET 0) LIMIT 1",
};

bool db_history_find_request(DbSession *session, const char *fingerprint, int64_t *entry_id,
                             Error *err)
{
    Rows rows;

    TRY(query(session, &FIND_REQUEST, PARAMS(fingerprint), &rows, err));
    *entry_id = rows.count ? rows_int(&rows, 0, 0) : 0;
    return true;
}

static const Statement AWAIT = {"history_await", "SELECT " LOCK_CHANGE("$1::bigint")};

/* After a crash, another transaction can be given the same id. */
static const Statement FIND = {
    "history_find",
    "SELECT FROM growler.history WHERE id = $1 AND change_id = $2",
};

bool db_history_await(DbSession *session, int64_t row_id, const char *change_id, bool *committed,
                      Error *err)
{
    const char *id = param_int(session, row_id);
    Rows rows;

    /* Two statements, so that the second sees what happened while the first waited. */
    TRY(query(session, &AWAIT, PARAMS(id), NULL, err));
    TRY(query(session, &FIND, PARAMS(id, change_id), &rows, err));
    *committed = rows.count > 0;
    return true;
}
