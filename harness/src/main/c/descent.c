/* What a process needs because it descends from the JVM, whether or not it uses the verbs. */
#include "ibemu.h"

#include <signal.h>
#include <sys/resource.h>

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

/* Before Java 20, the JVM's own child starts with SIGQUIT blocked. */
__attribute__((constructor)) static void unblock_quit(void) {
    sigset_t quit;
    sigemptyset(&quit);
    sigaddset(&quit, SIGQUIT);
    if (number_in("IBEMU_JVM") == (unsigned)getppid())
        pthread_sigmask(SIG_UNBLOCK, &quit, NULL);
}
