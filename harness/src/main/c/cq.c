/* Completion queues. The JVM fills their rings, and touches the entries again only in a call that holds the lock. */
#include "ibemu.h"

#include <sched.h>
#include <sys/mman.h>

struct made_cq {
    uint32_t handle, capacity;
};

static size_t ring_bytes(size_t capacity) {
    return sizeof(struct completion_ring) + (capacity + 1) * sizeof(struct completion);
}

static void count_user(struct ibv_comp_channel *channel, int change) {
    if (channel)
        __atomic_add_fetch(&channel->refcnt, change, __ATOMIC_SEQ_CST);
}

struct ibv_cq_ex *create_cq_ex(struct ibv_context *context, struct ibv_cq_init_attr_ex *attr) {
    struct cq *cq = calloc(1, sizeof *cq);
    struct made_cq made;
    if (!cq)
        return NULL;
    uint32_t channel = attr->channel ? OWNER(attr->channel, struct channel, ibv)->handle : 0;
    uint32_t flags = attr->comp_mask & IBV_CQ_INIT_ATTR_MASK_FLAGS ? attr->flags : 0;
    if (attr->comp_vector >= COMP_VECTORS)
        return no_object(cq, EINVAL);
    if (CALL(CREATE_CQ,
             WITH(context_handle(context), (uintptr_t)cq, attr->cqe, channel, attr->wc_flags, attr->comp_mask, flags),
             OUT(&made)))
        return no_object(cq, errno);
    if (!(cq->ring = map_shared(made.handle, ring_bytes(made.capacity)))) {
        int error = errno;
        CALL(DESTROY, WITH(made.handle));
        return no_object(cq, error);
    }
    cq->ibv = (struct ibv_cq){.context = context,
                              .channel = attr->channel,
                              .cq_context = attr->cq_context,
                              .handle = made.handle,
                              .cqe = made.capacity,
                              .mutex = PTHREAD_MUTEX_INITIALIZER,
                              .cond = PTHREAD_COND_INITIALIZER};
    pthread_mutex_init(&cq->polling, NULL);
    cq->epoch = epoch;
    extend_cq(&cq->ex);
    count_user(attr->channel, 1);
    return &cq->ex;
}

PUBLIC struct ibv_cq *ibv_create_cq(struct ibv_context *context, int cqe, void *cq_context,
                                    struct ibv_comp_channel *channel, int comp_vector) {
    struct ibv_cq_init_attr_ex attr = {
        .cqe = cqe, .cq_context = cq_context, .channel = channel, .comp_vector = comp_vector};
    return (struct ibv_cq *)create_cq_ex(context, &attr);
}

PUBLIC int ibv_resize_cq(struct ibv_cq *ibv, int cqe) {
    struct cq *cq = OWNER(ibv, struct cq, ibv);
    struct made_cq made;
    pthread_mutex_lock(&cq->polling);
    int error = CALL(RESIZE_CQ, WITH(ibv->handle, (uint32_t)cqe), OUT(&made));
    struct completion_ring *ring = error ? NULL : map_shared(made.handle, ring_bytes(made.capacity));
    if (ring) {
        munmap(cq->ring, ring_bytes(ibv->cqe));
        cq->ring = ring;
        ibv->cqe = made.capacity;
    } else if (!error) {
        cq->epoch--; /* the JVM has left the old ring, so polls must fail */
        error = fail(ENOMEM);
    }
    pthread_mutex_unlock(&cq->polling);
    return error;
}

PUBLIC int ibv_destroy_cq(struct ibv_cq *ibv) {
    struct cq *cq = OWNER(ibv, struct cq, ibv);
    struct farewell farewell;
    int error = CALL(DESTROY, WITH(ibv->handle), OUT(&farewell));
    if (error)
        return error;
    await_acks(&ibv->mutex, &ibv->cond, &ibv->comp_events_completed, farewell.cq_events);
    await_acks(&ibv->mutex, &ibv->cond, &ibv->async_events_completed, farewell.async_events);
    count_user(ibv->channel, -1);
    munmap(cq->ring, ring_bytes(ibv->cqe));
    free(cq);
    return 0;
}

/* The caller holds the lock. The CQ has room before a work queue has, or a post could overrun it. */
int take_completions(struct cq *cq, int limit, struct ibv_wc *into) {
    if (cq->epoch != epoch)
        return -EIO;
    struct completion_ring *ring = cq->ring;
    uint64_t head = atomic_load_explicit(&ring->head.value, memory_order_relaxed), tail = ring->tail.value;
    int count = 0;
    for (; count < limit && head != tail; count++) {
        struct completion entry = ring->entries[head & cq->ibv.cqe];
        atomic_store_explicit(&ring->head.value, ++head, memory_order_release);
        into[count] = entry.wc;
        atomic_fetch_sub((_Atomic uint32_t *)(uintptr_t)entry.taken_slots, entry.slots);
    }
    return count;
}

/* The device is a thread, and may need this core. */
int poll_cq(struct ibv_cq *ibv, int limit, struct ibv_wc *into) {
    struct cq *cq = OWNER(ibv, struct cq, ibv);
    pthread_mutex_lock(&cq->polling);
    int count = take_completions(cq, limit, into);
    pthread_mutex_unlock(&cq->polling);
    if (count == 0)
        sched_yield();
    return count;
}

int req_notify_cq(struct ibv_cq *ibv, int solicited_only) {
    struct cq *cq = OWNER(ibv, struct cq, ibv);
    if (cq->epoch != epoch)
        return fail(EIO);
    pthread_mutex_lock(&cq->polling);
    if (solicited_only)
        atomic_compare_exchange_strong(&cq->ring->armed.value, &(uint64_t){UNARMED}, ARMED_SOLICITED);
    else
        cq->ring->armed.value = ARMED_NEXT;
    bool late = cq->ring->unannounced.value > cq->ring->head.value;
    pthread_mutex_unlock(&cq->polling);
    return late ? CALL(ARMED_LATE, WITH(ibv->handle)) : 0;
}
