/* Transactions. All writes need one. */
#pragma once

#include "db/db.h"

/* Does nothing inside a transaction. BEGIN goes out with the first statement, and only then does
 * the session hold a connection. */
MUST_CHECK bool db_begin(DbSession *session, Error *err);

/* From here on, the transaction fails rather than wait long for a lock. The statement is deferred.
 */
void db_limit_lock_waits(DbSession *session);

/* Commits durably. If the reply is lost, asks the database what happened; ERROR_OUTCOME_UNKNOWN
 * means that there was no finding out. */
MUST_CHECK bool db_commit(DbSession *session, Error *err);

/* Call this before reporting a change that was found, and not made, as a success: a primary that
 * has restarted shows changes that its synchronous standby still lacks. Waits until it has them,
 * and ends any transaction, which must have changed nothing. Every failure is
 * ERROR_OUTCOME_UNKNOWN. */
MUST_CHECK bool db_confirm(DbSession *session, Error *err);

/* Rolls back, if there is a transaction. The session can be used again. */
void db_rollback(DbSession *session);
