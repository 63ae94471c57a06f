#include "storage/file/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <strings.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/text.h"

#define MAX_LINKS 40 /* as in Linux */

typedef struct {
    Arena *arena;
    char resolved[PATH_MAX]; /* free of links; empty for the root folder */
    size_t len;
    const char *pending; /* what is still to be walked */
    bool may_meet_links;
    unsigned links;
    const char *entry;
} Walk;

static bool path_is_to_blame(void)
{
    return errno == ENAMETOOLONG || errno == ENOTDIR || errno == EISDIR || errno == ELOOP ||
           errno == EILSEQ || errno == ENXIO;
}

void file_fill_error(Error *err, const char *verb, const char *location)
{
    error_fill_errno(err, path_is_to_blame() ? ERROR_INVALID : ERROR_UNAVAILABLE,
                     "could not %s \"%.600s\"", verb, location);
}

static bool skip_prefix(const char **text, const char *prefix)
{
    size_t len = strlen(prefix);
    bool found = strncasecmp(*text, prefix, len) == 0;

    *text += found ? len : 0;
    return found;
}

const char *file_path_of(const char *location)
{
    const char *path = location;

    if (skip_prefix(&path, "file:") && skip_prefix(&path, "//"))
        skip_prefix(&path, "localhost");
    return *path == '/' ? path : NULL;
}

static bool parse(const char *location, const char **path, Error *err)
{
    *path = file_path_of(location);
    if (!*path)
        return error_invalid(err,
                             "location \"%.400s\" must be an absolute path on this machine, "
                             "such as file:///data/warehouse",
                             location);
    if (strlen(*path) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return file_fail(err, "use", location);
    }
    return true;
}

static const char *location_of(Arena *arena, const char *path)
{
    return arena_printf(arena, "file://%s", *path ? path : "/");
}

int file_open_without_links(const char *path, int flags)
{
    struct open_how how = {.flags = (unsigned)flags | O_PATH | O_CLOEXEC,
                           .resolve = RESOLVE_NO_SYMLINKS};

    return (int)syscall(SYS_openat2, AT_FDCWD, path, &how, sizeof how);
}

/* One call answers for every component, where the walk would make one for each. The kernel stops at
 * a component that is missing, but a `..` would lead the walk on from there. */
static bool is_free_of_links(const char *path)
{
    CLEANUP(fd_close) int found = file_open_without_links(path, 0);

    return found >= 0 || (errno == ENOENT && !strstr(path, "/.."));
}

static void walk_cut(Walk *walk, size_t len)
{
    walk->len = len;
    walk->resolved[len] = '\0';
}

static void walk_up(Walk *walk)
{
    const char *slash = strrchr(walk->resolved, '/');

    walk_cut(walk, slash ? (size_t)(slash - walk->resolved) : 0);
}

/* The walk's functions set errno when they fail. */
static bool walk_follow_link(Walk *walk)
{
    char target[PATH_MAX];
    ssize_t len = readlink(walk->resolved, target, sizeof target);

    if (len < 0)
        return errno == EINVAL || errno == ENOENT; /* Not a link, or not there yet. */
    if (++walk->links > MAX_LINKS) {
        errno = ELOOP;
        return false;
    }

    bool is_last = walk->pending[strspn(walk->pending, "/")] == '\0';
    if (is_last && !walk->entry)
        walk->entry = location_of(walk->arena, walk->resolved);

    walk->pending = arena_printf(walk->arena, "%.*s%s", (int)len, target, walk->pending);
    if (*walk->pending == '/')
        walk_cut(walk, 0);
    else
        walk_up(walk);
    return true;
}

static bool walk_down(Walk *walk, const char *name, size_t len)
{
    if (len > NAME_MAX || walk->len + 1 + len >= sizeof walk->resolved) {
        errno = ENAMETOOLONG;
        return false;
    }
    walk->resolved[walk->len] = '/';
    memcpy(walk->resolved + walk->len + 1, name, len);
    walk_cut(walk, walk->len + 1 + len);
    return !walk->may_meet_links || walk_follow_link(walk);
}

static bool walk_to_end(Walk *walk)
{
    while (*walk->pending) {
        const char *name = walk->pending + strspn(walk->pending, "/");
        size_t len = strcspn(name, "/");

        walk->pending = name + len;
        if (len == 2 && name[0] == '.' && name[1] == '.')
            walk_up(walk);
        else if (len > 1 || (len == 1 && name[0] != '.'))
            TRY(walk_down(walk, name, len));
    }
    return true;
}

bool file_path_resolve(Arena *arena, const char *location, ResolvedPath *path, Error *err)
{
    Walk walk = {.arena = arena};
    const Error *obstacle = NULL;
    bool disk_failed = false;

    TRY(parse(location, &walk.pending, err));
    walk.may_meet_links = !is_free_of_links(walk.pending);
    if (!walk_to_end(&walk)) {
        Error why;

        disk_failed = !path_is_to_blame() && errno != EACCES && errno != EPERM;
        file_fill_error(&why, "use", location);
        obstacle = arena_copy(arena, &why, sizeof why);
    }

    const char *target = location_of(arena, walk.resolved);
    *path = (ResolvedPath){
        .location = location,
        .target = target,
        .entry = walk.entry ? walk.entry : target,
        .obstacle = obstacle,
        .disk_failed = disk_failed,
    };
    return true;
}

static bool make_absolute(Arena *arena, const char *input, const char **absolute, Error *err)
{
    char folder[PATH_MAX];

    if (*input == '/' || strncasecmp(input, "file:", strlen("file:")) == 0)
        *absolute = input;
    else if (getcwd(folder, sizeof folder))
        *absolute = arena_printf(arena, "%s/%s", folder, input);
    else
        return file_fail(err, "find the folder that holds", input);
    return true;
}

/* Links stay as they were typed, since they may be the stable name of a volume. But engines read
 * `..` without looking at links, so a path that has one is resolved. */
bool file_path_from_input(Arena *arena, const char *input, const char **location, Error *err)
{
    const char *absolute, *path;
    StringList kept = {0};
    ResolvedPath resolved;

    TRY(make_absolute(arena, input, &absolute, err));
    TRY(parse(absolute, &path, err));

    StringList names = text_split(arena, path, '/');
    for (size_t i = 0; i < names.count; i++) {
        if (text_equal(names.items[i], "..")) {
            TRY(file_path_resolve(arena, absolute, &resolved, err));
            TRY(resolved_path_check(&resolved, err));
            *location = resolved.target;
            return true;
        }
        if (*names.items[i] && !text_equal(names.items[i], "."))
            LIST_PUSH(arena, &kept, names.items[i]);
    }
    *location = arena_printf(arena, "file:///%s", text_join(arena, &kept, "/"));
    return true;
}
