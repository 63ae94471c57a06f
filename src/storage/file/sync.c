/* A folder that exists may have been made a moment ago, by another thread or an engine, and not be
 * on disk yet. Syncing all the way up would cost a flush for each level of every commit, so we
 * remember which folders we have synced, and skip those that have not changed since.
 *
 * A namespace's folder changes with every new table, so writers also share its syncs. A sync covers
 * every entry that was there when it began. A writer therefore skips a folder if another has begun
 * and finished syncing it since the writer's own file was made. Nobody waits for anybody. */
#include "storage/file/sync.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/lock.h"

/* How far apart two changes can be and still get the same timestamp. */
#define FINE_TICK_MS 50
#define WHOLE_SECONDS_TICK_MS 2000

typedef struct {
    dev_t device;
    ino_t inode;
    struct timespec changed;
    bool had_settled;
    uint64_t number; /* of the sync */
} FolderState;

/* The syncs of ancestors are numbered in the order in which they begin. */
static _Atomic uint64_t next_number;

/* The oldest gives way, and is only synced once more. If the inode chose the slot, two folders of
 * one path could push each other out on every commit. */
static FolderState synced[1024];
static size_t oldest_slot;
static pthread_mutex_t synced_lock = PTHREAD_MUTEX_INITIALIZER;

static FolderState *find_slot(const struct stat *folder)
{
    for (size_t i = 0; i < ARRAY_LEN(synced); i++)
        if (synced[i].inode == folder->st_ino && synced[i].device == folder->st_dev)
            return &synced[i];
    return NULL;
}

/* The syncs from the number `first_useful` on began after the entry that matters was made. */
static bool is_synced(const struct stat *folder, uint64_t first_useful)
{
    LOCK_SCOPE(&synced_lock);
    const FolderState *known = find_slot(folder);

    return known && (known->number >= first_useful ||
                     (known->had_settled && known->changed.tv_sec == folder->st_ctim.tv_sec &&
                      known->changed.tv_nsec == folder->st_ctim.tv_nsec));
}

static void remember(const struct stat *folder, bool had_settled, uint64_t number)
{
    LOCK_SCOPE(&synced_lock);
    FolderState *slot = find_slot(folder);

    if (!slot) {
        slot = &synced[oldest_slot];
        oldest_slot = (oldest_slot + 1) % ARRAY_LEN(synced);
    }
    *slot = (FolderState){folder->st_dev, folder->st_ino, folder->st_ctim, had_settled, number};
}

/* Whether any further change is sure to show in the folder's timestamp. */
static bool has_settled(const struct stat *folder)
{
    struct timespec changed = folder->st_ctim;
    int64_t age_ms = clock_wall_ms() - (changed.tv_sec * 1000 + changed.tv_nsec / 1000000);

    return age_ms > (changed.tv_nsec ? FINE_TICK_MS : WHOLE_SECONDS_TICK_MS);
}

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* Some file systems cannot sync a folder, and then there is nothing more that we could do. */
static bool sync_folder(int folder)
{
    return fsync(folder) == 0 || errno == EINVAL || errno == EROFS;
}

/* A folder that we may pass through but not read, such as another user's home, cannot be synced. */
static bool sync_ancestor(const char *path, uint64_t first_useful)
{
    struct stat status;

    TRY(stat(path, &status) == 0);
    if (is_synced(&status, first_useful))
        return true;

    CLEANUP(fd_close) int folder = open_folder(path);
    if (folder < 0)
        return errno == EACCES;

    /* The path may lead elsewhere by now, and we must remember the folder that we really sync. */
    TRY(fstat(folder, &status) == 0);

    bool settled = has_settled(&status);
    uint64_t number = next_number++;
    TRY(sync_folder(folder));
    remember(&status, settled, number);
    return true;
}

/* Cuts off the last component. Returns false at the root folder. */
static bool go_up(char *path)
{
    char *slash = strrchr(path, '/');

    if (!slash || !slash[1])
        return false;
    slash[slash == path] = '\0';
    return true;
}

static bool ancestors_are_synced(const char *path, uint64_t first_useful)
{
    char folder[PATH_MAX];
    struct stat status;

    snprintf(folder, sizeof folder, "%s", path);
    while (go_up(folder))
        TRY(stat(folder, &status) == 0 && is_synced(&status, first_useful));
    return true;
}

/* The folders are looked at while the disk takes the file's data. They are synced only after the
 * file, so that one commit of the file system's journal can serve them all. */
bool file_sync(int file, const char *path)
{
    uint64_t first_useful = next_number;
    char folder[PATH_MAX];

    sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE); /* fsync() reports any failure */
    snprintf(folder, sizeof folder, "%s", path);
    go_up(folder);

    bool needs_ancestors = !ancestors_are_synced(folder, first_useful);
    CLEANUP(fd_close) int parent = open_folder(folder);
    TRY(parent >= 0 && fsync(file) == 0 && sync_folder(parent));
    while (needs_ancestors && go_up(folder))
        TRY(sync_ancestor(folder, first_useful));
    return true;
}
