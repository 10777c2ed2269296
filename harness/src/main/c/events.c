/* Events wait in the JVM. Their socket holds one byte for as long as there are any, so that poll() sees them. */
#include "ibemu.h"

#include <sys/socket.h>

/* Blocks unless the program has made the socket non-blocking. Returns 0 or -1. */
int get_event(int socket, uint32_t handle, void *event, size_t bytes) {
    int error;
    do {
        char token;
        ssize_t got = recv(socket, &token, 1, MSG_PEEK);
        error = got < 0 ? errno : got == 0 ? EIO : CALL(GET_EVENT, WITH(handle), .out = event, .out_bytes = bytes);
    } while (error == ENOMSG); /* another thread was quicker */
    return error ? (errno = error, -1) : 0;
}

/* The real library counts the acknowledgements. */
void await_acks(pthread_mutex_t *mutex, pthread_cond_t *cond, const uint32_t *acked, uint32_t given) {
    pthread_mutex_lock(mutex);
    while (*acked != given)
        pthread_cond_wait(cond, mutex);
    pthread_mutex_unlock(mutex);
}

PUBLIC struct ibv_comp_channel *ibv_create_comp_channel(struct ibv_context *context) {
    struct channel *channel = calloc(1, sizeof *channel);
    if (!channel)
        return NULL;
    channel->ibv.context = context;
    channel->ibv.fd = open_event_socket(&channel->handle);
    return channel->ibv.fd < 0 ? no_object(channel, errno) : &channel->ibv;
}

PUBLIC int ibv_destroy_comp_channel(struct ibv_comp_channel *channel) {
    if (__atomic_load_n(&channel->refcnt, __ATOMIC_SEQ_CST))
        return fail(EBUSY);
    close(channel->fd);
    free(channel);
    return 0;
}

PUBLIC int ibv_get_cq_event(struct ibv_comp_channel *channel, struct ibv_cq **cq, void **cq_context) {
    uint64_t address;
    if (get_event(channel->fd, OWNER(channel, struct channel, ibv)->handle, &address, sizeof address))
        return -1;
    *cq = (struct ibv_cq *)(uintptr_t)address;
    *cq_context = (*cq)->cq_context;
    return 0;
}
