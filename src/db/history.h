/* The record of who changed what, and when. */
#pragma once

#include "db/db.h"
#include "iceberg/table/effects.h"

typedef struct {
    const char *principal;
    const char *engine; /* that acted for the principal; may be NULL */
    const char *operation;
    int64_t warehouse_id;
    int64_t object_id;
    int64_t version; /* of the object, after the change */
    const char *namespace_path;
    const char *name;              /* NULL for a change to the namespace itself */
    const char *metadata_location; /* may be NULL */
    const char *detail;            /* may be NULL */
    const char *fingerprint;       /* of the request; may be NULL */
    const char *change_id;         /* NULL for that of the transaction's first row */
    Effects effects;               /* zeroed unless it is a commit to a table */
} HistoryRow;

typedef LIST(HistoryRow) HistoryRows;

/* The first row of a transaction becomes its commit marker. Once it has one, the statement is
 * deferred. */
MUST_CHECK bool db_history_add(DbSession *session, const HistoryRow *rows, size_t count,
                               Error *err);

/* An entry that a commit with this fingerprint changed, and that still exists; or 0. */
MUST_CHECK bool db_history_find_request(DbSession *session, const char *fingerprint,
                                        int64_t *entry_id, Error *err);

/* Waits until the transaction that wrote this marker is over, and tells whether it committed. */
MUST_CHECK bool db_history_await(DbSession *session, int64_t row_id, const char *change_id,
                                 bool *committed, Error *err);
