#include "catalog/commit/plain_swap.h"

#include <stdlib.h>
#include <sys/queue.h>

#include "base/alloc.h"
#include "base/lock.h"
#include "base/metrics.h"

/* A transaction that takes longer than this is no longer waited for. */
enum {
    MAX_WAIT_MS = 3
};

METRIC(shared_swaps, METRIC_COUNTER, "growler_commit_shared_swaps_total",
       .help = "Swaps that were committed in the transaction of another table's.");

/* It lives on its thread's stack. */
typedef struct Waiter {
    const PlainSwap *swap;
    Error *err;
    enum {
        SWAP_WAITING,
        SWAP_TAKEN, /* a leader is using its memory */
        SWAP_NOT_MADE,
        SWAP_COMMITTED,
        SWAP_UNKNOWN, /* for the reason in `err` */
    } state;
    pthread_cond_t changed;
    TAILQ_ENTRY(Waiter) link;
} Waiter;

struct SwapQueue {
    pthread_mutex_t mutex;
    TAILQ_HEAD(, Waiter) waiters; /* oldest first */
    const Waiter *leader;         /* of the latest transaction, until that has ended */
    Deadline leader_due;
};

SwapQueue *swap_queue_new(void)
{
    SwapQueue *queue = xmalloc(sizeof *queue);

    *queue =
        (SwapQueue){PTHREAD_MUTEX_INITIALIZER, .waiters = TAILQ_HEAD_INITIALIZER(queue->waiters)};
    return queue;
}

void swap_queue_free(SwapQueue *queue)
{
    pthread_mutex_destroy(&queue->mutex);
    free(queue);
}

/* One commit's rows go out before the verdict is known, which saves a round trip. After a loss the
 * caller's rollback takes them back. A group's rows take longer to insert than a round trip does,
 * and its table is one on which swaps are often lost. */
static bool commit_alone(DbSession *session, const PlainSwap *swap, bool *swapped, Error *err)
{
    AddedKeys keys;

    TRY(db_begin(session, err));
    db_table_swap(session, &swap->table, swapped);
    if (swap->events.count > 1) {
        TRY(db_flush(session, err));
        if (!*swapped)
            return true;
    }
    TRY(idempotency_add(session, swap->requests, &keys, err));
    TRY(db_history_add(session, swap->events.items, swap->events.count, err));
    return !*swapped || (idempotency_check(session, keys, err) && db_commit(session, err));
}

typedef LIST(Waiter *) Waiters;

/* Marks in `won` those whose swaps the transaction holds. */
static bool commit_together(DbSession *session, Waiters members, bool *won, Error *err)
{
    Arena *arena = session->arena;
    TableSwap *tables = ARENA_ARRAY(arena, TableSwap, members.count);
    AnsweredRequests requests = {0};
    HistoryRows events = {0};
    AddedKeys keys;

    for (size_t i = 0; i < members.count; i++)
        tables[i] = members.items[i]->swap->table;
    TRY(db_begin(session, err));
    TRY(db_table_swap_unlocked(session, tables, members.count, won, err));
    for (size_t i = 0; i < members.count; i++) {
        const PlainSwap *swap = members.items[i]->swap;

        for (size_t j = 0; won[i] && j < swap->events.count; j++)
            LIST_PUSH(arena, &events, swap->events.items[j]);
        for (size_t j = 0; won[i] && j < swap->requests.count; j++)
            LIST_PUSH(arena, &requests, swap->requests.items[j]);
    }
    if (events.count == 0)
        return true;

    /* A key is locked for as long as a copy of its request is in a transaction. */
    db_limit_lock_waits(session);
    TRY(idempotency_add(session, requests, &keys, err));
    TRY(db_history_add(session, events.items, events.count, err));
    return idempotency_check(session, keys, err) && db_commit(session, err);
}

/* Returns the members of the transaction that `self` is to lead, with itself among them. There are
 * none if another has led one for it. */
static Waiters wait_or_lead(SwapQueue *queue, Waiter *self, Arena *arena)
{
    LOCK_SCOPE(&queue->mutex);
    Waiters members = {0};

    TAILQ_INSERT_TAIL(&queue->waiters, self, link);
    while (self->state == SWAP_WAITING && queue->leader && !deadline_passed(queue->leader_due))
        deadline_wait(queue->leader_due, &self->changed, &queue->mutex);
    while (self->state == SWAP_TAKEN)
        pthread_cond_wait(&self->changed, &queue->mutex);
    if (self->state != SWAP_WAITING)
        return members;

    for (Waiter *next; (next = TAILQ_FIRST(&queue->waiters));) {
        TAILQ_REMOVE(&queue->waiters, next, link);
        next->state = SWAP_TAKEN;
        LIST_PUSH(arena, &members, next);
    }
    queue->leader = self;
    queue->leader_due = deadline_in_ms(MAX_WAIT_MS);
    return members;
}

static void end_lead(SwapQueue *queue, const Waiter *self)
{
    LOCK_SCOPE(&queue->mutex);

    if (queue->leader != self)
        return;
    queue->leader = NULL;
    if (!TAILQ_EMPTY(&queue->waiters))
        pthread_cond_signal(&TAILQ_FIRST(&queue->waiters)->changed);
}

static void lead(SwapQueue *queue, DbSession *session, Waiters members)
{
    bool *won = ARENA_ARRAY(session->arena, bool, members.count);
    Error err;
    bool committed = commit_together(session, members, won, &err);

    db_rollback(session);

    LOCK_SCOPE(&queue->mutex);
    for (size_t i = 0; i < members.count; i++) {
        Waiter *member = members.items[i];

        member->state = SWAP_NOT_MADE;
        if (won[i] && committed) {
            member->state = SWAP_COMMITTED;
        } else if (won[i] && err.kind == ERROR_OUTCOME_UNKNOWN) {
            member->state = SWAP_UNKNOWN;
            *member->err = err;
        }
        pthread_cond_signal(&member->changed);
    }
}

bool plain_swap_commit(SwapQueue *queue, DbSession *session, const PlainSwap *swap, bool *swapped,
                       Error *err)
{
    Waiter self = {swap, err, SWAP_WAITING, .changed = PTHREAD_COND_INITIALIZER};

    if (session->in_transaction)
        return commit_alone(session, swap, swapped, err);

    Waiters members = wait_or_lead(queue, &self, session->arena);
    if (members.count == 1) {
        bool succeeded = commit_alone(session, swap, swapped, err);

        end_lead(queue, &self);
        return succeeded;
    }
    if (members.count > 1) {
        lead(queue, session, members);
        end_lead(queue, &self);
    }
    if (self.state == SWAP_NOT_MADE)
        return commit_alone(session, swap, swapped, err);
    *swapped = true;
    metric_add(&shared_swaps, members.count == 0 && self.state == SWAP_COMMITTED);
    return self.state == SWAP_COMMITTED;
}
