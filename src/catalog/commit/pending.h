/* What is done for one change before the swap, and after it. */
#pragma once

#include "catalog/commit/group.h"
#include "catalog/commit/swap.h"

/* Works out all that the change and the group's followers would do, and has no effect. `known` is
 * NULL, or the row that has been found under the change's name. */
MUST_CHECK bool pending_prepare(const RequestContext *ctx, DbSession *session,
                                PendingChange *pending, const EntryRow *known, Group *group,
                                Error *err);

/* Counts a conflict for the table's health, if that is why pending_prepare() failed. */
void pending_note_failure(const RequestContext *ctx, const PendingChange *pending,
                          const Error *err);

/* Whether it needs no more than a plain swap. Only such a commit has followers. */
static inline bool pending_is_plain(const PendingChange *pending)
{
    return pending->change->kind == CHANGE_COMMIT && pending_moves_pointer(pending) &&
           !pending->has_new_locations && !pending->borrowed.is_changed;
}

static inline bool pending_needs_file(const PendingChange *pending)
{
    return pending_moves_pointer(pending) &&
           pending->next != change_existing_version(pending->change);
}

MUST_CHECK bool pending_write(const RequestContext *ctx, const PendingChange *pending,
                              const Group *group, Error *err);

/* These follow the COMMIT, so they cannot fail. The first puts the result in the context's arena.
 */
void pending_give_result(const RequestContext *ctx, const PendingChange *pending);
void pending_finish(const RequestContext *ctx, const PendingChange *pending);
