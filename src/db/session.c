#include "db/session.h"

#include <assert.h>

#include "db/event_signal.h"
#include "db/history.h"
#include "db/pool.h"
#include "db/query.h"

/* Ending a transaction gets time of its own. Giving up on a COMMIT because the request was about to
 * time out would turn a slow change into an unknown one. */
enum {
    COMMIT_TIMEOUT_MS = 10000,
    ROLLBACK_TIMEOUT_MS = 1000,
    INQUIRY_TIMEOUT_MS = 5000,
    INQUIRY_PAUSE_MS = 100,
};

static const Statement BEGIN = {"begin", "BEGIN ISOLATION LEVEL READ COMMITTED"};

/* Settings are made for each transaction, since a pooler may run each on another server connection.
 * The time-outs free the locks of a replica that has frozen. Stronger kinds of synchronous commit
 * are left as they are. */
static const Statement CONFIGURE = {
    "configure_transaction",
    "SELECT " REQUIRE_PRIMARY ", set_config('lock_timeout', '20s', true),"
    " set_config('idle_in_transaction_session_timeout', '15s', true),"
    " CASE WHEN current_setting('synchronous_commit') = 'off'"
    " THEN set_config('synchronous_commit', 'on', true) END",
};
static const Statement COMMIT = {.sql = "COMMIT"};
static const Statement ROLLBACK = {.sql = "ROLLBACK"};
static const Statement PING = {"ping", "SELECT 1"};

bool db_begin(DbSession *session, Error *err)
{
    if (session->in_transaction)
        return true;
    TRY(db_admit_transaction(session->db, session->deadline, err));
    session->in_transaction = true;
    query_defer(session, &BEGIN, NO_PARAMS, NULL);
    query_defer(session, &CONFIGURE, NO_PARAMS, NULL);
    return true;
}

void db_limit_lock_waits(DbSession *session)
{
    static const Statement LIMIT = {"limit_lock_waits", "SET LOCAL lock_timeout = '50ms'"};

    query_defer(session, &LIMIT, NO_PARAMS, NULL);
}

static bool end_transaction(DbSession *session, const Statement *statement, int64_t timeout_ms,
                            Error *err)
{
    Connection *connection = session->connection;
    PGresult *result = NULL;
    bool ended = connection && connection_is_in_transaction(connection)
                     ? connection_execute(connection, statement, NO_PARAMS,
                                          deadline_in_ms(timeout_ms), &result, err)
                     : error_set(err, ERROR_UNAVAILABLE, "lost the connection to the database");

    /* This is how PostgreSQL says that it was told to stop waiting for a synchronous standby. */
    if (ended && connection_was_warned(connection))
        ended =
            error_set(err, ERROR_UNAVAILABLE, "the database has not confirmed its standby's copy");
    PQclear(result);
    if (connection)
        db_return(session->db, connection);
    db_dismiss_transaction(session->db);
    *session = (DbSession){session->db, session->arena, .deadline = session->deadline};
    return ended;
}

void db_rollback(DbSession *session)
{
    Error ignored; /* The connection is then closed, which rolls back as well. */

    if (session->in_transaction)
        (void)end_transaction(session, &ROLLBACK, ROLLBACK_TIMEOUT_MS, &ignored);
}

/* A commit waits for the standby only if it has written to the log, as locking any row does. */
static const Statement TOUCH_LOG = {
    "touch_log",
    "SELECT FROM growler.migration LIMIT 1 FOR KEY SHARE",
};

bool db_confirm(DbSession *session, Error *err)
{
    if (db_begin(session, err) && query(session, &TOUCH_LOG, NO_PARAMS, NULL, err) &&
        end_transaction(session, &COMMIT, deadline_remaining_ms(session->deadline), err))
        return true;
    err->kind = ERROR_OUTCOME_UNKNOWN;
    return error_wrap(err, "the change was made, but may not survive a failover");
}

/* Keeps asking for a while, since the database may be restarting. */
static bool inquire(const DbSession *lost, bool *committed, Error *err)
{
    Deadline deadline = deadline_in_ms(INQUIRY_TIMEOUT_MS);

    do {
        CLEANUP(db_rollback)
        DbSession session = {.db = lost->db, .arena = lost->arena, .deadline = deadline};

        if (db_begin(&session, err) &&
            db_history_await(&session, lost->marker.row_id, lost->marker.change_id, committed,
                             err) &&
            (!*committed || db_confirm(&session, err)))
            return true;
        clock_sleep_ms(INQUIRY_PAUSE_MS);
    } while (!deadline_passed(deadline));
    return false;
}

bool db_commit(DbSession *session, Error *err)
{
    const DbSession before = *session;
    Error inquiry_error;
    bool committed;

    /* COMMIT has a round trip of its own, so that the transaction is known to hold its marker's
     * lock by the time it could commit. */
    if (!db_flush(session, err)) {
        db_rollback(session);
        return false;
    }

    /* COMMIT would "succeed" in a transaction that has failed. */
    assert(session->in_transaction && !session->has_failed);
    if (end_transaction(session, &COMMIT, COMMIT_TIMEOUT_MS, err)) {
        if (before.marker.change_id)
            event_signal_send(db_event_signal(session->db));
        return true;
    }

    if (!before.marker.change_id || !inquire(&before, &committed, &inquiry_error)) {
        err->kind = ERROR_OUTCOME_UNKNOWN;
        return error_wrap(err, "the change may or may not have been made");
    }
    if (committed)
        return true;
    err->kind = ERROR_UNAVAILABLE;
    return error_wrap(err, "the change was not made");
}

bool db_ping(Db *db, Deadline deadline, Error *err)
{
    CLEANUP(arena_done) Arena arena = {0};
    DbSession session = {.db = db, .arena = &arena, .deadline = deadline};

    return query(&session, &PING, NO_PARAMS, NULL, err);
}
