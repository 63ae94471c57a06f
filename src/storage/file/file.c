/* The provider for local files. Paths arrive with their links resolved, and are opened without
 * following any, so a link that appears meanwhile cannot lead out of the roots.
 * Only a listing heeds its deadline, since a call to a local disk cannot be cut short. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/descriptor.h"
#include "storage/file/list.h"
#include "storage/file/path.h"
#include "storage/file/sync.h"
#include "storage/provider.h"

/* The umask decides who else gets in. */
#define FILE_MODE 0666
#define FOLDER_MODE 0777

typedef enum {
    FOLDERS_MUST_EXIST,
    FOLDERS_ARE_MADE,
} Folders;

static int open_subfolder(int parent, const char *name, Folders folders)
{
    const int flags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    int folder = openat(parent, name, flags);

    if (folder >= 0 || errno != ENOENT || folders == FOLDERS_MUST_EXIST)
        return folder;
    if (mkdirat(parent, name, FOLDER_MODE) != 0 && errno != EEXIST)
        return -1;
    return openat(parent, name, flags);
}

static int open_folder_at_once(const char *path, size_t len)
{
    char folder[PATH_MAX];

    snprintf(folder, sizeof folder, "%.*s", (int)len, path);
    return file_open_without_links(folder, O_DIRECTORY);
}

static int open_folder_by_steps(const char *path, Folders folders)
{
    const char *rest = path + 1;
    int folder = open("/", O_PATH | O_DIRECTORY | O_CLOEXEC);

    for (const char *slash; folder >= 0 && (slash = strchr(rest, '/')); rest = slash + 1) {
        CLEANUP(fd_close) int parent = folder;
        char component[NAME_MAX + 1];

        snprintf(component, sizeof component, "%.*s", (int)(slash - rest), rest);
        folder = open_subfolder(parent, component, folders);
    }
    return folder;
}

/* Opens the folder that holds a canonical location, and points `name` at its last component. The
 * steps cost two calls each, but can make folders, and work where openat2() is absent or forbidden.
 */
static int open_parent(const char *canonical, Folders folders, const char **name)
{
    const char *path = file_path_of(canonical), *last = strrchr(path, '/') + 1;
    int folder = open_folder_at_once(path, (size_t)(last - path));

    *name = *last ? last : ".";
    return folder >= 0 ? folder : open_folder_by_steps(path, folders);
}

static bool make_folders(const char *canonical)
{
    const char *name;
    CLEANUP(fd_close) int parent = open_parent(canonical, FOLDERS_ARE_MADE, &name);
    CLEANUP(fd_close) int folder = parent < 0 ? -1 : open_subfolder(parent, name, FOLDERS_ARE_MADE);

    return folder >= 0;
}

static bool file_prepare_warehouse(const ResolvedPath *path, Error *err)
{
    return make_folders(path->target) ||
           file_fail(err, "create the warehouse folder", path->location);
}

static bool file_make_folder(const ResolvedPath *path, Deadline deadline, Error *err)
{
    (void)deadline;
    return make_folders(path->target) || file_fail(err, "create the folder", path->location);
}

/* Stops after `len` bytes, so a file that grows meanwhile cannot get past the limit. */
static bool read_up_to(int file, size_t len, Buf *content)
{
    while (content->len < len) {
        size_t wanted = len - content->len;
        ssize_t got = read(file, buf_reserve(content, wanted), wanted);

        if (got == 0)
            break;
        if (got > 0)
            buf_advance(content, (size_t)got);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

/* Sets `*file` even on failure, for the caller to close. */
static bool open_regular_file(const ResolvedPath *path, int *file, struct stat *status, Error *err)
{
    /* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
    const int flags = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_NOFOLLOW | O_CLOEXEC;
    const char *name;
    CLEANUP(fd_close) int folder = open_parent(path->target, FOLDERS_MUST_EXIST, &name);

    *file = folder < 0 ? -1 : openat(folder, name, flags);
    if (*file < 0 && errno == ENOENT)
        return storage_fail_not_found(err, path);
    if (*file < 0 || fstat(*file, status) != 0)
        return file_fail(err, "read", path->location);
    return S_ISREG(status->st_mode) ||
           error_invalid(err, "\"%.600s\" is not a regular file", path->location);
}

static bool file_stat(const ResolvedPath *path, Deadline deadline, StorageFile *found, Error *err)
{
    CLEANUP(fd_close) int file = -1;
    struct stat status;

    (void)deadline;
    TRY(open_regular_file(path, &file, &status, err));
    found->size = status.st_size;
    found->modified_at_ms = status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1000000;
    return true;
}

static bool file_read(const ResolvedPath *path, size_t max_len, Deadline deadline, Blob **content,
                      Error *err)
{
    CLEANUP(fd_close) int file = -1;
    CLEANUP(buf_done) Buf bytes = {0};
    struct stat status;

    (void)deadline;
    TRY(open_regular_file(path, &file, &status, err));
    if ((size_t)status.st_size > max_len)
        return storage_fail_too_large(err, path, max_len);
    if (!read_up_to(file, (size_t)status.st_size, &bytes))
        return file_fail(err, "read", path->location);
    *content = buf_to_blob(&bytes);
    return true;
}

static bool file_drop_cached(const ResolvedPath *path, Error *err)
{
    CLEANUP(fd_close) int file = -1;
    struct stat status;

    TRY(open_regular_file(path, &file, &status, err));
    posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
    return true;
}

static bool write_all(int file, const char *data, size_t len)
{
    for (size_t at = 0; at < len;) {
        ssize_t written = write(file, data + at, len - at);

        if (written >= 0)
            at += (size_t)written;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

static bool file_create(const ResolvedPath *path, const void *data, size_t len, Deadline deadline,
                        Error *err)
{
    const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    const char *name;
    CLEANUP(fd_close) int folder = open_parent(path->entry, FOLDERS_ARE_MADE, &name);
    CLEANUP(fd_close) int file = folder < 0 ? -1 : openat(folder, name, flags, FILE_MODE);

    (void)deadline;
    if (file < 0 && errno == EEXIST)
        return storage_fail_exists(err, path);
    if (file < 0)
        return file_fail(err, "create", path->location);
    if (write_all(file, data, len) && file_sync(file, file_path_of(path->entry)))
        return true;

    file_fill_error(err, "write", path->location);
    unlinkat(folder, name, 0);
    return false;
}

static bool file_remove(const ResolvedPath *path, Deadline deadline, Error *err)
{
    const char *name;
    CLEANUP(fd_close) int folder = open_parent(path->entry, FOLDERS_MUST_EXIST, &name);

    (void)deadline;
    if ((folder >= 0 && unlinkat(folder, name, 0) == 0) || errno == ENOENT)
        return true;
    return file_fail(err, "delete", path->location);
}

static void file_remove_empty_folder(const StorageBackend *backend, const char *canonical)
{
    const char *name;
    CLEANUP(fd_close) int parent = open_parent(canonical, FOLDERS_MUST_EXIST, &name);

    (void)backend;
    if (parent >= 0)
        unlinkat(parent, name, AT_REMOVEDIR);
}

static bool file_list(const ResolvedPath *folder, Deadline deadline, StorageVisitor *visit,
                      void *context, Error *err)
{
    const char *name;
    CLEANUP(fd_close) int parent = open_parent(folder->target, FOLDERS_MUST_EXIST, &name);

    if (parent < 0)
        return errno == ENOENT || file_fail(err, "list", folder->location);
    return file_list_at(parent, name, folder->target, deadline, visit, context, err);
}

static bool is_missing(const char *location)
{
    const char *path = file_path_of(location);
    struct stat status;

    return path && stat(path, &status) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

/* The kernel finds nothing at "absent/../file" or "file/", where a read does: so look twice. */
static bool file_has_lost(const char *location)
{
    CLEANUP(arena_done) Arena scratch = {0};
    ResolvedPath path;
    Error err;

    return is_missing(location) && file_path_resolve(&scratch, location, &path, &err) &&
           is_missing(path.target);
}

static const EngineSetting engine_settings[] = {
    {ENGINE_TRINO, "fs.native-local.enabled", "true"},
    {ENGINE_TRINO, "local.location", "/"},
    {0},
};

const StorageProvider file_provider = {
    .name = "file",
    .schemes = NAMES("file"),
    .engine_settings = engine_settings,
    .is_local = true,
    .resolve_does_io = true,
    .from_input = file_path_from_input,
    .resolve = file_path_resolve,
    .prepare_warehouse = file_prepare_warehouse,
    .make_folder = file_make_folder,
    .stat = file_stat,
    .read = file_read,
    .create = file_create,
    .remove = file_remove,
    .list = file_list,
    .remove_empty_folder = file_remove_empty_folder,
    .has_lost = file_has_lost,
    .drop_cached = file_drop_cached,
};
