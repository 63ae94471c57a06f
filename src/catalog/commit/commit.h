/* The commit loop. Every change to an entry's pointer goes through it.
 *
 * PostgreSQL holds a pointer to each entry's current metadata file, in a row with a version. A
 * commit reads the row, works out the next metadata, writes that to a new file, and then moves the
 * pointer if the row's version is still the one that it read. If another replica got there first,
 * the file is deleted and the commit starts again from the winner's metadata. The client does not
 * see that: it gets a 409 only if one of its requirements fails.
 *
 *     commit.c       waits in the commit queue, and repeats attempts
 *     attempt.c      one attempt at one entry
 *     transaction.c  the loop for several entries, each of which is a member.c
 *     pending.c      for each entry: load, apply, check locations, write the file
 *     swap.c         the statements of the database's transaction
 *     plain_swap.c   those for a commit that only moves its pointer, which tables can share
 *     group.c        lets the commits that wait for a table share its file and swap
 *     last_commit.c  what a busy table's last commit tells the next
 *     rebase.c       moves an append that lost a race to the head of its branch */
#pragma once

#include "catalog/commit/change.h"

/* Makes all the changes or none. After any failure but ERROR_OUTCOME_UNKNOWN, none has been made or
 * ever will be. ERROR_INVALID for more than SUBTREE_MAX_TABLES of them. */
MUST_CHECK bool commit_changes(const RequestContext *ctx, Change *changes, size_t count,
                               Error *err);

/* The same, in one transaction with the steps. There may be no changes. */
MUST_CHECK bool commit_changes_among(const RequestContext *ctx, Change *changes, size_t count,
                                     const TransactionSteps *steps, Error *err);

/* The same, for just those tables that are under the namespace at the moment of the commit. */
MUST_CHECK bool commit_subtree(const RequestContext *ctx, const SubtreeChange *change, Error *err);
