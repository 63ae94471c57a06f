#include "db/table_swap.h"

#include "db/query.h"

/* clang-format off */
#define MOVE_TO(file, commits) \
    "UPDATE growler.entry SET metadata_location = " file ", version = version + " commits

/* The `+ 0` keeps the planner from choosing the index of names, and reading a whole namespace. */
#define IS_AS_SEEN(id, version, file, warehouse_id, path) \
    "id = " id " AND version = " version " AND metadata_location = " file " AND namespace_id + 0 =" \
    " (SELECT id FROM growler.namespace WHERE warehouse_id = " warehouse_id " AND path = " path ")"

static const Statement SWAP = {
    "table_swap",
    MOVE_TO("$6", "$7") " WHERE " IS_AS_SEEN("$1", "$2", "$3", "$4", "$5"),
};

static const Statement SWAP_UNLOCKED = {
    "table_swap_unlocked",
    MOVE_TO("next_file", "commits")
    " FROM unnest($1::bigint[], $2::bigint[], $3::text[], $4::bigint[], $5::text[], $6::text[],"
    "  $7::bigint[]) WITH ORDINALITY AS given (i, v, f, w, p, next_file, commits),"
    " LATERAL (SELECT ctid FROM growler.entry WHERE " IS_AS_SEEN("i", "v", "f", "w", "p")
    "  FOR NO KEY UPDATE SKIP LOCKED) AS locked"
    " WHERE entry.ctid = locked.ctid RETURNING ordinality",
};
/* clang-format on */

static Params encode(DbSession *session, const TableSwap *swap)
{
    return params_keep(session,
                       PARAMS(param_int(session, swap->seen.id),
                              param_int(session, swap->seen.version), swap->seen.metadata_location,
                              param_int(session, swap->key.warehouse_id), swap->key.namespace_path,
                              swap->next_file, param_int(session, swap->commits)));
}

void db_table_swap(DbSession *session, const TableSwap *swap, bool *swapped)
{
    query_defer(session, &SWAP, encode(session, swap), swapped);
}

bool db_table_swap_unlocked(DbSession *session, const TableSwap *swaps, size_t count, bool *swapped,
                            Error *err)
{
    Params *given = ARENA_ARRAY(session->arena, Params, count);
    Rows rows;

    for (size_t i = 0; i < count; i++) {
        given[i] = encode(session, &swaps[i]);
        swapped[i] = false;
    }
    TRY(query(session, &SWAP_UNLOCKED, params_by_column(session, given, count), &rows, err));
    for (size_t i = 0; i < rows.count; i++)
        swapped[rows_int(&rows, i, 0) - 1] = true;
    return true;
}
