#include "db/table_swap.h"

#include "db/query.h"

/* clang-format off */
#define MOVE_TO(file, location, uuid, commits) \
    "UPDATE growler.entry SET metadata_location = " file ", location = " location "," \
    " uuid = " uuid ", version = version + " commits

/* The `+ 0` keeps the planner from choosing the index of names, and reading a whole namespace. */
#define IS_AS_SEEN(id, version, file, warehouse_id, path) \
    "id = " id " AND version = " version " AND metadata_location = " file " AND namespace_id + 0 =" \
    " (SELECT id FROM growler.namespace WHERE warehouse_id = " warehouse_id " AND path = " path ")"

static const Statement SWAP = {
    "table_swap",
    MOVE_TO("$6", "$7", "$8", "$9") " WHERE " IS_AS_SEEN("$1", "$2", "$3", "$4", "$5"),
};

static const Statement SWAP_UNLOCKED = {
    "table_swap_unlocked",
    MOVE_TO("next_file", "next_location", "next_uuid", "commits")
    " FROM unnest($1::bigint[], $2::bigint[], $3::text[], $4::bigint[], $5::text[], $6::text[],"
    "  $7::text[], $8::uuid[], $9::bigint[]) WITH ORDINALITY"
    "  AS given (i, v, f, w, p, next_file, next_location, next_uuid, commits),"
    " LATERAL (SELECT ctid FROM growler.entry WHERE " IS_AS_SEEN("i", "v", "f", "w", "p")
    "  FOR NO KEY UPDATE SKIP LOCKED) AS locked"
    " WHERE entry.ctid = locked.ctid RETURNING ordinality",
};
/* clang-format on */

enum {
    PARAM_COUNT = 9
};

typedef struct {
    const char *values[PARAM_COUNT];
} SwapParams;

static SwapParams encode(DbSession *session, const TableSwap *swap)
{
    return (SwapParams){{param_int(session, swap->seen.id), param_int(session, swap->seen.version),
                         swap->seen.metadata_location, param_int(session, swap->key.warehouse_id),
                         swap->key.namespace_path, swap->pointer.metadata_location,
                         swap->pointer.location, swap->pointer.uuid,
                         param_int(session, swap->commits)}};
}

void db_table_swap(DbSession *session, const TableSwap *swap, bool *swapped)
{
    SwapParams params = encode(session, swap);

    query_defer(session, &SWAP, (Params){params.values, PARAM_COUNT}, swapped);
}

bool db_table_swap_unlocked(DbSession *session, const TableSwap *swaps, size_t count, bool *swapped,
                            Error *err)
{
    StringList lists[PARAM_COUNT] = {0};
    SwapParams arrays;
    Rows rows;

    for (const TableSwap *swap = swaps; swap < swaps + count; swap++) {
        SwapParams params = encode(session, swap);

        for (size_t i = 0; i < PARAM_COUNT; i++)
            LIST_PUSH(session->arena, &lists[i], params.values[i]);
    }
    for (size_t i = 0; i < PARAM_COUNT; i++)
        arrays.values[i] = param_texts(session, &lists[i]);
    TRY(query(session, &SWAP_UNLOCKED, (Params){arrays.values, PARAM_COUNT}, &rows, err));
    for (size_t i = 0; i < count; i++)
        swapped[i] = false;
    for (size_t i = 0; i < rows.count; i++)
        swapped[rows_int(&rows, i, 0) - 1] = true;
    return true;
}
