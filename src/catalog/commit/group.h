/* Group commit. The leader, which is at the head of a table's commit queue, applies the commits
 * that wait behind it on top of its own. They all go out in one metadata file and one swap. Each of
 * these followers still has its own result, history row and idempotency record.
 *
 * A follower's result may rest on the commits before it, so none is given until the swap has
 * committed. If the group fails, each follower goes back to the queue and is tried alone, so that
 * one request's fault never becomes another's answer. */
#pragma once

#include "catalog/commit/plain_swap.h"
#include "catalog/commit/queue.h"
#include "catalog/commit/swap.h"

/* A commit that waits in the queue. The leader's thread uses it while its own thread sleeps. */
typedef struct {
    const RequestContext *ctx;
    Change *change;
    int64_t arrived_at_us; /* monotonic */
    bool is_accepted;      /* with `err`, its result once it is answered */
    bool changes_table;
    Effects effects; /* in the leader's arena */
    Error *err;
} Follower;

typedef struct {
    QueueEntry *leader;  /* NULL if no commit may join */
    int64_t began_at_us; /* monotonic; the leader reads any grants on the table after this */
    LIST(QueueEntry *) followers; /* in order */
    int64_t changes;              /* how many of them change the table */
} Group;

static inline Group group_led_by(QueueEntry *leader)
{
    return (Group){leader, .began_at_us = clock_monotonic_us()};
}

/* By how much the swap raises the row's version. */
static inline int64_t group_commit_count(const Group *group)
{
    return 1 + group->changes;
}

/* Replaces `next`, which the leader has made from `base`, with the result of the followers too. */
void group_add_followers(Group *group, Arena *arena, const LoadedEntry *base, Metadata **next);

/* The swap that commits the leader's change, which is `pending`, and those of its followers. Each
 * that changes the table takes the next row version. */
PlainSwap group_swap(const Group *group, const RequestContext *ctx, const PendingChange *pending);

/* Every group ends in one of these three ways, each of which releases its followers. */
void group_complete(const Group *group, int64_t entry_id, MetadataVersion *version);
void group_fail(const Group *group, const Error *err);
void group_requeue(const Group *group); /* the swap was lost, and they may follow again */
