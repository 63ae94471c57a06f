#include "catalog/commit/attempt.h"

#include "base/text.h"
#include "catalog/authz/authorize.h"
#include "catalog/commit/pending.h"
#include "catalog/entry/metadata_cache.h"

typedef struct {
    Commit *commit;
    Arena arena;
    RequestContext ctx; /* the request's, with this arena */
    DbSession session;
    PendingChange pending;
    Group group;
    bool is_row_locker;
    const char *uncommitted_file; /* written, and certain not to be pointed to */
} Attempt;

static void attempt_done(Attempt *attempt)
{
    Arena *lasting = attempt->commit->ctx->arena;

    db_rollback(&attempt->session);
    if (attempt->is_row_locker)
        swap_dismiss_locker();
    if (attempt->uncommitted_file)
        LIST_PUSH(lasting, &attempt->commit->unused_files,
                  arena_strdup(lasting, attempt->uncommitted_file));
    arena_done(&attempt->arena);
}

static bool lock_row_if_allowed(Attempt *attempt, Error *err)
{
    EntryRow row;

    attempt->is_row_locker = swap_admit_locker();
    if (!attempt->is_row_locker)
        return true;
    TRY(db_begin(&attempt->session, err));
    TRY(entry_find(&attempt->ctx, &attempt->session, &attempt->pending.change->name, ENTRY_READ,
                   &row, err));
    return db_entry_lock(&attempt->session, row.id, &row.version, err);
}

static bool prepare_from_database(Attempt *attempt, RowSource source, Error *err)
{
    AwaitedRow awaited = {0};

    if (source == ROW_AWAITED) {
        awaited = last_commit_await_other_replica(&attempt->ctx, &attempt->commit->change->name,
                                                  &attempt->commit->last);

        /* The wait is no part of the commit's duration, and the row's grants are this fresh. */
        attempt->group.began_at_us = awaited.read_at_us;
    }
    if (source == ROW_LOCKED)
        TRY(lock_row_if_allowed(attempt, err));
    if (pending_prepare(&attempt->ctx, &attempt->session, &attempt->pending,
                        awaited.row.id ? &awaited.row : NULL, &attempt->group, err))
        return true;
    pending_note_failure(&attempt->ctx, &attempt->pending, err);
    return false;
}

/* The cache has the next version if anything else on this replica has made or seen one. */
static bool is_newest_known(const RequestContext *ctx, const EntryRow *row)
{
    CLEANUP(arena_done) Arena scratch = {0};
    const MetadataVersion *newest =
        metadata_cache_get_newest(ctx->catalog->metadata, &scratch, row->id);

    return newest && text_equal(newest->file, row->metadata_location);
}

/* That row is confirmed by a plain swap, and by nothing else. A refusal, or a finding that there is
 * nothing to do, may rest on what the table no longer is. The row lists no grants, so a caller who
 * needs one on the table itself cannot use it either. */
static bool prepare_from_last_commit(Attempt *attempt)
{
    const RequestContext *ctx = &attempt->ctx;
    const EntryRow *row = &attempt->commit->last.row;
    PendingChange *pending = &attempt->pending;
    Error ignored;

    return is_newest_known(ctx, row) &&
           authorize_holds_entry(ctx, &pending->change->name, row, PRIVILEGE_WRITE) &&
           pending_prepare(ctx, &attempt->session, pending, row, &attempt->group, &ignored) &&
           pending_is_plain(pending);
}

static PreviousCommit previous_of(const EntryRow *left_by_last, const EntryRow *seen)
{
    if (left_by_last->id != seen->id)
        return PREVIOUS_UNKNOWN;
    return left_by_last->version == seen->version ? PREVIOUS_OURS : PREVIOUS_ELSEWHERE;
}

/* Followers are expected only after a group in which some committed. Clients whose commits exclude
 * each other gain nothing from being waited for. */
static void remember(const Attempt *attempt, const TableSwap *swap)
{
    const Commit *commit = attempt->commit;
    LastCommit made = {
        .row = {swap->seen.id, swap->seen.version + swap->commits,
                .metadata_location = swap->next_file},
        .previous = previous_of(&commit->last.row, &swap->seen),
        .followers = swap->commits > 1 ? commit_queue_count_behind(commit->leader) : 0,
        .duration_us = clock_monotonic_us() - attempt->group.began_at_us,
    };

    last_commit_put(commit->ctx, &commit->change->name, made);
}

static bool swap_plain(Attempt *attempt, bool *swapped, Error *err)
{
    PlainSwap swap = group_swap(&attempt->group, &attempt->ctx, &attempt->pending);

    TRY(plain_swap_commit(attempt->ctx.catalog->swap_queue, &attempt->session, &swap, swapped,
                          err));
    attempt->pending.row = swap.table.seen;
    if (*swapped)
        remember(attempt, &swap.table);
    return true;
}

static bool write_and_swap(Attempt *attempt, bool *swapped, Error *err)
{
    const RequestContext *ctx = &attempt->ctx;
    PendingChange *pending = &attempt->pending;
    StoredResponse response = {0};

    if (pending_needs_file(pending)) {
        TRY(pending_write(ctx, pending, &attempt->group, err));
        attempt->uncommitted_file = pending->next->file;
    }
    if (pending_is_plain(pending))
        return swap_plain(attempt, swapped, err);
    TRY(swap_apply(ctx, &attempt->session, (PendingChanges){pending, .count = 1}, &response,
                   swapped, err));

    /* This sends the COMMIT, whether or not the request has a key. */
    return !*swapped || idempotency_commit(ctx, &attempt->session, &response, err);
}

static AttemptResult try_again(Attempt *attempt, AttemptResult why)
{
    group_requeue(&attempt->group);
    return why;
}

static AttemptResult fail(Attempt *attempt, const Error *err)
{
    bool had_followers = attempt->group.followers.count > 0;

    group_fail(&attempt->group, err);
    if (err->kind != ERROR_OUTCOME_UNKNOWN)
        return had_followers ? ATTEMPT_GROUP_FAILED : ATTEMPT_FAILED;

    /* The pointer may have moved, so the file must stay. */
    attempt->uncommitted_file = NULL;
    return ATTEMPT_FAILED;
}

/* The followers are answered first, so that they need not wait while old files are deleted. */
static AttemptResult succeed(Attempt *attempt)
{
    attempt->uncommitted_file = NULL;
    group_complete(&attempt->group, attempt->pending.row.id, attempt->pending.next);
    pending_give_result(attempt->commit->ctx, &attempt->pending);
    pending_finish(&attempt->ctx, &attempt->pending);
    return ATTEMPT_COMMITTED;
}

AttemptResult attempt_run(Commit *commit, RowSource source, Error *err)
{
    CLEANUP(attempt_done)
    Attempt attempt = {commit, .ctx = *commit->ctx, .group = group_led_by(commit->leader)};
    bool is_unread = source == ROW_OF_LAST_COMMIT, swapped = true;

    attempt.ctx.arena = &attempt.arena;
    attempt.session = context_session(&attempt.ctx);
    attempt.pending.change = commit->change;

    if (is_unread && !prepare_from_last_commit(&attempt))
        return try_again(&attempt, ATTEMPT_NEEDS_ROW);
    if (!is_unread && !prepare_from_database(&attempt, source, err))
        return fail(&attempt, err);
    if (write_and_swap(&attempt, &swapped, err))
        return swapped ? succeed(&attempt) : try_again(&attempt, ATTEMPT_LOST_SWAP);
    if (is_unread && error_is_client_error(err))
        return try_again(&attempt, ATTEMPT_NEEDS_ROW);
    return fail(&attempt, err);
}
