/* Shared receive queues. */
#include "ibemu.h"

PUBLIC struct ibv_srq *ibv_create_srq(struct ibv_pd *pd, struct ibv_srq_init_attr *init) {
    struct srq *srq = calloc(1, sizeof *srq);
    struct {
        uint32_t handle;
        struct ibv_srq_attr granted;
    } made;
    if (!srq)
        return NULL;
    if (CALL(CREATE_SRQ, WITH(pd->handle, (uintptr_t)srq, init->attr.max_wr, init->attr.max_sge), OUT(&made)))
        return no_object(srq, errno);
    srq->ibv = (struct ibv_srq){.context = pd->context,
                                .srq_context = init->srq_context,
                                .pd = pd,
                                .handle = made.handle,
                                .mutex = PTHREAD_MUTEX_INITIALIZER,
                                .cond = PTHREAD_COND_INITIALIZER};
    init->attr.max_sge = made.granted.max_sge;
    srq->receives = (struct queue){made.handle, made.granted.max_wr, made.granted.max_sge, 0, 0, epoch, 0};
    return &srq->ibv;
}

PUBLIC int ibv_modify_srq(struct ibv_srq *srq, struct ibv_srq_attr *attr, int mask) {
    return CALL(MODIFY_SRQ, WITH(srq->handle, (uint32_t)mask, attr->srq_limit));
}

PUBLIC int ibv_query_srq(struct ibv_srq *srq, struct ibv_srq_attr *attr) {
    return CALL(QUERY_SRQ, WITH(srq->handle), OUT(attr));
}

PUBLIC int ibv_destroy_srq(struct ibv_srq *srq) {
    struct farewell farewell;
    int error = CALL(DESTROY, WITH(srq->handle), OUT(&farewell));
    if (error)
        return error;
    await_acks(&srq->mutex, &srq->cond, &srq->events_completed, farewell.async_events);
    free(srq);
    return 0;
}
