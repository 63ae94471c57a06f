#include "catalog/commit/member.h"

#include <sys/param.h>

#include "base/lock.h"
#include "base/log.h"
#include "catalog/commit/delete_after_commit.h"
#include "catalog/core/parallel.h"

enum {
    /* For all the files together. Tidying up may come after the request's own time has run out. */
    DISCARD_TIMEOUT_MS = 10000,
    TYPICAL_MOVE_BYTES = 1024,
};

void members_init(Members *members, const RequestContext *ctx)
{
    *members = (Members){ctx, .memory_mutex = PTHREAD_MUTEX_INITIALIZER,
                         .memory.account = ctx->memory, .mutex = PTHREAD_MUTEX_INITIALIZER};
}

Member *member_new(Members *members, Change *change)
{
    Member *member = ARENA_NEW(&members->arena, Member);

    member->change = change;
    return member;
}

static void release_versions(Members *members, Member *member)
{
    arena_done(&member->arena);
    member->pending = (PendingChange){0};
    members->kept_bytes -= member->counted_bytes;
    member->counted_bytes = 0;
}

void member_reset(Members *members, Member *member)
{
    if (member->file)
        LIST_PUSH(&members->arena, &members->unused_files, member->file);
    release_versions(members, member);
    *member = (Member){.change = member->change};
}

void members_keep_files(Members *members)
{
    for (size_t i = 0; i < members->list.count; i++)
        members->list.items[i]->file = NULL;
}

static void discard_files(const RequestContext *ctx, const StringList *files)
{
    Deadline deadline = deadline_in_ms(DISCARD_TIMEOUT_MS);
    size_t not_files = 0;
    Error err;

    for (size_t done = 0; done < files->count; done += STORAGE_MAX_BATCH) {
        StringList batch = {files->items + done,
                            .count = MIN(files->count - done, STORAGE_MAX_BATCH)};

        if (!storage_delete_many(ctx->warehouse->storage, &batch, deadline, &not_files, &err))
            log_line(LOG_WARNING, "may have left %s and %zu more behind: %s", batch.items[0],
                     batch.count - 1, err.message);
    }
}

void members_done(Members *members)
{
    for (size_t i = 0; i < members->list.count; i++)
        member_reset(members, members->list.items[i]);
    discard_files(members->ctx, &members->unused_files);
    memory_release(&members->memory);
    arena_done(&members->arena);
    pthread_mutex_destroy(&members->mutex);
    pthread_mutex_destroy(&members->memory_mutex);
}

/* One parallel pass over some of the members. */
typedef struct {
    Members *members;
    RequestContext ctx;
    MemberList chosen;
    EntryRow *rows; /* found under their names */
} Pass;

static size_t bytes_in_use(Members *members)
{
    LOCK_SCOPE(&members->mutex);

    return members->arena.bytes + members->kept_bytes;
}

/* The moves are counted in advance, so that a step that frees its versions never has to wait. */
static bool count_memory(const Pass *pass, Error *err)
{
    Members *members = pass->members;
    LOCK_SCOPE(&members->memory_mutex);

    return memory_resize(&members->memory,
                         bytes_in_use(members) + pass->chosen.count * TYPICAL_MOVE_BYTES,
                         pass->ctx.deadline, err);
}

static void set_counted_bytes(Members *members, Member *member, size_t bytes)
{
    LOCK_SCOPE(&members->mutex);

    members->kept_bytes += bytes - member->counted_bytes;
    member->counted_bytes = bytes;
}

/* The budget overlooks a small version, since a request has few as a rule. So this gives the size
 * of one that the caller must count. */
static size_t hold_version(const Pass *pass, Member *member, const MetadataVersion *version)
{
    if (!version)
        return 0;

    SharedMemory memory = version_memory(version);
    memory_hold(pass->ctx.memory, &member->arena, memory);
    return memory.bytes <= MEMORY_SMALL_BYTES ? memory.bytes : 0;
}

/* Has the request's own account count what outlasts the step. */
static bool keep_versions(const Pass *pass, Member *member, Error *err)
{
    const PendingChange *pending = &member->pending;
    size_t bytes = hold_version(pass, member, pending->base.version) +
                   hold_version(pass, member, pending->next) + member->arena.bytes;

    set_counted_bytes(pass->members, member, bytes);
    return count_memory(pass, err);
}

static bool needs_versions(const PendingChange *pending)
{
    const Change *change = pending->change;

    if ((change->kind != CHANGE_COMMIT && change->kind != CHANGE_UPDATE) || change->result ||
        !pending->base.version || !pending->next->metadata->table)
        return true;
    return pending_moves_pointer(pending) &&
           (pending->has_new_locations || pending->borrowed.is_changed ||
            (change->kind == CHANGE_UPDATE && change->update.on_swap) ||
            delete_after_commit_is_enabled(pending->next->metadata));
}

static PointerMove copy_move(Arena *arena, const PendingChange *pending, const char *file)
{
    EntryPointer pointer = pending_pointer(pending);
    const SnapshotIds *added = &pending->effects.added_snapshots;
    PointerMove move = {
        {file, arena_strdup(arena, pointer.location), arena_strdup(arena, pointer.uuid)},
        {.json = arena_strdup(arena, pending->effects.json),
         .ref_moves = arena_strdup(arena, pending->effects.ref_moves)},
    };

    for (size_t i = 0; i < added->count; i++)
        LIST_PUSH(arena, &move.effects.added_snapshots, added->items[i]);
    return move;
}

static void keep_move(const Pass *pass, Member *member)
{
    LOCK_SCOPE(&pass->members->mutex);

    if (member->file)
        member->move = copy_move(&pass->members->arena, &member->pending, member->file);
    release_versions(pass->members, member);
}

/* Says which table is at fault: at the end, as clients match on how a message begins. */
static bool name_table_at_fault(const Change *change, Error *err)
{
    if (err->kind != ERROR_CONFLICT && err->kind != ERROR_INVALID && err->kind != ERROR_FORBIDDEN)
        return false;
    return error_reword(err, "%s (in %s)", err->message, change->name.display);
}

static bool prepare(const Pass *pass, size_t index, Error *err)
{
    Member *member = pass->chosen.items[index];
    RequestContext ctx = parallel_context(&pass->ctx, &member->arena);
    DbSession session = context_session(&ctx);
    PendingChange *pending = &member->pending;

    pending->change = member->change;
    if (!pending_prepare(&ctx, &session, pending, &pass->rows[index], &(Group){0}, err)) {
        pending_note_failure(&ctx, pending, err);
        return name_table_at_fault(member->change, err);
    }
    member->id = pending->base.row.id;
    member->version = pending->base.row.version;
    member->stage = MEMBER_PREPARED;
    return true;
}

static bool write_file(const Pass *pass, Member *member, Error *err)
{
    RequestContext ctx = parallel_context(&pass->ctx, &member->arena);

    TRY(pending_write(&ctx, &member->pending, &(Group){0}, err));

    LOCK_SCOPE(&pass->members->mutex);
    member->file = arena_strdup(&pass->members->arena, member->pending.next->file);
    return true;
}

/* A step that fails frees its memory at once, since the others may be waiting for it. */
static bool fail_step(const Pass *pass, Member *member)
{
    LOCK_SCOPE(&pass->members->mutex);

    member_reset(pass->members, member);
    return false;
}

static bool check_step(void *state, size_t index, Error *err)
{
    const Pass *pass = state;
    Member *member = pass->chosen.items[index];

    return (prepare(pass, index, err) && keep_versions(pass, member, err)) ||
           fail_step(pass, member);
}

static bool make_ready(const Pass *pass, size_t index, Error *err)
{
    Member *member = pass->chosen.items[index];

    if (member->stage == MEMBER_STALE)
        TRY(prepare(pass, index, err));
    if (pending_needs_file(&member->pending))
        TRY(write_file(pass, member, err));
    member->stage = needs_versions(&member->pending) ? MEMBER_KEPT : MEMBER_RELEASED;
    if (member->stage == MEMBER_KEPT)
        return keep_versions(pass, member, err);
    keep_move(pass, member);
    return true;
}

static bool ready_step(void *state, size_t index, Error *err)
{
    const Pass *pass = state;

    return make_ready(pass, index, err) || fail_step(pass, pass->chosen.items[index]);
}

/* The rows are in the members' arena, since the kept ones borrow from them. */
static bool find_rows(Pass *pass, DbSession *session, Error *err)
{
    size_t count = pass->chosen.count;
    Arena *own_arena = session->arena;
    EntryKey *keys = ARENA_ARRAY(own_arena, EntryKey, count);

    pass->rows = ARENA_ARRAY(&pass->members->arena, EntryRow, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = entry_key(&pass->ctx, &pass->chosen.items[i]->change->name);

    session->arena = &pass->members->arena;
    bool found = db_entry_find_many(session, keys, count, pass->rows, err);
    session->arena = own_arena;
    TRY(found);

    for (size_t i = 0; i < count; i++) {
        int64_t meant = pass->chosen.items[i]->change->name.id;

        if (meant && pass->rows[i].id != meant)
            pass->rows[i] = (EntryRow){0};
    }
    return true;
}

bool members_prepare(Members *members, DbSession *session, Deadline deadline, Error *err)
{
    Pass pass = {members, .ctx = *members->ctx};

    pass.ctx.deadline = deadline;
    for (size_t i = 0; i < members->list.count; i++) {
        Member *member = members->list.items[i];

        /* An earlier pass that failed may have left it. */
        if (member->stage == MEMBER_PREPARED)
            member_reset(members, member);
        if (member->stage == MEMBER_STALE)
            LIST_PUSH(session->arena, &pass.chosen, member);
    }
    if (pass.chosen.count == 0)
        return true;
    TRY(find_rows(&pass, session, err));
    TRY(count_memory(&pass, err));
    if (members->list.count <= FEW_MEMBERS)
        TRY(parallel_run(&pass.ctx, pass.chosen.count, check_step, &pass, err));
    return parallel_run(&pass.ctx, pass.chosen.count, ready_step, &pass, err);
}

static bool finish_step(void *state, size_t index, Error *err)
{
    const Pass *pass = state;
    Member *member = pass->chosen.items[index];
    RequestContext ctx = parallel_context(&pass->ctx, &member->arena);

    (void)err;

    /* Old files can wait for orphan removal, and a stalled store must not delay the answer for
     * each table in turn. */
    if (!deadline_passed(ctx.deadline))
        pending_finish(&ctx, &member->pending);
    return true;
}

void members_finish(Members *members)
{
    Pass pass = {members, .ctx = *members->ctx};
    Error unused;

    for (size_t i = 0; i < members->list.count; i++) {
        Member *member = members->list.items[i];

        if (member->stage == MEMBER_KEPT) {
            pending_give_result(members->ctx, &member->pending);
            LIST_PUSH(&members->arena, &pass.chosen, member);
        }
    }
    bool finished = parallel_run(&pass.ctx, pass.chosen.count, finish_step, &pass, &unused);
    (void)finished;
}
