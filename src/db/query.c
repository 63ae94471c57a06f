#include "db/query.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/buf.h"
#include "db/pool.h"

static bool execute_on(Connection *connection, const DbSession *session, const Command *commands,
                       size_t count, PGresult **result, Error *err)
{
    if (count > 1 || commands->has_rows)
        return connection_execute_all(connection, commands, count, session->deadline, result, err);
    return connection_execute(connection, commands->statement, commands->params, session->deadline,
                              result, err);
}

/* A pooled connection may have died while idle. Neither a read nor the start of a transaction has
 * any lasting effect, so they can go again on a new one. */
static bool execute_pooled(DbSession *session, const Command *commands, size_t count,
                           PGresult **result, Error *err)
{
    for (bool may_retry = true;; may_retry = false) {
        Connection *connection;

        TRY(db_borrow(session->db, session->deadline, &connection, err));

        bool ok = execute_on(connection, session, commands, count, result, err);
        bool lost = connection_is_lost(connection);
        if (connection_is_in_transaction(connection))
            session->connection = connection;
        else
            db_return(session->db, connection);
        if (ok || !lost || !may_retry)
            return ok;
    }
}

static void clear_result(void *result)
{
    PQclear(result);
}

static bool execute(DbSession *session, const Command *commands, size_t count, Rows *rows,
                    Error *err)
{
    PGresult *result;

    if (session->has_failed)
        return error_set(err, ERROR_UNAVAILABLE, "the transaction has already failed");

    bool ok = session->connection
                  ? execute_on(session->connection, session, commands, count, &result, err)
                  : execute_pooled(session, commands, count, &result, err);
    session->has_failed = !ok && session->in_transaction;
    TRY(ok);

    arena_defer(session->arena, clear_result, result);
    if (rows)
        *rows = (Rows){result, strtoul(PQcmdTuples(result), NULL, 10)};
    return true;
}

static bool execute_deferred(DbSession *session, Rows *rows, Error *err)
{
    size_t count = session->deferred.count;

    session->deferred.count = 0;
    return execute(session, session->deferred.items, count, rows, err);
}

bool db_flush(DbSession *session, Error *err)
{
    return session->deferred.count == 0 || execute_deferred(session, NULL, err);
}

bool query(DbSession *session, const Statement *statement, Params params, Rows *rows, Error *err)
{
    const Command command = {statement, .params = params};

    if (statement->name && session->deferred.count > 0) {
        LIST_PUSH(session->arena, &session->deferred, command);
        return execute_deferred(session, rows, err);
    }
    TRY(db_flush(session, err)); /* A script cannot be part of a pipeline. */
    return execute(session, &command, 1, rows, err);
}

void query_defer(DbSession *session, const Statement *statement, Params params, bool *has_rows)
{
    const char **values = ARENA_ARRAY(session->arena, const char *, (size_t)params.count);
    Command command = {statement, .params = {values, params.count}};

    assert(session->in_transaction && statement->name);
    for (int i = 0; i < params.count; i++)
        values[i] = params.values[i] ? arena_strdup(session->arena, params.values[i]) : NULL;
    command.has_rows = has_rows;
    LIST_PUSH(session->arena, &session->deferred, command);
}

const char *param_int(DbSession *session, int64_t value)
{
    return arena_printf(session->arena, "%" PRId64, value);
}

const char *param_ints(DbSession *session, const int64_t *values, size_t count)
{
    Buf array = {0};

    buf_add_char(&array, '{');
    for (size_t i = 0; i < count; i++) {
        buf_add(&array, i ? "," : "");
        buf_add_int(&array, values[i]);
    }
    buf_add_char(&array, '}');
    return buf_to_string(&array, session->arena);
}

static void add_quoted(Buf *array, const char *text)
{
    buf_add_char(array, '"');
    for (const char *special; (special = strpbrk(text, "\"\\")); text = special + 1) {
        buf_append(array, text, (size_t)(special - text));
        buf_add_char(array, '\\');
        buf_add_char(array, *special);
    }
    buf_add(array, text);
    buf_add_char(array, '"');
}

const char *param_texts(DbSession *session, const StringList *texts)
{
    Buf array = {0};

    buf_add_char(&array, '{');
    for (size_t i = 0; i < texts->count; i++) {
        buf_add(&array, i ? "," : "");
        if (!texts->items[i]) {
            buf_add(&array, "NULL");
            continue;
        }
        add_quoted(&array, texts->items[i]);
    }
    buf_add_char(&array, '}');
    return buf_to_string(&array, session->arena);
}

Params params_keep(DbSession *session, Params params)
{
    params.values =
        arena_copy(session->arena, params.values, (size_t)params.count * sizeof *params.values);
    return params;
}

Params params_by_column(DbSession *session, const Params *rows, size_t count)
{
    const char **arrays = ARENA_ARRAY(session->arena, const char *, (size_t)rows->count);
    StringList column = {ARENA_ARRAY(session->arena, const char *, count), .count = count};

    for (int i = 0; i < rows->count; i++) {
        for (size_t row = 0; row < count; row++)
            column.items[row] = rows[row].values[i];
        arrays[i] = param_texts(session, &column);
    }
    return (Params){arrays, rows->count};
}

const char *param_with_ancestors(DbSession *session, const char *path, char separator)
{
    StringList paths = {0};

    for (const char *end = path; (end = strchr(end, separator)); end++)
        LIST_PUSH(session->arena, &paths, arena_copy(session->arena, path, (size_t)(end - path)));
    if (*path)
        LIST_PUSH(session->arena, &paths, path);
    return param_texts(session, &paths);
}

const char *rows_text(const Rows *rows, size_t row, int column)
{
    return PQgetisnull(rows->result, (int)row, column) ? NULL
                                                       : PQgetvalue(rows->result, (int)row, column);
}

int64_t rows_int(const Rows *rows, size_t row, int column)
{
    return strtoll(PQgetvalue(rows->result, (int)row, column), NULL, 10);
}

StringList rows_texts(DbSession *session, const Rows *rows)
{
    StringList texts = {0};

    for (size_t row = 0; row < rows->count; row++)
        LIST_PUSH(session->arena, &texts, rows_text(rows, row, 0));
    return texts;
}
