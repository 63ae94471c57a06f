#include "catalog/commit/transaction.h"

#include <stdlib.h>

#include "base/random.h"
#include "catalog/commit/member.h"
#include "catalog/commit/queue.h"
#include "catalog/entry/subtree.h"

enum {
    MAX_LOCKED_MS = 5000,
    MAX_PAUSE_MS = 20
};

typedef struct {
    Members members;
    const SubtreeChange *subtree;  /* NULL if the members are fixed */
    const TransactionSteps *steps; /* or NULL */
    Metric *lost_swaps;
    unsigned losses;
} Transaction;

static void transaction_done(Transaction *transaction)
{
    members_done(&transaction->members);
}

/* The memory and the database session of one try. It must not move. */
typedef struct {
    Arena arena;
    RequestContext ctx;
    DbSession session;
    bool is_row_locker;
} Round;

static void round_init(Round *round, const RequestContext *ctx)
{
    round->ctx = *ctx;
    round->ctx.arena = &round->arena;
    round->session = context_session(&round->ctx);
}

static void round_done(Round *round)
{
    db_rollback(&round->session);
    if (round->is_row_locker)
        swap_dismiss_locker();
    arena_done(&round->arena);
}

/* Following a namespace */

static bool add_table(Transaction *transaction, const EntryName *name, MemberList *list, Error *err)
{
    Members *members = &transaction->members;
    Arena *arena = &members->arena;
    Change *change = ARENA_NEW(arena, Change);
    EntryKey key = {.namespace_path = arena_strdup(arena, name->ns.path),
                    .name = arena_strdup(arena, name->name)};

    TRY(entry_name_of_key(arena, name->kind, &key, &change->name, err));
    change->name.id = name->id;
    transaction->subtree->describe(transaction->subtree->state, change);
    LIST_PUSH(arena, list, member_new(members, change));
    return true;
}

static bool is_table(const Member *member, const EntryName *name)
{
    return member->change->name.id == name->id &&
           entry_name_compare(&member->change->name, name) == 0;
}

/* Makes the members those tables that are under the namespace now. Both are in one order. */
static bool follow_subtree(Transaction *transaction, Round *round, bool *has_changed, Error *err)
{
    Members *members = &transaction->members;
    MemberList before = members->list, after = {0};
    SubtreeTables tables;
    size_t old = 0;

    *has_changed = false;
    if (!transaction->subtree)
        return true;
    TRY(subtree_list_tables(&round->ctx, &round->session, &transaction->subtree->ns, &tables, err));
    while (old < before.count && old < tables.count &&
           is_table(before.items[old], &tables.items[old].name))
        old++;
    *has_changed = old < before.count || old < tables.count;
    if (!*has_changed)
        return true;

    old = 0;
    for (size_t i = 0; i < tables.count; i++) {
        const EntryName *name = &tables.items[i].name;

        while (old < before.count && entry_name_compare(&before.items[old]->change->name, name) < 0)
            member_reset(members, before.items[old++]);
        if (old < before.count && is_table(before.items[old], name))
            LIST_PUSH(&members->arena, &after, before.items[old++]);
        else
            TRY(add_table(transaction, name, &after, err));
    }
    while (old < before.count)
        member_reset(members, before.items[old++]);
    members->list = after;
    return true;
}

/* A table that has left the namespace is no reason to fail. */
static bool prepare_unlocked(Transaction *transaction, Error *err)
{
    for (bool has_changed = true; has_changed;) {
        CLEANUP(round_done) Round round = {0};

        round_init(&round, transaction->members.ctx);
        if (members_prepare(&transaction->members, &round.session, round.ctx.deadline, err))
            return true;
        TRY(err->kind == ERROR_NOT_FOUND && follow_subtree(transaction, &round, &has_changed, err));
    }
    return false;
}

/* The database's transaction */

/* Gives the ids that it has locked, by member, and resets the members whose rows have changed. */
static bool lock_rows(Members *members, Round *round, const int64_t **locked, size_t *changed,
                      Error *err)
{
    size_t count = members->list.count;
    int64_t *ids = ARENA_ARRAY(&round->arena, int64_t, count);
    int64_t *versions = ARENA_ARRAY(&round->arena, int64_t, count);

    TRY(db_begin(&round->session, err));
    for (size_t i = 0; i < count; i++) {
        Member *member = members->list.items[i];

        ids[i] = member->id;
        if (member->stage == MEMBER_KEPT)
            TRY(swap_lock_namespace(&round->ctx, &round->session, &member->pending, err));
    }
    TRY(db_entry_lock_many(&round->session, ids, count, versions, err));
    *locked = ids;
    *changed = 0;
    for (size_t i = 0; i < count; i++)
        if (versions[i] != members->list.items[i]->version) {
            member_reset(members, members->list.items[i]);
            ++*changed;
        }
    return true;
}

/* It leaves `is_ready` false if that takes too long, or if a name has passed to another entry,
 * whose lock would now be out of order. */
static bool prepare_locked(Members *members, Round *round, const int64_t *locked, bool *is_ready,
                           Error *err)
{
    Deadline deadline = deadline_within_ms(round->ctx.deadline, MAX_LOCKED_MS);

    if (!members_prepare(members, &round->session, deadline, err))
        return err->kind == ERROR_UNAVAILABLE && deadline_passed(deadline) &&
               !deadline_passed(round->ctx.deadline);
    *is_ready = true;
    for (size_t i = 0; i < members->list.count; i++)
        *is_ready &= members->list.items[i]->id == locked[i];
    return true;
}

/* With `is_ready`, every member's row is locked, and is as its work assumes. The namespace is
 * listed after the locks are taken, since a transaction that changed one of its tables may have
 * created another. */
static bool lock_members(Transaction *transaction, Round *round, bool *is_ready, Error *err)
{
    const int64_t *locked;
    size_t changed;
    bool has_other_tables;

    TRY(lock_rows(&transaction->members, round, &locked, &changed, err));
    TRY(follow_subtree(transaction, round, &has_other_tables, err));
    *is_ready = changed == 0 && !has_other_tables;
    if (*is_ready || has_other_tables || transaction->losses == 0)
        return true;
    round->is_row_locker = swap_admit_locker();
    return !round->is_row_locker ||
           prepare_locked(&transaction->members, round, locked, is_ready, err);
}

static HistoryRow event_of_move(const RequestContext *ctx, const Member *member)
{
    const Change *change = member->change;
    EntryRow row = {member->id, member->version + 1, change->name.kind->word,
                    .metadata_location = member->file};
    HistoryRow event = entry_event(ctx, ctx->arena, change_verb(change, false), &change->name, &row,
                                   change->summary);

    event.effects = member->move.effects;
    return event;
}

static bool swap_released(MemberList members, Round *round, Error *err)
{
    int64_t *ids = ARENA_ARRAY(&round->arena, int64_t, members.count);
    EntryPointer *pointers = ARENA_ARRAY(&round->arena, EntryPointer, members.count);
    HistoryRow *events = ARENA_ARRAY(&round->arena, HistoryRow, members.count);
    size_t count = 0;

    for (size_t i = 0; i < members.count; i++) {
        const Member *member = members.items[i];

        if (member->stage != MEMBER_RELEASED || !member->file)
            continue;
        ids[count] = member->id;
        pointers[count] = member->move.pointer;
        events[count++] = event_of_move(&round->ctx, member);
    }
    TRY(db_entry_set_pointers(&round->session, ids, pointers, count, err));
    return db_history_add(&round->session, events, count, err);
}

/* A name can be there twice, for the entry that gives it up and for the one that comes back. */
static int compare_names(const EntryName *a, const EntryName *b)
{
    int order = entry_name_compare(a, b);

    return order ? order : (a->id > b->id) - (a->id < b->id);
}

static int compare_changes(const void *a, const void *b)
{
    return compare_names(&((const PendingChange *)a)->change->name,
                         &((const PendingChange *)b)->change->name);
}

/* The rows that exist are locked, so only a new name or a file that is adopted can lose here. */
static bool swap_kept(Members *members, Round *round, StoredResponse *response, bool *swapped,
                      Error *err)
{
    PendingChanges changes = {0};
    MemberList kept = {0};

    for (size_t i = 0; i < members->list.count; i++)
        if (members->list.items[i]->stage == MEMBER_KEPT) {
            LIST_PUSH(&round->arena, &kept, members->list.items[i]);
            LIST_PUSH(&round->arena, &changes, members->list.items[i]->pending);
        }
    if (kept.count == 0)
        return true;
    TRY(swap_apply(&round->ctx, &round->session, changes, response, swapped, err));

    qsort(changes.items, changes.count, sizeof *changes.items, compare_changes);
    for (size_t i = 0; i < kept.count; i++) {
        Member *member = kept.items[i];

        if (*swapped)
            member->pending.row = changes.items[i].row;
        else if (!member->id || change_existing_version(member->change))
            member_reset(members, member);
    }
    return true;
}

static bool find_answer(const Transaction *transaction, Round *round, const json_t **answer,
                        Error *err)
{
    MemberList members = transaction->members.list;
    ChangeList changes = {0};

    for (size_t i = 0; i < members.count; i++) {
        Change *change = members.items[i]->change;

        LIST_PUSH(&round->arena, &changes, change);
        if (change->kind == CHANGE_UPDATE && change->update.answer)
            *answer = change->update.answer;
    }
    return !transaction->subtree ||
           transaction->subtree->conclude(transaction->subtree->state, changes, answer, err);
}

static bool try_to_commit(Transaction *transaction, bool *committed, Error *err)
{
    CLEANUP(round_done) Round round = {0};
    Members *members = &transaction->members;
    const TransactionSteps *steps = transaction->steps;
    StoredResponse response = {0};
    const json_t *answer = NULL;

    round_init(&round, members->ctx);
    if (steps)
        TRY(db_begin(&round.session, err) &&
            steps->begin(steps->state, &round.ctx, &round.session, err));
    TRY(lock_members(transaction, &round, committed, err));
    if (!*committed)
        return true;
    TRY(find_answer(transaction, &round, &answer, err));
    if (steps)
        TRY(steps->before_swaps(steps->state, &round.ctx, &round.session, err));
    TRY(swap_released(members->list, &round, err));
    TRY(swap_kept(members, &round, &response, committed, err));
    if (!*committed)
        return true;
    if (steps)
        TRY(steps->after_swaps(steps->state, &round.ctx, &round.session, &answer, err));
    if (answer)
        response = (StoredResponse){.document = answer};

    bool succeeded = idempotency_commit(&round.ctx, &round.session, &response, err);
    if (succeeded || err->kind == ERROR_OUTCOME_UNKNOWN)
        members_keep_files(members);
    if (succeeded)
        members_finish(members);
    return succeeded;
}

/* The loop */

static bool enter_queue(Members *members, QueueEntry *entry, Error *err)
{
    const RequestContext *ctx = members->ctx;
    const EntryName **names = ARENA_ARRAY(&members->arena, const EntryName *, members->list.count);

    for (size_t i = 0; i < members->list.count; i++)
        names[i] = &members->list.items[i]->change->name;
    return commit_queue_enter(entry, ctx->catalog->commit_queue, ctx->warehouse->id, names,
                              members->list.count, ctx->deadline, err);
}

/* Many files take seconds to write. So they are written before the commit queue is entered, and
 * this replica's writers wait only while the tables that they have changed are done again. The
 * deadline ends the loop, since each round has a query. */
static bool run(Transaction *transaction, Error *err)
{
    CLEANUP(commit_queue_leave) QueueEntry entry = {0};

    if (transaction->members.list.count > FEW_MEMBERS)
        TRY(prepare_unlocked(transaction, err));
    TRY(enter_queue(&transaction->members, &entry, err));
    for (;; transaction->losses++) {
        bool committed;

        if (transaction->losses > 1)
            clock_sleep_ms(random_below(MAX_PAUSE_MS));
        TRY(prepare_unlocked(transaction, err));
        TRY(try_to_commit(transaction, &committed, err));
        if (committed)
            return true;
        metric_add(transaction->lost_swaps, 1);
    }
}

static int compare_members(const void *a, const void *b)
{
    return compare_names(&(*(Member *const *)a)->change->name,
                         &(*(Member *const *)b)->change->name);
}

bool transaction_of_changes(const RequestContext *ctx, Change *changes, size_t count,
                            const TransactionSteps *steps, Metric *lost_swaps, Error *err)
{
    CLEANUP(transaction_done) Transaction transaction = {.steps = steps, .lost_swaps = lost_swaps};
    Members *members = &transaction.members;

    members_init(members, ctx);
    if (count > SUBTREE_MAX_TABLES)
        return error_invalid(err,
                             "this would make %zu changes, and one transaction takes at most %d; "
                             "send a request for each namespace inside, or for each table",
                             count, SUBTREE_MAX_TABLES);

    Member **sorted = ARENA_ARRAY(&members->arena, Member *, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = member_new(members, &changes[i]);
    qsort(sorted, count, sizeof(Member *), compare_members);
    for (size_t i = 1; i < count; i++)
        if (compare_members(&sorted[i - 1], &sorted[i]) == 0)
            return error_invalid(err, "%s is named twice; give all its updates together",
                                 sorted[i]->change->name.display);
    members->list = (MemberList){sorted, .count = count};
    return run(&transaction, err);
}

static bool find_members(Transaction *transaction, Error *err)
{
    CLEANUP(round_done) Round round = {0};
    bool has_tables;

    round_init(&round, transaction->members.ctx);
    return follow_subtree(transaction, &round, &has_tables, err);
}

bool transaction_of_subtree(const RequestContext *ctx, const SubtreeChange *change,
                            Metric *lost_swaps, Error *err)
{
    CLEANUP(transaction_done)
    Transaction transaction = {.subtree = change, .lost_swaps = lost_swaps};

    members_init(&transaction.members, ctx);
    return find_members(&transaction, err) && run(&transaction, err);
}
