/* The commit queue lets one thread of this process at a time commit to a table, in order of
 * arrival. Without it local writers would race each other, and each loser would have written a
 * metadata file for nothing. Correctness rests on the compare-and-swap in PostgreSQL, not on this.
 *
 * A commit that waits may offer to be a follower. The leader, which is the thread at the head of
 * the queue, can then take it and commit it along with its own: see group.h. Thread-safe. */
#pragma once

#include <sys/queue.h>

#include "base/clock.h"
#include "catalog/core/name.h"

typedef struct CommitQueue CommitQueue;

typedef enum {
    FOLLOWER_ALONE,    /* it waits to reach the head of the queue itself */
    FOLLOWER_WAITING,  /* a leader may take it */
    FOLLOWER_IN_GROUP, /* a leader is using its memory, so it stays even past its deadline */
    FOLLOWER_ANSWERED, /* a leader has given it its result */
} FollowerState;

/* One commit's place in the queue. It lives on that commit's stack. */
typedef struct QueueEntry {
    CommitQueue *queue; /* NULL while not in the queue */
    TAILQ_ENTRY(QueueEntry) link;
    int64_t warehouse_id;
    const EntryName *const *names; /* sorted */
    size_t count;
    size_t blockers; /* earlier entries that have one of its names */
    void *follower;  /* what a leader needs to commit it */
    size_t awaited;  /* how many commits behind it a leader is waiting for */
    FollowerState state;
    pthread_cond_t changed;
} QueueEntry;

/* A commit that would have `max_blockers` ahead of it is refused at once. */
CommitQueue *commit_queue_new(size_t max_blockers);
void commit_queue_free(CommitQueue *queue);

/* Waits for all the names at once, so two commits cannot deadlock. `names` must be sorted and must
 * outlive the entry. Call commit_queue_leave() whatever the result. ERROR_UNAVAILABLE at the
 * deadline. */
MUST_CHECK bool commit_queue_enter(QueueEntry *entry, CommitQueue *queue, int64_t warehouse_id,
                                   const EntryName *const *names, size_t count, Deadline deadline,
                                   Error *err);

/* The same for one name, but it also succeeds once a leader has left it FOLLOWER_ANSWERED. */
MUST_CHECK bool commit_queue_enter_as_follower(QueueEntry *entry, CommitQueue *queue,
                                               int64_t warehouse_id, const EntryName *const *name,
                                               void *follower, Deadline deadline, Error *err);

/* How many commits to the leader's table are behind it, in its group or not. */
size_t commit_queue_count_behind(QueueEntry *leader);

/* Waits until that many are behind the leader, but only for as long as they keep coming. */
void commit_queue_await_followers(QueueEntry *leader, size_t count);

/* The next commit to the leader's table, if it has offered to follow; otherwise NULL. No commit is
 * overtaken. */
QueueEntry *commit_queue_take_follower(QueueEntry *leader);

/* The leader must release each follower that it took before it leaves the queue. The follower's
 * memory may be gone as soon as this returns. */
void commit_queue_release_follower(QueueEntry *entry, FollowerState state);

/* Accepts a zeroed entry. */
void commit_queue_leave(QueueEntry *entry);
