/* A thread that copies between registered memory and the shared windows when the JVM asks. It also sees the JVM hang
 * up. */
#include "ibemu.h"

#include <sched.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/uio.h>

/* How often it looks for another job before it sleeps. */
enum { PATIENCE = 50 };

/*
 * The kernel copies, so that memory which the program has unmapped causes no crash. It also marks the job as done, so
 * that a debugger cannot stop the process between the two.
 */
static void copy(struct copy_job *job) {
    static const uint32_t done = COPY_DONE;
    size_t last = job->last_bytes, body = job->bytes - last;
    char *memory = (char *)(uintptr_t)job->address;
    struct iovec window[] = {{job->window, body}, {job->window + body, last}, {0, sizeof done}};
    struct iovec program[] = {{memory, body}, {memory + body, last}, {0, sizeof done}};
    struct iovec *from = job->to_program ? window : program, *to = job->to_program ? program : window;
    from[2].iov_base = (void *)&done;
    to[2].iov_base = (void *)&job->state;
    ssize_t copied = (from == window ? process_vm_writev : process_vm_readv)(gettid(), window, 3, program, 3, 0);
    if (copied < 0 && (errno == EPERM || errno == ENOSYS)) { /* as in some sandboxes */
        memcpy(to[0].iov_base, from[0].iov_base, body);
        atomic_thread_fence(memory_order_release);
        memcpy(to[1].iov_base, from[1].iov_base, last);
        job->state = COPY_DONE;
    } else if (copied != (ssize_t)(body + last + sizeof done)) {
        job->state = COPY_FAILED;
    }
}

static bool do_jobs(void) {
    bool any = false;
    for (struct copy_job *job = shared->jobs; job < shared->jobs + COPY_JOBS; job++) {
        if (job->state == COPY_ASKED &&
            atomic_compare_exchange_strong(&job->state, &(uint32_t){COPY_ASKED}, COPY_TAKEN)) {
            copy(job);
            any = true;
        }
    }
    return any;
}

/* A program that leaves main by pthread_exit ends with its last thread, which must not be this one. */
static bool is_last_thread(void) {
    char line[64], state = 0;
    int threads = 0;
    FILE *status = fopen("/proc/self/status", "re");
    if (!status)
        return false;
    while (fgets(line, sizeof line, status))
        if (sscanf(line, "State: %c", &state) != 1)
            sscanf(line, "Threads: %d", &threads);
    fclose(status);
    return state == 'Z' && threads == 2;
}

/* Returns false when there will be no more jobs. */
static bool sleep_on(int socket) {
    char wake_ups[16];
    ssize_t got;
    do
        got = recv(socket, wake_ups, sizeof wake_ups, 0);
    while (got < 0 && (errno == EINTR || (errno == EAGAIN && !is_last_thread())));
    return got > 0;
}

static void *run(void *argument) {
    int socket = (intptr_t)argument;
    pthread_setname_np(pthread_self(), "ibemu-copier");
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 1}, sizeof(struct timeval));
    do {
        for (int idle = 0; idle < PATIENCE; idle = do_jobs() ? 0 : idle + 1)
            sched_yield();
        shared->copier_sleeps.value = 1;
    } while (do_jobs() || sleep_on(socket));
    lose_cluster();
    return NULL;
}

/* It takes none of the program's signals. */
int start_copier(int socket) {
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&thread, NULL, run, (void *)(intptr_t)socket);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error ?: pthread_detach(thread);
}
