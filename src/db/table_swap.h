/* The compare-and-swap of a table whose row may have been seen a moment before its request came.
 *
 * So it compares more than db_entry_swap() does. A namespace can be renamed without a change to its
 * tables' rows, and after a failover that lost commits, a row version can name another file.
 *
 * It keeps the row's location and UUID. Merely naming the UUID in an UPDATE would make PostgreSQL
 * prepare that column's triggers. */
#pragma once

#include "db/entry.h"

typedef struct {
    EntryKey key;
    EntryRow seen;
    const char *next_file;
    int64_t commits; /* that the new file holds; the row version rises by as many */
} TableSwap;

/* The statement is deferred, so `swapped` is set only by the session's next round trip. */
void db_table_swap(DbSession *session, const TableSwap *swap, bool *swapped);

/* Gives a verdict on each. It never waits for a lock: a row that another transaction has locked is
 * not swapped. */
MUST_CHECK bool db_table_swap_unlocked(DbSession *session, const TableSwap *swaps, size_t count,
                                       bool *swapped, Error *err);
