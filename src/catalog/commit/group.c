#include "catalog/commit/group.h"

#include "base/metrics.h"
#include "base/random.h"
#include "base/text.h"
#include "catalog/authz/authorize.h"
#include "catalog/authz/borrowed_locations.h"
#include "catalog/commit/conflict_stats.h"
#include "iceberg/core/properties.h"
#include "iceberg/table/table_files.h"

/* Each follower copies the metadata once, and those that have joined wait meanwhile. */
enum {
    JOIN_TIMEOUT_MS = 250
};

METRIC(grouped, METRIC_COUNTER, "growler_commits_grouped_total",
       .help = "Commits that shared the file and the swap of an earlier one.");

/* The row lists the grants on the table as they were when the leader read it, or none if it did
 * not. One may have been revoked before a later follower was even sent, and the swap would not
 * notice. */
static bool may_write(const Group *group, const Follower *follower, EntryRow row)
{
    if (follower->arrived_at_us >= group->began_at_us)
        row.permissions = NULL;
    return authorize_holds_entry(follower->ctx, &follower->change->name, &row, PRIVILEGE_WRITE);
}

static bool same_property(const Metadata *a, const Metadata *b, const char *name)
{
    const char *of_a = metadata_property(a, name), *of_b = metadata_property(b, name);

    return of_a && of_b ? text_equal(of_a, of_b) : of_a == of_b;
}

static bool same_locations(const Metadata *a, const Metadata *b)
{
    CLEANUP(arena_done) Arena scratch = {0};

    return table_same_locations(&scratch, a, b) && borrowed_same_property(a, b);
}

/* Some work is done once for each file, by the leader's settings: its locations are checked and
 * recorded, its metadata log is cut, and the files that drop out of the log are deleted. */
static bool can_share_file(const Metadata *a, const Metadata *b)
{
    return same_locations(a, b) && same_property(a, b, PROPERTY_PREVIOUS_VERSIONS_MAX) &&
           same_property(a, b, PROPERTY_DELETE_AFTER_COMMIT);
}

/* Returns false if the follower must commit alone. One whose requirements fail still joins, and
 * gets that error as its result. */
static bool join(Arena *arena, Follower *follower, Metadata **table)
{
    /* There is no base file, since the metadata before this commit is never written. */
    VersionContext context = {.now_ms = clock_wall_ms()};
    Metadata *next;

    follower->is_accepted =
        change_apply(follower->ctx, follower->change, *table, &context, &next, follower->err);
    follower->changes_table = follower->is_accepted && next != *table;
    if (!follower->is_accepted)
        return true;
    if (!can_share_file(*table, next)) {
        metadata_unref(next);
        return false;
    }
    if (follower->changes_table)
        follower->effects = effects_between(arena, *table, next);
    metadata_unref(*table);
    *table = next;
    return true;
}

void group_add_followers(Group *group, Arena *arena, const LoadedEntry *base, Metadata **next)
{
    Deadline deadline = deadline_in_ms(JOIN_TIMEOUT_MS);
    QueueEntry *entry;

    /* New locations may yet be refused, and the group would fail with them. */
    if (!group->leader || !same_locations(base->version->metadata, *next))
        return;
    while (!deadline_passed(deadline) && (entry = commit_queue_take_follower(group->leader))) {
        Follower *follower = entry->follower;

        if (!may_write(group, follower, base->row) || !join(arena, follower, next)) {
            commit_queue_release_follower(entry, FOLLOWER_ALONE);
            return;
        }
        LIST_PUSH(arena, &group->followers, entry);
        group->changes += follower->changes_table;
    }
}

static void add_event(Arena *arena, PlainSwap *swap, const RequestContext *ctx,
                      const Change *change, Effects effects)
{
    EntryRow row = swap->table.seen;

    row.version += (int64_t)swap->events.count + 1;
    row.metadata_location = swap->table.next_file;

    HistoryRow event =
        entry_event(ctx, arena, change_verb(change, false), &change->name, &row, change->summary);
    event.change_id = random_uuid(arena);
    event.effects = effects;
    LIST_PUSH(arena, &swap->events, event);
}

static void add_request(Arena *arena, PlainSwap *swap, const RequestContext *ctx,
                        const Change *change, const MetadataVersion *version)
{
    AnsweredRequest request = {.ctx = ctx};

    if (change->result)
        request.response = (StoredResponse){.version = version, .entry_id = swap->table.seen.id};
    LIST_PUSH(arena, &swap->requests, request);
}

PlainSwap group_swap(const Group *group, const RequestContext *ctx, const PendingChange *pending)
{
    PlainSwap swap = {.table = {entry_key(ctx, &pending->change->name), pending->base.row,
                                pending->next->file, group_commit_count(group)}};

    add_event(ctx->arena, &swap, ctx, pending->change, pending->effects);
    add_request(ctx->arena, &swap, ctx, pending->change, pending->next);
    for (size_t i = 0; i < group->followers.count; i++) {
        const Follower *follower = group->followers.items[i]->follower;

        if (follower->changes_table)
            add_event(ctx->arena, &swap, follower->ctx, follower->change, follower->effects);
        if (follower->is_accepted)
            add_request(ctx->arena, &swap, follower->ctx, follower->change, pending->next);
    }
    return swap;
}

void group_complete(const Group *group, int64_t entry_id, MetadataVersion *version)
{
    metric_add(&grouped, group->changes);
    for (size_t i = 0; i < group->followers.count; i++) {
        const Follower *follower = group->followers.items[i]->follower;

        if (!follower->is_accepted) {
            conflicts_note(follower->ctx, entry_id, follower->err);
        } else if (follower->change->result) {
            *follower->change->result = version_hold(follower->ctx->arena, version);
            memory_hold(follower->ctx->memory, follower->ctx->arena, version_memory(version));
        }
        commit_queue_release_follower(group->followers.items[i], FOLLOWER_ANSWERED);
    }
}

void group_fail(const Group *group, const Error *err)
{
    for (size_t i = 0; i < group->followers.count; i++) {
        Follower *follower = group->followers.items[i]->follower;
        bool may_have_committed = follower->is_accepted && err->kind == ERROR_OUTCOME_UNKNOWN;

        if (may_have_committed) {
            follower->is_accepted = false;
            *follower->err = *err;
        }
        commit_queue_release_follower(group->followers.items[i],
                                      may_have_committed ? FOLLOWER_ANSWERED : FOLLOWER_ALONE);
    }
}

void group_requeue(const Group *group)
{
    for (size_t i = 0; i < group->followers.count; i++)
        commit_queue_release_follower(group->followers.items[i], FOLLOWER_WAITING);
}
