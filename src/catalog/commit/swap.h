/* The transaction of a commit: the compare-and-swap of each entry's pointer, with the history rows,
 * the recorded locations and the idempotency record that must commit along with it.
 *
 * Every transaction takes its locks in one order, so that none can deadlock: warehouse rows,
 * namespace rows, entry rows by id and then new names in order, table locations, a table's UUID,
 * the lock of purges, that of protection, and idempotency keys. */
#pragma once

#include "catalog/authz/borrowed_locations.h"
#include "catalog/commit/change.h"
#include "catalog/core/idempotency.h"
#include "db/namespace_folder.h"

/* What one attempt has worked out for one change. */
typedef struct {
    Change *change;
    LoadedEntry base;       /* as it was read */
    MetadataVersion *next;  /* the base's own version if the pointer stays */
    StringList locations;   /* of `next`: canonical, and its `location` first */
    bool has_new_locations; /* few commits do, and the rest need not touch the recorded ones */
    NamespaceFolder folder; /* of its namespace, if a new entry was made from nothing */
    BorrowedChange borrowed;
    int64_t file_seen_at_us; /* of a table that is registered; see gc_guard.h */
    Effects effects;         /* of this change, without its followers */
    int64_t namespace_id;    /* of a new entry, once that is locked */
    EntryRow row;            /* as the swap has left it */
} PendingChange;

typedef LIST(PendingChange) PendingChanges;

static inline bool pending_moves_pointer(const PendingChange *pending)
{
    return pending->next != pending->base.version;
}

static inline EntryPointer pending_pointer(const PendingChange *pending)
{
    return (EntryPointer){pending->next->file, pending->locations.items[0],
                          pending->next->metadata->uuid};
}

/* Works out and checks the locations of a change that moves its pointer. Call it before the new
 * file is written. */
MUST_CHECK bool swap_prepare(const RequestContext *ctx, DbSession *session, PendingChange *pending,
                             Error *err);

/* A commit that keeps losing holds its rows' locks, and so a database connection, while it writes.
 * Few may do so at once, or a store that has stalled would take the connections that loads need. */
bool swap_admit_locker(void);
void swap_dismiss_locker(void);

/* Locks the namespace of a new entry against a drop. It does nothing for an entry that exists. */
MUST_CHECK bool swap_lock_namespace(const RequestContext *ctx, DbSession *session,
                                    PendingChange *pending, Error *err);

/* Makes the changes in the session's transaction, which it may begin, and reorders them. It
 * replaces `response` if one of them has an answer. If an entry or a registered file may no longer
 * be as it was read, this succeeds with `swapped` false, and the caller must roll back. */
MUST_CHECK bool swap_apply(const RequestContext *ctx, DbSession *session, PendingChanges changes,
                           StoredResponse *response, bool *swapped, Error *err);
