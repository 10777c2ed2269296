/* Queue pairs. */
#include "ibemu.h"

/* What the JVM grants. Opcodes has a bit for each that the transport can post. */
struct made_qp {
    uint32_t handle, number, opcodes;
    struct ibv_qp_cap cap;
};

struct ibv_qp *create_qp_ex(struct ibv_context *context, struct ibv_qp_init_attr_ex *attr) {
    uint32_t mask = attr->comp_mask;
    struct made_qp made;
    struct qp *qp = calloc(1, sizeof *qp);
    if (!qp)
        return NULL;
    if (mask & ~(IBV_QP_INIT_ATTR_PD | IBV_QP_INIT_ATTR_CREATE_FLAGS | IBV_QP_INIT_ATTR_SEND_OPS_FLAGS) ||
        (mask & IBV_QP_INIT_ATTR_CREATE_FLAGS && attr->create_flags & ~IBV_QP_CREATE_BLOCK_SELF_MCAST_LB))
        return no_object(qp, EOPNOTSUPP);
    if (CALL(CREATE_QP,
             WITH(attr->qp_type, mask & IBV_QP_INIT_ATTR_SEND_OPS_FLAGS ? attr->send_ops_flags : 0,
                  mask & IBV_QP_INIT_ATTR_PD && attr->pd ? attr->pd->handle : 0,
                  attr->send_cq ? attr->send_cq->handle : 0, attr->recv_cq ? attr->recv_cq->handle : 0,
                  attr->srq ? attr->srq->handle : 0, (uintptr_t)qp, (uintptr_t)&qp->sends.taken_slots,
                  (uintptr_t)(attr->srq ? &OWNER(attr->srq, struct srq, ibv)->receives.taken_slots
                                        : &qp->receives.taken_slots)),
             IN(&attr->cap), OUT(&made)))
        return no_object(qp, errno);
    struct ibv_qp_cap *cap = &made.cap;
    qp->sends =
        (struct queue){made.handle, cap->max_send_wr, cap->max_send_sge, cap->max_inline_data, made.opcodes, epoch, 0};
    qp->receives = (struct queue){made.handle, cap->max_recv_wr, cap->max_recv_sge, 0, 0, epoch, 0};
    qp->signals_all = attr->sq_sig_all;
    qp->ibv = (struct ibv_qp){.context = context,
                              .qp_context = attr->qp_context,
                              .pd = attr->pd,
                              .send_cq = attr->send_cq,
                              .recv_cq = attr->recv_cq,
                              .srq = attr->srq,
                              .handle = made.handle,
                              .qp_num = made.number,
                              .qp_type = attr->qp_type,
                              .mutex = PTHREAD_MUTEX_INITIALIZER,
                              .cond = PTHREAD_COND_INITIALIZER};
    if (mask & IBV_QP_INIT_ATTR_SEND_OPS_FLAGS && !extend_qp(qp)) {
        CALL(DESTROY, WITH(made.handle));
        return no_object(qp, ENOMEM);
    }
    attr->cap = *cap;
    return &qp->ibv;
}

PUBLIC struct ibv_qp *ibv_create_qp(struct ibv_pd *pd, struct ibv_qp_init_attr *attr) {
    struct ibv_qp_init_attr_ex extended = {.comp_mask = IBV_QP_INIT_ATTR_PD, .pd = pd};
    memcpy(&extended, attr, offsetof(struct ibv_qp_init_attr_ex, comp_mask));
    struct ibv_qp *qp = create_qp_ex(pd->context, &extended);
    attr->cap = extended.cap;
    return qp;
}

/* For a call that drops the QP's work: the JVM takes its unread completions out of the rings. */
static int call_unpolled(struct qp *qp, struct call *call) {
    struct ibv_qp *ibv = &qp->ibv;
    bool sends_first = (uintptr_t)ibv->send_cq < (uintptr_t)ibv->recv_cq;
    struct cq *first = OWNER(sends_first ? ibv->send_cq : ibv->recv_cq, struct cq, ibv);
    struct cq *second = OWNER(sends_first ? ibv->recv_cq : ibv->send_cq, struct cq, ibv);
    pthread_mutex_lock(&first->polling);
    if (second != first)
        pthread_mutex_lock(&second->polling);
    int error = make_call(call);
    if (!error) {
        qp->sends.taken_slots = qp->receives.taken_slots = 0;
        if (ibv->srq)
            OWNER(ibv->srq, struct srq, ibv)->receives.taken_slots -= ((struct farewell *)call->out)->shared_slots;
    }
    if (second != first)
        pthread_mutex_unlock(&second->polling);
    pthread_mutex_unlock(&first->polling);
    return error;
}

PUBLIC int ibv_modify_qp(struct ibv_qp *ibv, struct ibv_qp_attr *attr, int mask) {
    struct farewell farewell;
    /* A program may be older than the last field, and need not fill those that the mask leaves out. */
    struct call call = {.verb = MODIFY_QP,
                        WITH(ibv->handle, (uint32_t)mask),
                        .in = attr,
                        .in_bytes = offsetof(struct ibv_qp_attr, rate_limit),
                        OUT(&farewell)};
    bool resets = mask & IBV_QP_STATE && attr->qp_state == IBV_QPS_RESET;
    int error = resets ? call_unpolled(OWNER(ibv, struct qp, ibv), &call) : make_call(&call);
    if (!error && mask & IBV_QP_STATE)
        ibv->state = attr->qp_state;
    return error;
}

PUBLIC int ibv_query_qp(struct ibv_qp *ibv, struct ibv_qp_attr *attr, int mask, struct ibv_qp_init_attr *init) {
    (void)mask;
    int error = CALL(QUERY_QP, WITH(ibv->handle), .out = attr, .out_bytes = offsetof(struct ibv_qp_attr, rate_limit));
    if (error)
        return error;
    ibv->state = attr->qp_state;
    *init = (struct ibv_qp_init_attr){ibv->qp_context,
                                      ibv->send_cq,
                                      ibv->recv_cq,
                                      ibv->srq,
                                      attr->cap,
                                      ibv->qp_type,
                                      OWNER(ibv, struct qp, ibv)->signals_all};
    return 0;
}

PUBLIC int ibv_destroy_qp(struct ibv_qp *ibv) {
    struct qp *qp = OWNER(ibv, struct qp, ibv);
    struct farewell farewell;
    int error = call_unpolled(qp, &(struct call){.verb = DESTROY, WITH(ibv->handle), OUT(&farewell)});
    if (error)
        return error;
    await_acks(&ibv->mutex, &ibv->cond, &ibv->events_completed, farewell.async_events);
    free(qp->batch.bytes);
    free(qp);
    return 0;
}

PUBLIC struct ibv_qp_ex *ibv_qp_to_qp_ex(struct ibv_qp *ibv) {
    struct qp *qp = OWNER(ibv, struct qp, ibv);
    return qp->batch.bytes ? &qp->ex : NULL;
}
