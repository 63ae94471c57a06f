/* The transaction of an engine's commit that keeps its table's locations, as nearly all do. It has
 * only a pointer to move, and the history rows and idempotency keys of a group to add.
 *
 * Such swaps on different tables share a transaction, and so its statements and its flush of the
 * WAL. One that arrives while a transaction is in progress waits for that, though only for a
 * moment. The first of those that waited then leads a transaction for them all. It commits the
 * swaps that won. Any other is afterwards tried alone by its own thread, and so is each if the
 * transaction fails. So no swap waits for another's locks, or is answered with another's error.
 */
#pragma once

#include "catalog/core/idempotency.h"
#include "db/table_swap.h"

typedef struct {
    TableSwap table;
    HistoryRows events; /* each has a change id of its own */
    AnsweredRequests requests;
} PlainSwap;

/* The swaps of one process that wait for a transaction. Thread-safe. */
typedef struct SwapQueue SwapQueue;

SwapQueue *swap_queue_new(void);
void swap_queue_free(SwapQueue *queue);

/* Commits the swap, in the session's transaction if it has one. If the table is no longer as it was
 * seen, this succeeds with `swapped` false. The caller must roll back unless the swap committed. */
MUST_CHECK bool plain_swap_commit(SwapQueue *queue, DbSession *session, const PlainSwap *swap,
                                  bool *swapped, Error *err);
