/* Programs look for devices in /sys and /dev too. Those paths lead to the files that the JVM keeps for their host. */
#include "ibemu.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <sys/stat.h>

/* The headers promise that no path is null, but the kernel answers one with EFAULT and some programs rely on that. */
static bool starts_with(const char *volatile path, const char *start) {
    return path && strncmp(path, start, strlen(start)) == 0;
}

static bool is_ours(const char *path) {
    return starts_with(path, "/sys/class/infiniband") || starts_with(path, "/dev/infiniband");
}

static const char *redirect(const char *path, char moved[PATH_MAX]) {
    struct device_entry first;
    if (get_device(0, &first))
        return "";
    snprintf(moved, PATH_MAX, "%s/host%u%s", cluster_folder(), first.host, path);
    return moved;
}

/* Only a path of ours takes room on the stack, which may be a signal handler's. */
#define MOVED(path) (is_ours(path) ? redirect(path, __builtin_alloca(PATH_MAX)) : path)

#define REDIRECT(type, name, parameters, ...) \
    PUBLIC type name parameters {             \
        path = MOVED(path);                   \
        return NEXT(name)(__VA_ARGS__);       \
    }

REDIRECT(int, access, (const char *path, int mode), path, mode)
REDIRECT(int, eaccess, (const char *path, int mode), path, mode)
REDIRECT(int, faccessat, (int at, const char *path, int mode, int flags), at, path, mode, flags)
REDIRECT(int, stat, (const char *path, struct stat *status), path, status)
REDIRECT(int, stat64, (const char *path, struct stat64 *status), path, status)
REDIRECT(int, lstat, (const char *path, struct stat *status), path, status)
REDIRECT(int, lstat64, (const char *path, struct stat64 *status), path, status)
REDIRECT(int, __xstat, (int version, const char *path, struct stat *status), version, path, status)
REDIRECT(int, __xstat64, (int version, const char *path, struct stat64 *status), version, path, status)
REDIRECT(int, statx, (int at, const char *path, int flags, unsigned mask, struct statx *status), at, path, flags, mask,
         status)
REDIRECT(int, fstatat, (int at, const char *path, struct stat *status, int flags), at, path, status, flags)
REDIRECT(int, fstatat64, (int at, const char *path, struct stat64 *status, int flags), at, path, status, flags)
REDIRECT(int, chdir, (const char *path), path)
REDIRECT(DIR *, opendir, (const char *path), path)
REDIRECT(FILE *, fopen, (const char *path, const char *mode), path, mode)
REDIRECT(FILE *, fopen64, (const char *path, const char *mode), path, mode)

#define REDIRECT_OPEN(name, parameters, ...)                                                          \
    PUBLIC int name parameters {                                                                      \
        va_list rest;                                                                                 \
        va_start(rest, flags);                                                                        \
        mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0; \
        va_end(rest);                                                                                 \
        if (starts_with(path, "/dev/infiniband/rdma_cm"))                                             \
            return open_cm();                                                                         \
        path = MOVED(path);                                                                           \
        return NEXT(name)(__VA_ARGS__, flags, mode);                                                  \
    }

REDIRECT_OPEN(open, (const char *path, int flags, ...), path)
REDIRECT_OPEN(open64, (const char *path, int flags, ...), path)
REDIRECT_OPEN(openat, (int at, const char *path, int flags, ...), at, path)
REDIRECT_OPEN(openat64, (int at, const char *path, int flags, ...), at, path)
