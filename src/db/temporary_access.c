#include "db/temporary_access.h"

#include "db/overlap.h"
#include "db/query.h"

#define KEY_PARAMS(session, key)                                                                   \
    param_int(session, (key)->table.warehouse_id), (key)->principal, (key)->table.namespace_path,  \
        (key)->table.name

/* Not by now(), which would let the planner read every unexpired row through the index of times. */
#define IS_UNEXPIRED "expires_at > clock_timestamp()"

#define INSERT                                                                                     \
    "INSERT INTO growler.pass (warehouse_id, principal, namespace, name, location, expires_at,"    \
    " rests_on_create)"                                                                            \
    " SELECT $1, $2, $3, $4, location, now() + make_interval(secs => $5),"

static const Statement ADD = {"temporary_access_add",
                              INSERT " true FROM unnest($6::text[]) AS location"};

bool db_temporary_access_add_staged(DbSession *session, const TemporaryAccessKey *key,
                                    const StringList *locations, int64_t lifetime_s, Error *err)
{
    return query(session, &ADD,
                 PARAMS(KEY_PARAMS(session, key), param_int(session, lifetime_s),
                        param_texts(session, locations)),
                 NULL, err);
}

static const Statement ADD_DROPPED = {
    "temporary_access_add_dropped",
    INSERT
    " $7 FROM growler.claim WHERE entry_id = $6 AND is_current AND location NOT LIKE 'file:%'"
    " AND NOT growler.overlap(ARRAY[location],"
    "  ARRAY(SELECT location FROM growler.borrowed_location WHERE entry_id = $6))",
};

bool db_temporary_access_add_dropped(DbSession *session, const TemporaryAccessKey *key,
                                     int64_t entry_id, bool needs_create, int64_t lifetime_s,
                                     Error *err)
{
    return query(session, &ADD_DROPPED,
                 PARAMS(KEY_PARAMS(session, key), param_int(session, lifetime_s),
                        param_int(session, entry_id), param_bool(needs_create)),
                 NULL, err);
}

/* Only the latest few are given, since they must all fit in one session policy. */
static const Statement LOCATIONS = {
    "temporary_access_locations",
    "SELECT location, bool_or(rests_on_create)::integer FROM growler.pass"
    " WHERE warehouse_id = $1 AND principal = $2"
    " AND namespace = $3 AND name = $4 AND " IS_UNEXPIRED
    " GROUP BY location ORDER BY max(issued_at) DESC, location LIMIT 5",
};

bool db_temporary_access_locations(DbSession *session, const TemporaryAccessKey *key,
                                   StringList *locations, bool *needs_create, Error *err)
{
    Rows rows;

    TRY(query(session, &LOCATIONS, PARAMS(KEY_PARAMS(session, key)), &rows, err));
    *locations = rows_texts(session, &rows);
    *needs_create = false;
    for (size_t i = 0; i < rows.count; i++)
        *needs_create |= rows_int(&rows, i, 1) != 0;
    return true;
}

/* clang-format off */
static const Statement FIND_TABLES = {
    "temporary_access_find_tables",
    "SELECT DISTINCT namespace, name FROM (" SQL_AT_OR_ABOVE("pass", "ARRAY[$3]") ") AS pass"
    " WHERE warehouse_id = $1 AND principal = $2 AND " IS_UNEXPIRED " LIMIT 8",
};
/* clang-format on */

bool db_temporary_access_find_tables(DbSession *session, int64_t warehouse_id,
                                     const char *principal, const char *location,
                                     EntryKeyList *tables, Error *err)
{
    Rows rows;

    TRY(query(session, &FIND_TABLES, PARAMS(param_int(session, warehouse_id), principal, location),
              &rows, err));
    for (size_t i = 0; i < rows.count; i++)
        LIST_PUSH(session->arena, tables,
                  (EntryKey){warehouse_id, rows_text(&rows, i, 0), rows_text(&rows, i, 1), false});
    return true;
}

static const Statement EXPIRE = {
    "temporary_access_expire",
    "DELETE FROM growler.pass WHERE ctid = ANY (ARRAY(SELECT ctid FROM growler.pass"
    " WHERE expires_at < now() LIMIT 5000 FOR UPDATE SKIP LOCKED))",
};

bool db_temporary_access_expire(DbSession *session, Error *err)
{
    return query(session, &EXPIRE, NO_PARAMS, NULL, err);
}
