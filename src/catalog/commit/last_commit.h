/* What this replica knows of a table from a commit that it has made in the last second. It saves
 * a busy table's next commit some time. It may be out of date, so no commit is made or refused on
 * the strength of it alone. Thread-safe. */
#pragma once

#include "catalog/core/context.h"

/* Who made the commit before that one. */
typedef enum {
    PREVIOUS_UNKNOWN,
    PREVIOUS_OURS,      /* so the row is likely to be current still */
    PREVIOUS_ELSEWHERE, /* on another replica as a rule, or by a job or a transaction */
} PreviousCommit;

typedef struct {
    EntryRow row; /* as the commit left it, without its grants */
    PreviousCommit previous;
    size_t followers;    /* how many the next leader can expect, if their clients keep committing */
    int64_t duration_us; /* of the attempt that committed */
} LastCommit;

typedef struct LastCommits LastCommits;

LastCommits *last_commits_new(void);
void last_commits_free(LastCommits *commits);

void last_commit_put(const RequestContext *ctx, const EntryName *name, LastCommit commit);

/* Gives it once, in the context's arena, so a commit that fails leaves nothing for the next. The
 * result is zeroed if there is none. */
LastCommit last_commit_take(const RequestContext *ctx, const EntryName *name);

/* If two replicas both have groups for a table, the other began its next when our last committed.
 * An attempt that we began now would lose to that, and delay the one after. */
static inline bool last_commit_expects_other_replica(const LastCommit *last)
{
    return last->previous == PREVIOUS_ELSEWHERE && last->followers > 0;
}

typedef struct {
    EntryRow row;       /* its id is 0 unless a changed row was found */
    int64_t read_at_us; /* monotonic; the row was read after this */
} AwaitedRow;

/* Waits for the row to change, for about as long as a commit takes. It holds nothing that the other
 * replica needs. The row is in the context's arena. */
AwaitedRow last_commit_await_other_replica(const RequestContext *ctx, const EntryName *name,
                                           const LastCommit *last);
