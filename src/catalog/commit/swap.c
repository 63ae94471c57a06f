#include "catalog/commit/swap.h"

#include <stdlib.h>

#include "catalog/authz/authorize.h"
#include "catalog/authz/location_ownership.h"
#include "catalog/commit/gc_guard.h"
#include "catalog/core/location.h"
#include "catalog/entry/namespace.h"
#include "db/dropped.h"
#include "db/table_location.h"
#include "iceberg/table/table_files.h"

enum {
    MAX_ROW_LOCKERS = 4
};
static atomic_int row_lockers;

bool swap_admit_locker(void)
{
    if (atomic_fetch_add(&row_lockers, 1) < MAX_ROW_LOCKERS)
        return true;
    swap_dismiss_locker();
    return false;
}

void swap_dismiss_locker(void)
{
    atomic_fetch_sub(&row_lockers, 1);
}

static bool is_new(const PendingChange *pending)
{
    return !pending->base.row.id;
}

static bool adopts_table(const PendingChange *pending)
{
    return change_existing_version(pending->change) && pending->change->name.kind == &ENTRY_TABLE;
}

/* This takes no lock, since a file is written next. The transaction looks for other owners again,
 * and that answer is final. */
bool swap_prepare(const RequestContext *ctx, DbSession *session, PendingChange *pending, Error *err)
{
    const Change *change = pending->change;
    const Metadata *base = pending->base.version ? pending->base.version->metadata : NULL;
    int64_t entry_id =
        change->kind == CHANGE_UNDROP ? change->undrop.dropped.id : pending->base.row.id;

    if (change_existing_version(change))
        TRY(location_check_with_file(ctx, pending->next, &pending->locations, err));
    else
        TRY(location_check(ctx, pending->next, &pending->locations, err));
    pending->has_new_locations =
        !base || !table_same_locations(ctx->arena, base, pending->next->metadata);
    if (pending->has_new_locations)
        TRY(ownership_check_placement(ctx, session, &change->name.ns,
                                      pending->folder.id ? &pending->folder : NULL, entry_id,
                                      &pending->locations, err));

    /* A dropped table still has its borrowed folders, whatever its file says by now. */
    if (change->kind != CHANGE_UNDROP)
        TRY(borrowed_prepare(ctx, session, entry_id, base, pending->next->metadata,
                             &pending->borrowed, err));
    return !adopts_table(pending) ||
           gc_guard_see_file(ctx, session, change_existing_version(change)->file,
                             &pending->file_seen_at_us, err);
}

static int compare_lock_order(const void *left, const void *right)
{
    const PendingChange *a = left, *b = right;

    if (is_new(a) != is_new(b))
        return is_new(a) ? 1 : -1;
    if (a->base.row.id != b->base.row.id)
        return a->base.row.id < b->base.row.id ? -1 : 1;
    return entry_name_compare(&a->change->name, &b->change->name);
}

bool swap_lock_namespace(const RequestContext *ctx, DbSession *session, PendingChange *pending,
                         Error *err)
{
    NamespaceRow parent;

    if (!is_new(pending))
        return true;
    TRY(namespace_require(ctx, session, &pending->change->name.ns, NAMESPACE_KEEP, &parent, err));
    pending->namespace_id = parent.id;
    return true;
}

/* Each of the next three sets `swapped` to false if the entry is no longer as it was read.
 * move_pointer() defers its statement, and so does that only at the session's next round trip. */

static bool insert_row(DbSession *session, PendingChange *pending, bool *swapped, Error *err)
{
    const Change *change = pending->change;
    EntryPointer pointer = pending_pointer(pending);

    if (change->kind == CHANGE_UNDROP)
        *swapped = db_entry_undrop(session, &change->undrop.dropped, pending->namespace_id,
                                   change->name.name, &pointer, &pending->row, err);
    else
        *swapped = db_entry_insert(session, pending->namespace_id, change->name.name,
                                   change->name.kind->word, &pointer, &pending->row, err);
    return *swapped || err->kind == ERROR_EXISTS;
}

static void move_pointer(DbSession *session, PendingChange *pending, bool *swapped)
{
    EntryPointer pointer = pending_pointer(pending);

    pending->row.version++;
    pending->row.metadata_location = pending->next->file;
    db_entry_swap(session, &pending->base.row, &pointer, swapped);
}

/* The row is checked even if nothing changes, since the other changes rest on its requirements. */
static bool keep_or_delete_row(DbSession *session, PendingChange *pending, bool *swapped,
                               Error *err)
{
    TRY(db_entry_lock(session, pending->row.id, &pending->row.version, err));
    *swapped = pending->row.version == pending->base.row.version;
    if (!*swapped || pending->change->kind != CHANGE_UNREGISTER)
        return true;
    pending->row.version++;
    return db_entry_delete(session, pending->row.id, err);
}

static bool swap_row(const RequestContext *ctx, DbSession *session, PendingChange *pending,
                     bool *swapped, Error *err)
{
    const Change *change = pending->change;

    pending->row = pending->base.row;
    *swapped = true;
    if (!pending_moves_pointer(pending))
        TRY(keep_or_delete_row(session, pending, swapped, err));
    else if (is_new(pending))
        TRY(insert_row(session, pending, swapped, err));
    else
        move_pointer(session, pending, swapped);
    if (!*swapped || (!pending_moves_pointer(pending) && change->kind != CHANGE_UNREGISTER))
        return true;

    HistoryRow event = entry_event(ctx, ctx->arena, change_verb(change, is_new(pending)),
                                   &change->name, &pending->row, change->summary);
    event.effects = pending->effects;

    /* The event shares a round trip with move_pointer(), whose verdict comes only now. If that is a
     * loss, the caller's rollback takes the event back. */
    return context_record(ctx, session, event, err) && db_flush(session, err);
}

static bool lock_locations(const RequestContext *ctx, DbSession *session, PendingChanges changes,
                           Error *err)
{
    StringList all = {0};

    for (size_t i = 0; i < changes.count; i++) {
        const PendingChange *pending = &changes.items[i];
        StringList inherited = {0};

        for (size_t j = 0; pending->has_new_locations && j < pending->locations.count; j++)
            LIST_PUSH(ctx->arena, &all, pending->locations.items[j]);
        for (size_t j = 0; j < pending->borrowed.added.count; j++)
            LIST_PUSH(ctx->arena, &all, pending->borrowed.added.items[j]);
        if (pending->change->kind == CHANGE_UNDROP)
            TRY(db_dropped_list_locations(session, pending->row.id, &inherited, err));
        for (size_t j = 0; j < inherited.count; j++)
            LIST_PUSH(ctx->arena, &all, inherited.items[j]);
    }
    ownership_lock(ctx, session, &all);
    return true;
}

/* Sets `swapped` to false if a registered file may have been deleted since it was seen. */
static bool record_locations(const RequestContext *ctx, DbSession *session,
                             const PendingChange *pending, bool *swapped, Error *err)
{
    if (is_new(pending))
        TRY(authorize_creator(ctx, session, &pending->change->name.ns, 0, pending->row.id, err));
    TRY(authorize_locations(ctx, session, pending->row.id, &pending->locations, err));
    if (is_new(pending))
        db_location_add(session, pending->row.id, &pending->locations);
    else
        db_location_set(session, pending->row.id, &pending->locations);
    if (!adopts_table(pending))
        return true;
    TRY(gc_guard_check_register(session, pending->next, &pending->locations,
                                pending->file_seen_at_us, swapped, err));
    return gc_guard_check_expired(session, pending->next, err);
}

static bool record_rest(const RequestContext *ctx, DbSession *session, const PendingChange *pending,
                        Error *err)
{
    const Change *change = pending->change;
    Swap swap = {ctx, session, &pending->row, pending->base.version, pending->next};

    /* A dropped table whose very file is registered has come back by that way. Its row must go, or
     * jobs would retain for it what the live table lets go. */
    if (change->kind == CHANGE_REGISTER)
        return ownership_supersede(ctx, session, pending->row.id, err);
    if (change->kind == CHANGE_UNDROP)
        return change->undrop.on_swap(change->undrop.state, &swap, err);
    if (change->kind == CHANGE_UPDATE && change->update.on_swap && pending_moves_pointer(pending))
        return change->update.on_swap(change->update.state, &swap, err);
    return true;
}

bool swap_apply(const RequestContext *ctx, DbSession *session, PendingChanges changes,
                StoredResponse *response, bool *swapped, Error *err)
{
    PendingChange *first = changes.items, *end = first + changes.count;

    qsort(first, changes.count, sizeof *first, compare_lock_order);
    TRY(db_begin(session, err));
    for (PendingChange *pending = first; pending != end; pending++)
        TRY(swap_lock_namespace(ctx, session, pending, err));
    for (PendingChange *pending = first; pending != end; pending++) {
        TRY(swap_row(ctx, session, pending, swapped, err));
        if (!*swapped)
            return true;
    }
    TRY(lock_locations(ctx, session, changes, err));
    for (PendingChange *pending = first; pending != end; pending++) {
        if (pending->has_new_locations)
            TRY(record_locations(ctx, session, pending, swapped, err));
        if (!*swapped)
            return true;
        TRY(borrowed_record(ctx, session, pending->row.id, &pending->borrowed, err));
        TRY(record_rest(ctx, session, pending, err));
        if (pending->change->result)
            *response = (StoredResponse){.version = pending->next, .entry_id = pending->row.id};
        else if (pending->change->kind == CHANGE_UPDATE)
            *response = (StoredResponse){.document = pending->change->update.answer};
    }
    return true;
}
