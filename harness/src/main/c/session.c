/* A process's connection to the JVM, which it makes at its first call. A forked child makes its own. */
#include "ibemu.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

enum { HIGH_DESCRIPTOR = 768 };

_Atomic unsigned epoch;
struct shared *shared;

static pthread_mutex_t calling = PTHREAD_MUTEX_INITIALIZER;
static int control = -1, copier = -1;
static uint32_t process, control_inode;
static atomic_bool lost;
static char folder[sizeof(((struct sockaddr_un *)0)->sun_path) - sizeof "/socket"];

uint32_t inode_of(int socket) {
    struct stat64 status;
    return fstatat64(socket, "", &status, AT_EMPTY_PATH) || !S_ISSOCK(status.st_mode) ? 0 : status.st_ino;
}

static void forget_parent(void) {
    if (control >= 0 && !lost && inode_of(control) == control_inode) {
        close(control);
        close(copier);
    }
    control = copier = -1;
    lost = false;
    epoch++;
    pthread_mutex_init(&calling, NULL);
    forget_posting();
}

/* The folder is read now, since a program may clear its environment. */
__attribute__((constructor)) static void start(void) {
    snprintf(folder, sizeof folder, "%s", getenv("IBEMU_CLUSTER") ?: "");
    pthread_atfork(NULL, NULL, forget_parent);
}

const char *cluster_folder(void) {
    return folder;
}

const char *host_name(void) {
    return getenv("IBEMU_HOST") ?: "";
}

static bool receive(int socket, void *into, size_t bytes) {
    while (bytes > 0) {
        ssize_t got = recv(socket, into, bytes, 0);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        if (got > 0) {
            into = (char *)into + got;
            bytes -= got;
        }
    }
    return true;
}

/* A message this short is sent whole, so a wake-up cannot fall inside a call. */
static bool send_request(int socket, const struct call *call) {
    struct request request = {.body_bytes = call->in_bytes, .verb = call->verb};
    memcpy(request.arguments, call->arguments, sizeof request.arguments);
    struct iovec parts[] = {{&request, sizeof request}, {(void *)call->in, call->in_bytes}};
    ssize_t sent;
    do
        sent = sendmsg(socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL);
    while (sent < 0 && errno == EINTR);
    return sent >= 0;
}

static int exchange(int socket, const struct call *call) {
    struct reply reply;
    char body[MAX_BODY_BYTES];
    if (call->in_bytes > MAX_BODY_BYTES)
        return EINVAL;
    if (!send_request(socket, call))
        return EIO;
    if (socket == control)
        shared->calls.value++;
    if (!receive(socket, &reply, sizeof reply) || reply.body_bytes > sizeof body)
        return EIO;
    for (uint32_t i = 0; i < reply.emptied_sockets; i++) {
        int emptied;
        if (!receive(socket, &emptied, sizeof emptied))
            return EIO;
        recv(emptied, body, 1, MSG_DONTWAIT);
    }
    if (!receive(socket, body, reply.body_bytes))
        return EIO;
    if (!reply.error && call->out)
        memcpy(call->out, body, reply.body_bytes < call->out_bytes ? reply.body_bytes : call->out_bytes);
    return reply.error;
}

/* Makes the first call on a new socket, and adds its descriptor as the last argument. Returns that, or -1. */
static int open_socket(struct call *call) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/socket", folder);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    call->arguments[ARGUMENTS - 1] = fd;
    int error =
        TEMP_FAILURE_RETRY(connect(fd, (struct sockaddr *)&address, sizeof address)) ? ENODEV : exchange(fd, call);
    if (!error)
        return fd;
    close(fd);
    errno = error;
    return -1;
}

int call_alone(struct call *call) {
    int cancelling;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    int fd = open_socket(call), error = fd < 0 ? errno : 0;
    if (fd >= 0)
        close(fd);
    pthread_setcancelstate(cancelling, NULL);
    return error ? fail(error) : 0;
}

/* Programs take low numbers for their own, as with dup2. */
static int out_of_the_way(int fd) {
    int moved = fd < 0 ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
    if (moved < 0)
        return fd;
    close(fd);
    return moved;
}

/* A forked child does not get it, and so cannot harm it. */
void *map_shared(uint32_t handle, size_t bytes) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%u", folder, handle);
    int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    unlink(path);
    if (memory == MAP_FAILED)
        return NULL;
    madvise(memory, bytes, MADV_DONTFORK);
    return memory;
}

static int attach(void) {
    int fd = out_of_the_way(open_socket(&(struct call){.verb = ATTACH, WITH(getpid()), OUT(&process)}));
    if (fd < 0)
        return errno;
    shared = map_shared(process, sizeof *shared);
    struct call second = {.verb = ATTACH_COPIER, WITH(process, (uintptr_t)shared)};
    copier = shared ? out_of_the_way(open_socket(&second)) : -1;
    int error = copier < 0 ? errno : start_copier(copier);
    if (!error) {
        control = fd;
        control_inode = inode_of(fd);
        return 0;
    }
    close(fd);
    if (copier >= 0)
        close(copier);
    if (shared)
        munmap(shared, sizeof *shared);
    return error;
}

/* A thread that was cancelled in mid-call would leave the others its reply. */
static int in_turn(int (*action)(void *), void *subject) {
    int cancelling;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    pthread_mutex_lock(&calling);
    int error = lost ? EIO : control < 0 ? attach() : 0;
    error = error ?: action(subject);
    pthread_mutex_unlock(&calling);
    pthread_setcancelstate(cancelling, NULL);
    return error ? fail(error) : 0;
}

static int ask(void *call) {
    return exchange(control, call);
}

int make_call(const struct call *call) {
    return in_turn(ask, (void *)call);
}

static int open_events(void *subject) {
    struct call *call = subject;
    call->arguments[0] = process;
    return open_socket(call) < 0 ? errno : 0;
}

int open_event_socket(uint32_t *handle) {
    struct call call = {.verb = OPEN_EVENTS, OUT(handle)};
    return in_turn(open_events, &call) ? -1 : (int)call.arguments[ARGUMENTS - 1];
}

/* Follows a store to a ring. Either the JVM's last look before its sleep finds that, or this finds it asleep. */
void wake_jvm(void) {
    if (shared->jvm_sleeps.value && atomic_exchange(&shared->jvm_sleeps.value, 0)) {
        int cancelling;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
        send_request(control, &(struct call){.verb = WAKE});
        pthread_setcancelstate(cancelling, NULL);
    }
}

void lose_cluster(void) {
    lost = true;
    epoch++;
}
