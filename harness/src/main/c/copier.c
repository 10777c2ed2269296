/* A thread that copies between registered memory and the shared windows when the JVM asks. It also sees the JVM hang up. */
#include "ibemu.h"

#include <sched.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/uio.h>

/* How often it looks for another job before it sleeps. */
enum { PATIENCE = 50 };

/* The kernel copies, so that memory which the program has unmapped causes no crash. A sandbox may forbid that. */
static bool copy(struct copy_job *job) {
    size_t bytes = job->bytes < WINDOW_BYTES ? job->bytes : WINDOW_BYTES;
    struct iovec window = {job->window, bytes}, memory = {(void *)(uintptr_t)job->address, bytes};
    ssize_t done = (job->to_program ? process_vm_writev : process_vm_readv)(gettid(), &window, 1, &memory, 1, 0);
    if (done >= 0 || errno == EFAULT)
        return done == (ssize_t)bytes;
    memcpy(job->to_program ? memory.iov_base : window.iov_base, job->to_program ? window.iov_base : memory.iov_base,
           bytes);
    return true;
}

static bool do_jobs(void) {
    bool any = false;
    for (struct copy_job *job = shared->jobs; job < shared->jobs + COPY_JOBS; job++) {
        if (job->state == COPY_ASKED && atomic_compare_exchange_strong(&job->state, &(uint32_t){COPY_ASKED}, COPY_TAKEN)) {
            job->state = copy(job) ? COPY_DONE : COPY_FAILED;
            any = true;
        }
    }
    return any;
}

static void *run(void *socket) {
    char wake_ups[16];
    pthread_setname_np(pthread_self(), "ibemu-copier");
    do {
        for (int idle = 0; idle < PATIENCE; idle = do_jobs() ? 0 : idle + 1)
            sched_yield();
        shared->copier_sleeps.value = 1;
    } while (do_jobs() || TEMP_FAILURE_RETRY(recv((intptr_t)socket, wake_ups, sizeof wake_ups, 0)) > 0);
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
