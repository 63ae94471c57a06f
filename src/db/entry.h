/* Entries: the rows that name a table, a view or a function and point to its current metadata file.
 * A row whose id is 0 stands for one that does not exist. Every change raises the version by one.
 */
#pragma once

#include "db/session.h"

typedef struct {
    int64_t warehouse_id;
    const char *namespace_path;
    const char *name;
    bool is_function;
} EntryKey;

typedef struct {
    int64_t id;
    int64_t version;
    const char *kind;
    const char *metadata_location;
    const char *permissions; /* the grants on it; see SQL_PERMISSIONS_OF in db/permission.h */
} EntryRow;

/* What an entry records of its current metadata. */
typedef struct {
    const char *metadata_location;
    const char *location; /* canonical */
    const char *uuid;
} EntryPointer;

typedef enum {
    ENTRY_READ,
    ENTRY_CHANGE, /* locks it */
} EntryUse;

MUST_CHECK bool db_entry_find(DbSession *session, const EntryKey *key, EntryUse use, EntryRow *row,
                              Error *err);

/* Reads a row for each key, in one query. */
MUST_CHECK bool db_entry_find_many(DbSession *session, const EntryKey *keys, size_t count,
                                   EntryRow *found, Error *err);

/* Gives its key too, if it exists. */
MUST_CHECK bool db_entry_find_id(DbSession *session, int64_t id, EntryRow *row, EntryKey *key,
                                 Error *err);

/* Locks the row, and gives its version: 0 if it is gone. */
MUST_CHECK bool db_entry_lock(DbSession *session, int64_t id, int64_t *version, Error *err);

/* The same for many, in the order of their ids, which need not be the order given. */
MUST_CHECK bool db_entry_lock_many(DbSession *session, const int64_t *ids, size_t count,
                                   int64_t *versions, Error *err);

/* ERROR_EXISTS if the name is taken. */
MUST_CHECK bool db_entry_insert(DbSession *session, int64_t namespace_id, const char *name,
                                const char *kind, const EntryPointer *pointer, EntryRow *row,
                                Error *err);

/* The same for a table that was dropped as `was`, of which only the id and version count.
 * ERROR_NOT_FOUND if it has already come back. */
MUST_CHECK bool db_entry_undrop(DbSession *session, const EntryRow *was, int64_t namespace_id,
                                const char *name, const EntryPointer *pointer, EntryRow *row,
                                Error *err);

/* The compare-and-swap: moves the pointer only if the row is still as it was `seen`. The statement
 * is deferred, so `swapped` is set only by the session's next round trip; see db_flush(). */
void db_entry_swap(DbSession *session, const EntryRow *seen, const EntryPointer *pointer,
                   bool *swapped);

/* Moves the pointers of rows that the transaction has locked, and raises each version by one. */
MUST_CHECK bool db_entry_set_pointers(DbSession *session, const int64_t *ids,
                                      const EntryPointer *pointers, size_t count, Error *err);

/* ERROR_EXISTS if the name is taken. */
MUST_CHECK bool db_entry_move(DbSession *session, int64_t id, int64_t namespace_id,
                              const char *name, Error *err);

MUST_CHECK bool db_entry_delete(DbSession *session, int64_t id, Error *err);

/* The names of one kind of entry that sort after `after`. With `viewers`, only those that one of
 * them may read by a grant on the entry itself. */
MUST_CHECK bool db_entry_list(DbSession *session, int64_t namespace_id, const char *kind,
                              const StringList *viewers, const char *after, int64_t limit,
                              StringList *names, Error *err);

typedef struct {
    EntryKey key;
    EntryRow row;
} KeyedRow;

typedef LIST(KeyedRow) KeyedRows;

/* The tables of a namespace and of all inside it, by path and then by name. */
MUST_CHECK bool db_entry_list_tables_under(DbSession *session, int64_t warehouse_id,
                                           const char *path, int64_t limit, KeyedRows *tables,
                                           Error *err);

/* Whether the table is also registered under another name, or one of `files` is current again, or
 * was current in a dropped table with the same UUID that can be undropped. */
MUST_CHECK bool db_entry_is_shared(DbSession *session, int64_t id, const char *uuid,
                                   const StringList *files, bool *is_shared, Error *err);
