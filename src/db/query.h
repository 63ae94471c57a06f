/* Running statements and reading their rows. Private to this folder. */
#pragma once

#include "db/connection.h"
#include "db/db.h"

/* Advisory locks are shared with whatever else uses the database, so ours go by these classes.
 * growler.lock_locations() has two more: 1735552894 and 1735552911. The trigger that chooses a
 * namespace's folder has 1735552923, and growler.settled_path() has 1735552929. */
#define MIGRATION_LOCK_CLASS "1735552887"
#define CHANGE_LOCK_CLASS "1735552888"
#define PURGE_LOCK_CLASS "1735552890"
#define ACCESS_LOCK_CLASS "1735552899"
#define PROTECTION_LOCK_CLASS "1735552901" /* in growler.check_leaving() too */
#define PLAN_LOCK_CLASS "1735552917"
#define IDENTITY_LOCK_CLASS "1735552893"
#define MOVE_LOCK_CLASS "1735552931"

/* What joins the levels of a namespace's path. In SQL it is chr(31). */
#define LEVEL_SEPARATOR '\x1F'

/* A timestamp as milliseconds since 1970. */
#define SQL_TIME_MS(time) "floor(extract(epoch FROM " time ") * 1000)::bigint"

typedef struct {
    const PGresult *result;
    size_t count; /* returned or changed */
} Rows;

/* `rows` may be NULL. */
MUST_CHECK bool query(DbSession *session, const Statement *statement, Params params, Rows *rows,
                      Error *err);

/* Saves a round trip inside a transaction: the statement goes out with the next query() or
 * db_flush(), which fails if it does. So it should not be one whose errors its caller tells
 * apart. The parameters are copied. `has_rows` may be NULL; if not, it must last until then, and is
 * set to whether any row was returned or changed. */
void query_defer(DbSession *session, const Statement *statement, Params params, bool *has_rows);

const char *param_int(DbSession *session, int64_t value);

static inline const char *param_bool(bool value)
{
    return value ? "true" : "false";
}

/* Array literals. */
const char *param_ints(DbSession *session, const int64_t *values, size_t count);
const char *param_texts(DbSession *session, const StringList *texts);

/* Copies the list of values, but not their texts, so that it outlasts the block that made it. */
Params params_keep(DbSession *session, Params params);

/* One array literal for each column of the rows, for a statement that unnests them. There must be a
 * row. */
Params params_by_column(DbSession *session, const Params *rows, size_t count);

/* An array literal of the path and its ancestors, or an empty one for "". A plan that only unnests
 * this is cheaper to set up than one that splits the path itself. */
const char *param_with_ancestors(DbSession *session, const char *path, char separator);

/* NULL for SQL's NULL. */
const char *rows_text(const Rows *rows, size_t row, int column);

/* 0 for SQL's NULL. */
int64_t rows_int(const Rows *rows, size_t row, int column);

/* The first column. */
StringList rows_texts(DbSession *session, const Rows *rows);
