/* What a process needs because it descends from the JVM, whether or not it uses the verbs. */
#include "ibemu.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>

static unsigned long long number_in(const char *variable) {
    return strtoull(getenv(variable) ?: "0", NULL, 10);
}

/* The mark tells which processes end with the cluster. Linux no longer uses this limit, and no process can hide it. */
__attribute__((constructor)) static void take_mark(void) {
    struct rlimit locks;
    if (number_in("IBEMU_MARK") && !getrlimit(RLIMIT_LOCKS, &locks)) {
        locks.rlim_cur = number_in("IBEMU_MARK");
        setrlimit(RLIMIT_LOCKS, &locks);
    }
}

/* The JVM's own open file, where the system allows that. */
static int borrow(int fd) {
    int jvm = syscall(SYS_pidfd_open, getppid(), 0);
    if (jvm < 0)
        return -1;
    int borrowed = syscall(SYS_pidfd_getfd, jvm, fd, 0);
    close(jvm);
    return borrowed;
}

/* Not a file that is written in place, since two positions in it would overwrite each other's text. */
static int reopen(int fd) {
    char path[64];
    long long position;
    unsigned flags;
    snprintf(path, sizeof path, "/proc/%d/fdinfo/%d", getppid(), fd);
    FILE *info = fopen(path, "re");
    if (!info)
        return -1;
    bool known = fscanf(info, "pos: %lld flags: %o", &position, &flags) == 2;
    fclose(info);
    struct stat status;
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getppid(), fd);
    if (!known || stat(path, &status) || (S_ISREG(status.st_mode) && flags & O_ACCMODE && !(flags & O_APPEND)))
        return -1;
    int opened = open(path, (flags & O_ACCMODE) | O_NONBLOCK | O_NOCTTY);
    if (opened >= 0) {
        fcntl(opened, F_SETFL, flags);
        lseek(opened, position, SEEK_SET);
    }
    return opened;
}

static void inherit(int fd) {
    int copy = borrow(fd);
    if (copy < 0 && (copy = reopen(fd)) < 0)
        return;
    if (copy != fd) {
        dup2(copy, fd);
        close(copy);
    }
    fcntl(fd, F_SETFD, 0);
}

/* The JVM's own child starts with only three files, and before Java 20 with SIGQUIT blocked. */
__attribute__((constructor)) static void undo_java(void) {
    if (number_in("IBEMU_JVM") != (unsigned)getppid())
        return;
    sigset_t quit;
    sigemptyset(&quit);
    sigaddset(&quit, SIGQUIT);
    pthread_sigmask(SIG_UNBLOCK, &quit, NULL);
    char *rest = getenv("IBEMU_DESCRIPTORS");
    for (int fd; rest && (fd = strtol(rest, &rest, 10)) > 0;)
        if (fcntl(fd, F_GETFD) < 0)
            inherit(fd);
    errno = 0;
}
