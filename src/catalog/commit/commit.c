#include "catalog/commit/commit.h"

#include "base/metrics.h"
#include "base/random.h"
#include "catalog/commit/attempt.h"
#include "catalog/commit/group.h"
#include "catalog/commit/transaction.h"
#include "catalog/core/idempotency.h"
#include "catalog/core/metadata_file.h"

enum {
    LOSSES_BEFORE_LOCKING = 2,
    MAX_PAUSE_MS = 20
};

typedef enum {
    OUTCOME_COMMITTED,
    OUTCOME_CONFLICT,
    OUTCOME_CLIENT_ERROR,
    OUTCOME_FAILED,
    OUTCOME_UNKNOWN,
} Outcome;

static const char *const OUTCOMES[] = {
    [OUTCOME_COMMITTED] = "landed",     [OUTCOME_CONFLICT] = "conflict",
    [OUTCOME_CLIENT_ERROR] = "refused", [OUTCOME_FAILED] = "failed",
    [OUTCOME_UNKNOWN] = "unknown",
};

METRIC(commits, METRIC_COUNTER, "growler_commits_total",
       .help = "Commits, including creates and registers.",
       .label = METRIC_LABEL("outcome", OUTCOMES));
METRIC(lost_swaps, METRIC_COUNTER, "growler_commit_lost_swaps_total",
       .help = "Times that a commit began again because another got there first.");

static RowSource first_source(const LastCommit *last)
{
    if (last->previous == PREVIOUS_OURS)
        return ROW_OF_LAST_COMMIT;
    return last_commit_expects_other_replica(last) ? ROW_AWAITED : ROW_READ;
}

/* A replica that loses a swap must read the winner's file before it can try again, so against a
 * steady stream of commits it would lose every time. After a few losses it therefore locks its row
 * first. The deadline ends the loop, since each attempt but the first starts with a query. */
static bool attempt_until_committed(Commit *commit, Error *err)
{
    RowSource source = first_source(&commit->last);

    for (unsigned losses = 0;; source = losses < LOSSES_BEFORE_LOCKING ? ROW_READ : ROW_LOCKED) {
        if (losses > LOSSES_BEFORE_LOCKING)
            clock_sleep_ms(random_below(MAX_PAUSE_MS));

        switch (attempt_run(commit, source, err)) {
        case ATTEMPT_COMMITTED:
            return true;
        case ATTEMPT_FAILED:
            return false;
        case ATTEMPT_LOST_SWAP:
            metric_add(&lost_swaps, 1);
            losses++;
            break;
        case ATTEMPT_GROUP_FAILED:
            commit->leader = NULL;
            break;
        case ATTEMPT_NEEDS_ROW:
            break;
        }
    }
}

/* This runs once the commit has left the queue, so that no other waits for it. */
static void discard_unused_files(Commit *commit)
{
    for (size_t i = 0; i < commit->unused_files.count; i++)
        metadata_file_discard(commit->ctx, commit->unused_files.items[i]);
}

/* An engine's commit to one table. Either a leader ahead of it commits it, or it leads. */
static bool lead_or_follow(const RequestContext *ctx, Change *change, Error *err)
{
    CLEANUP(discard_unused_files) Commit commit = {ctx, .change = change};
    CLEANUP(commit_queue_leave) QueueEntry entry = {0};
    Follower follower = {ctx, change, .arrived_at_us = clock_monotonic_us(), .err = err};
    const EntryName *name = &change->name;

    TRY(commit_queue_enter_as_follower(&entry, ctx->catalog->commit_queue, ctx->warehouse->id,
                                       &name, &follower, ctx->deadline, err));
    if (entry.state == FOLLOWER_ANSWERED)
        return follower.is_accepted;
    commit.leader = &entry;
    commit.last = last_commit_take(ctx, name);
    commit_queue_await_followers(&entry, commit.last.followers);
    return attempt_until_committed(&commit, err);
}

static bool commit_alone(const RequestContext *ctx, Change *change, Error *err)
{
    CLEANUP(discard_unused_files) Commit commit = {ctx, .change = change};
    CLEANUP(commit_queue_leave) QueueEntry entry = {0};
    const EntryName *name = &change->name;

    TRY(commit_queue_enter(&entry, ctx->catalog->commit_queue, ctx->warehouse->id, &name, 1,
                           ctx->deadline, err));
    return attempt_until_committed(&commit, err);
}

/* A rebase must read the append's manifests, which is too slow to do while others wait for the
 * table. So the commit has left the queue by now; it reads them, and queues once more. From here on
 * it needs an idempotency key, which keeps it from committing after a duplicate was refused. */
static bool prepare_rebase_and_retry(RequestContext ctx, Change *change, Error *err)
{
    if (!ctx.idempotency_key)
        ctx.idempotency_key = idempotency_implied_key(&ctx);
    return rebase_prepare(&change->commit.rebase, err) && lead_or_follow(&ctx, change, err);
}

static bool commit_one(const RequestContext *ctx, Change *change, Error *err)
{
    if (change->kind != CHANGE_COMMIT || table_commit_creates(change->commit.decoded))
        return commit_alone(ctx, change, err);
    return lead_or_follow(ctx, change, err) ||
           (err->code == CODE_NEEDS_PREPARE && prepare_rebase_and_retry(*ctx, change, err));
}

static Outcome classify_failure(const Error *err)
{
    if (err->kind == ERROR_CONFLICT)
        return OUTCOME_CONFLICT;
    if (err->kind == ERROR_OUTCOME_UNKNOWN)
        return OUTCOME_UNKNOWN;
    return error_is_client_error(err) ? OUTCOME_CLIENT_ERROR : OUTCOME_FAILED;
}

bool commit_changes(const RequestContext *ctx, Change *changes, size_t count, Error *err)
{
    bool committed = count == 1
                         ? commit_one(ctx, changes, err)
                         : transaction_of_changes(ctx, changes, count, NULL, &lost_swaps, err);

    for (size_t i = 0; i < count; i++)
        if (changes[i].kind == CHANGE_COMMIT)
            rebase_finish(&changes[i].commit.rebase, committed ? NULL : err);
    metric_add_at(&commits, committed ? OUTCOME_COMMITTED : classify_failure(err), 1);
    return committed;
}

bool commit_changes_among(const RequestContext *ctx, Change *changes, size_t count,
                          const TransactionSteps *steps, Error *err)
{
    bool committed = transaction_of_changes(ctx, changes, count, steps, &lost_swaps, err);

    metric_add_at(&commits, committed ? OUTCOME_COMMITTED : classify_failure(err), 1);
    return committed;
}

bool commit_subtree(const RequestContext *ctx, const SubtreeChange *change, Error *err)
{
    bool committed = transaction_of_subtree(ctx, change, &lost_swaps, err);

    metric_add_at(&commits, committed ? OUTCOME_COMMITTED : classify_failure(err), 1);
    return committed;
}
