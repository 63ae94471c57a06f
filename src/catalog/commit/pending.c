#include "catalog/commit/pending.h"

#include "base/random.h"
#include "catalog/commit/conflict_stats.h"
#include "catalog/commit/delete_after_commit.h"
#include "catalog/core/location.h"
#include "catalog/core/metadata_file.h"
#include "catalog/entry/metadata_cache.h"
#include "catalog/entry/namespace.h"

/* Applies the change, and then those of any followers, and names the file that will hold them.
 * `pending->next` comes in as the version to start from, if there is one. */
static bool apply(const RequestContext *ctx, DbSession *session, PendingChange *pending,
                  Group *group, Error *err)
{
    CLEANUP(memory_release) MemoryReservation drafts = {.account = ctx->memory};
    const EntryName *name = &pending->change->name;
    VersionContext context = {0};
    Metadata *base = NULL, *next;

    if (pending->next) {
        base = pending->next->metadata;
        context.base_file = pending->next->file;

        /* A follower's version is made from the one before it, so two can exist at once. What the
         * updates add is covered by their requests' bodies. */
        TRY(memory_resize(&drafts, 2 * metadata_bytes(base), ctx->deadline, err));
    } else {
        context.fresh_uuid = random_uuid(ctx->arena);
        TRY(namespace_require_folder(ctx, session, &name->ns, &pending->folder, err));
        context.location =
            namespace_default_location(ctx, &pending->folder, name->name, context.fresh_uuid);
    }
    context.now_ms = clock_wall_ms();
    TRY(change_apply(ctx, pending->change, base, &context, &next, err));
    if (next == base) {
        metadata_unref(next);
        return true;
    }
    if (next->table)
        pending->effects = effects_between(ctx->arena, base, next);
    group_add_followers(group, ctx->arena, &pending->base, &next);

    char *file = location_of_next_file(ctx->arena, name->kind, next, context.base_file);
    pending->next = version_new(ctx->arena, file, next);
    memory_hold(ctx->memory, ctx->arena, version_memory(pending->next));
    return true;
}

static bool makes_version(const Change *change)
{
    if (change->kind == CHANGE_UNDROP)
        return change->undrop.edit != NULL;
    return change->kind != CHANGE_REGISTER && change->kind != CHANGE_UNREGISTER;
}

bool pending_prepare(const RequestContext *ctx, DbSession *session, PendingChange *pending,
                     const EntryRow *known, Group *group, Error *err)
{
    MetadataVersion *existing = change_existing_version(pending->change);

    TRY(change_find_base(ctx, session, pending->change, known, &pending->base, err));
    pending->next = existing ? existing : pending->base.version;
    if (makes_version(pending->change))
        TRY(apply(ctx, session, pending, group, err));
    return !pending_moves_pointer(pending) || swap_prepare(ctx, session, pending, err);
}

void pending_note_failure(const RequestContext *ctx, const PendingChange *pending, const Error *err)
{
    if (pending->base.version && pending->base.version->metadata->table)
        conflicts_note(ctx, pending->base.row.id, err);
}

bool pending_write(const RequestContext *ctx, const PendingChange *pending, const Group *group,
                   Error *err)
{
    const EntryRow *row = &pending->base.row;

    TRY(metadata_file_write(ctx, pending->base.version, pending->next, err));

    /* This comes before the swap, or a load that saw the new pointer first would have to parse the
     * file. If the swap loses, no pointer will ever name this version. New locations may yet be
     * refused, and the cache must hold none that are not recorded. */
    if (!pending->has_new_locations)
        metadata_cache_put(ctx->catalog->metadata, row->id,
                           row->version + group_commit_count(group), pending->next);
    return true;
}

void pending_give_result(const RequestContext *ctx, const PendingChange *pending)
{
    if (!pending->change->result)
        return;
    *pending->change->result = version_hold(ctx->arena, pending->next);
    memory_hold(ctx->memory, ctx->arena, version_memory(pending->next));
}

void pending_finish(const RequestContext *ctx, const PendingChange *pending)
{
    MetadataCache *cache = ctx->catalog->metadata;

    if (pending->change->kind == CHANGE_UNREGISTER) {
        metadata_cache_forget(cache, pending->row.id);
        return;
    }
    if (pending->has_new_locations)
        metadata_cache_put(cache, pending->row.id, pending->row.version, pending->next);
    if (pending->base.version && pending_moves_pointer(pending)) {
        metadata_file_retire(ctx, pending->base.version);
        delete_after_commit(ctx, pending->row.id, pending->base.version, pending->next);
    }
}
