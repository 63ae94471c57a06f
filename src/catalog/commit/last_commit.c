#include "catalog/commit/last_commit.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/alloc.h"
#include "base/buf.h"
#include "base/lock.h"
#include "base/lru.h"
#include "catalog/entry/entry.h"

/* A commit writes its file before it learns that the row was out of date. The lifetime bounds how
 * long after a table is dropped or moved that can happen. */
enum {
    LIFETIME_MS = 1000,
    MAX_TABLES = 1024,
};

enum {
    MAX_AWAITED_US = 100000,
    POLL_COUNT = 10,
};

typedef struct {
    LastCommit commit;
    Deadline expires;
    char file[];
} Kept;

struct LastCommits {
    pthread_mutex_t mutex;
    Lru tables;
};

LastCommits *last_commits_new(void)
{
    LastCommits *commits = xmalloc(sizeof *commits);

    *commits = (LastCommits){PTHREAD_MUTEX_INITIALIZER, {MAX_TABLES, .release = free}};
    return commits;
}

void last_commits_free(LastCommits *commits)
{
    lru_clear(&commits->tables);
    pthread_mutex_destroy(&commits->mutex);
    free(commits);
}

static Buf key_of(const RequestContext *ctx, const EntryName *name)
{
    Buf key = {0};

    buf_append(&key, (const char *)&ctx->warehouse->id, sizeof ctx->warehouse->id);
    buf_append(&key, name->ns.path, strlen(name->ns.path) + 1);
    buf_add(&key, name->name);
    return key;
}

void last_commit_put(const RequestContext *ctx, const EntryName *name, LastCommit commit)
{
    LastCommits *commits = ctx->catalog->last_commits;
    CLEANUP(buf_done) Buf key = key_of(ctx, name);
    size_t file_size = strlen(commit.row.metadata_location) + 1;
    Kept *kept = xmalloc(sizeof *kept + file_size);

    kept->commit = commit;
    kept->commit.row = (EntryRow){commit.row.id, commit.row.version, .kind = name->kind->word};
    kept->expires = deadline_in_ms(LIFETIME_MS);
    memcpy(kept->file, commit.row.metadata_location, file_size);

    LOCK_SCOPE(&commits->mutex);
    lru_put(&commits->tables, (Slice){key.data, key.len}, kept, 1);
}

LastCommit last_commit_take(const RequestContext *ctx, const EntryName *name)
{
    LastCommits *commits = ctx->catalog->last_commits;
    CLEANUP(buf_done) Buf key = key_of(ctx, name);
    LOCK_SCOPE(&commits->mutex);
    const Kept *kept = lru_get(&commits->tables, (Slice){key.data, key.len});
    LastCommit commit = {0};

    if (kept && !deadline_passed(kept->expires)) {
        commit = kept->commit;
        commit.row.metadata_location = arena_strdup(ctx->arena, kept->file);
    }
    lru_remove(&commits->tables, (Slice){key.data, key.len});
    return commit;
}

AwaitedRow last_commit_await_other_replica(const RequestContext *ctx, const EntryName *name,
                                           const LastCommit *last)
{
    DbSession session = context_session(ctx);
    Error ignored; /* The attempt reads the row again, and reports what goes wrong then. */

    for (int i = 0; i < POLL_COUNT; i++) {
        AwaitedRow found = {.read_at_us = clock_monotonic_us()};

        if (!entry_find(ctx, &session, name, ENTRY_READ, &found.row, &ignored))
            break;
        if (found.row.version != last->row.version)
            return found;
        clock_sleep_us(MIN(last->duration_us, MAX_AWAITED_US) / POLL_COUNT);
    }
    return (AwaitedRow){.read_at_us = clock_monotonic_us()};
}
