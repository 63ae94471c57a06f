/* Preloaded into a server, this makes its calls on the files under one folder fail.
 * tests/support/faults/faulty_disk.py steers it, through a file that both map. */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

typedef enum {
    HEALTHY,
    FAILING,
    FAILING_WHEN_DONE,
    FULL,
    STALLED,
} Fault;

typedef struct {
    _Atomic int64_t fault;
    _Atomic int64_t calls, first, last; /* the fault strikes the calls from `first` to `last` */
    _Atomic int64_t room;               /* bytes that a full disk still takes */
    _Atomic int64_t strikes;
    char victim[32]; /* the function that was struck first */
    char folder[PATH_MAX];
} Control;

static Control *control;

/* Our own calls go straight to the kernel, past the functions below. */
__attribute__((constructor)) static void map_control(void)
{
    const char *path = getenv("FAULTY_DISK"); /* NOLINT(concurrency-mt-unsafe): before main */
    int file = (int)syscall(SYS_openat, AT_FDCWD, path, O_RDWR);
    void *mapped = mmap(NULL, sizeof *control, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);

    if (mapped == MAP_FAILED)
        abort();
    close(file);
    control = mapped;
}

/* `name` is relative to `fd`, or empty for `fd` itself. */
static bool is_on_disk(int fd, const char *name)
{
    char link[32], base[PATH_MAX] = "", path[2 * PATH_MAX];
    size_t len = strlen(control->folder);

    if (*name != '/') {
        snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
        if (fd == AT_FDCWD || syscall(SYS_readlinkat, AT_FDCWD, link, base, sizeof base - 1) < 0)
            return false;
    }
    snprintf(path, sizeof path, "%s%s%s", base, strlen(base) > 1 ? "/" : "", name);
    return strncmp(path, control->folder, len) == 0 && (path[len] == '/' || path[len] == '\0');
}

/* The test sets the count back from outside, so two threads can each be the first. */
static void count_strike(const char *function)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

    pthread_mutex_lock(&mutex);
    if (control->strikes++ == 0)
        snprintf(control->victim, sizeof control->victim, "%s", function);
    pthread_mutex_unlock(&mutex);
}

/* Sits out a stall. A full disk strikes only where the call needs room, which its caller knows. */
static Fault fault_for(const char *function, int fd, const char *name)
{
    Fault fault = control ? (Fault)control->fault : HEALTHY;

    if (fault == HEALTHY || !is_on_disk(fd, name))
        return HEALTHY;

    int64_t number = ++control->calls;
    if (number < control->first || number > control->last)
        return HEALTHY;
    if (fault != FULL)
        count_strike(function);
    while (fault == STALLED && control->fault == STALLED)
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    return fault;
}

static int fail(int cause)
{
    errno = cause;
    return -1;
}

static ssize_t report(Fault fault, ssize_t result)
{
    return fault == FAILING || fault == FAILING_WHEN_DONE ? fail(EIO) : result;
}

/* Begins the definition of `faulty_NAME`, which takes the place of the C library's NAME. */
#define REPLACE(type, name, ...)                                                                   \
    type faulty_##name(__VA_ARGS__) __asm__(#name);                                                \
    type faulty_##name(__VA_ARGS__)

/* What the call would have reached without us: a sanitizer, or the C library. */
#define NEXT(name)                                                                                 \
    ({                                                                                             \
        static void *_Atomic found;                                                                \
        if (!found)                                                                                \
            found = dlsym(RTLD_NEXT, #name);                                                       \
        (__typeof__(&faulty_##name))found;                                                         \
    })

#define UNDER(fault, name, ...) report(fault, (fault) == FAILING ? -1 : NEXT(name)(__VA_ARGS__))

static int open_at(int folder, const char *name, int flags, mode_t mode)
{
    Fault fault = fault_for("open", folder, name);
    int file = fault == FAILING ? -1 : (int)syscall(SYS_openat, folder, name, flags, mode);

    if (fault == FAILING_WHEN_DONE && file >= 0)
        close(file);
    return (int)report(fault, file);
}

static bool takes_mode(int flags)
{
    return (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
}

REPLACE(int, openat64, int folder, const char *name, int flags, ...)
{
    va_list rest;

    va_start(rest, flags);
    mode_t mode = takes_mode(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return open_at(folder, name, flags, mode);
}

REPLACE(int, open64, const char *path, int flags, ...)
{
    va_list rest;

    va_start(rest, flags);
    mode_t mode = takes_mode(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return open_at(AT_FDCWD, path, flags, mode);
}

REPLACE(int, mkdirat, int folder, const char *name, mode_t mode)
{
    Fault fault = fault_for("mkdir", folder, name);

    if (fault == FULL) {
        count_strike("mkdir");
        return fail(ENOSPC);
    }
    return (int)UNDER(fault, mkdirat, folder, name, mode);
}

REPLACE(ssize_t, write, int file, const void *data, size_t len)
{
    Fault fault = fault_for("write", file, "");

    if (fault == FULL) {
        int64_t room = atomic_fetch_sub(&control->room, (int64_t)len);

        if (room < (int64_t)len) {
            count_strike("write");
            return room > 0 ? NEXT(write)(file, data, (size_t)room) : fail(ENOSPC);
        }
    }
    return UNDER(fault, write, file, data, len);
}

REPLACE(ssize_t, read, int file, void *data, size_t len)
{
    Fault fault = fault_for("read", file, "");

    return UNDER(fault, read, file, data, len);
}

REPLACE(int, fsync, int file)
{
    Fault fault = fault_for("fsync", file, "");

    return (int)UNDER(fault, fsync, file);
}

REPLACE(int, unlinkat, int folder, const char *name, int flags)
{
    Fault fault = fault_for("unlink", folder, name);

    return (int)UNDER(fault, unlinkat, folder, name, flags);
}

/* The server calls readlink() only if openat2() has not shown a path to be free of links. So while
 * there is a fault, that look fails too. */
REPLACE(long, syscall, long number, ...)
{
    void *given[6];
    va_list rest;

    va_start(rest, number);
    for (size_t i = 0; i < 6; i++)
        given[i] = va_arg(rest, void *);
    va_end(rest);
    if (number == SYS_openat2 && control->fault != HEALTHY &&
        !(((const struct open_how *)given[2])->flags & O_DIRECTORY))
        return fail(EIO);
    return NEXT(syscall)(number, given[0], given[1], given[2], given[3], given[4], given[5]);
}

REPLACE(ssize_t, readlink, const char *path, char *target, size_t size)
{
    Fault fault = fault_for("readlink", AT_FDCWD, path);

    return UNDER(fault, readlink, path, target, size);
}

REPLACE(int, stat64, const char *path, struct stat64 *status)
{
    Fault fault = fault_for("stat", AT_FDCWD, path);

    return (int)UNDER(fault, stat64, path, status);
}

REPLACE(int, fstat64, int file, struct stat64 *status)
{
    Fault fault = fault_for("stat", file, "");

    return (int)UNDER(fault, fstat64, file, status);
}

REPLACE(int, fstatat64, int folder, const char *name, struct stat64 *status, int flags)
{
    Fault fault = fault_for("stat", folder, name);

    return (int)UNDER(fault, fstatat64, folder, name, status, flags);
}

REPLACE(struct dirent64 *, readdir64, DIR *folder)
{
    Fault fault = fault_for("readdir", dirfd(folder), "");

    return report(fault, 0) == 0 ? NEXT(readdir64)(folder) : NULL;
}
