/* Writes work requests to the rings. A post returns at once, so it must itself refuse what does not fit its queue. */
#include "ibemu.h"

#include <sched.h>

/* The program's threads take turns at each ring, as they do at a real queue. The JVM never waits for them. */
static pthread_mutex_t sending = PTHREAD_MUTEX_INITIALIZER, receiving = PTHREAD_MUTEX_INITIALIZER;

void forget_posting(void) {
    pthread_mutex_init(&sending, NULL);
    pthread_mutex_init(&receiving, NULL);
}

static size_t padded(size_t bytes) {
    return (bytes + 7) & ~(size_t)7;
}

size_t max_record_bytes(const struct queue *queue) {
    size_t list_bytes = queue->max_segments * sizeof(struct ibv_sge);
    return sizeof(struct work) + padded(list_bytes > queue->max_inline_bytes ? list_bytes : queue->max_inline_bytes);
}

size_t record_bytes(const struct work *work) {
    return sizeof *work + padded(work->data_bytes);
}

int set_segments(const struct queue *queue, struct work *work, const struct ibv_sge *list, size_t count) {
    if (count > queue->max_segments)
        return EINVAL;
    work->data_bytes = count * sizeof *list;
    if (count)
        memcpy(work + 1, list, work->data_bytes);
    return 0;
}

int add_inline(const struct queue *queue, struct work *work, const void *data, size_t bytes) {
    if (bytes > queue->max_inline_bytes - work->data_bytes)
        return EINVAL;
    if (bytes)
        memcpy((char *)(work + 1) + work->data_bytes, data, bytes);
    work->data_bytes += bytes;
    work->flags |= IBV_SEND_INLINE;
    return 0;
}

int check_send(const struct qp *qp, struct work *work) {
    work->flags |= qp->signals_all ? IBV_SEND_SIGNALED : 0;
    if (work->opcode > IBV_WR_ATOMIC_FETCH_AND_ADD)
        return EOPNOTSUPP;
    return qp->sends.opcodes >> work->opcode & 1 && qp->ibv.state >= IBV_QPS_RTS ? 0 : EINVAL;
}

/* The JVM empties a full ring without waiting for anything. */
static int append(struct work_ring *ring, const struct queue *queue, const struct work *work) {
    size_t bytes = record_bytes(work);
    uint64_t tail = atomic_load_explicit(&ring->tail.value, memory_order_relaxed);
    while (tail + bytes - ring->head.value > RING_BYTES) {
        if (queue->epoch != epoch)
            return EIO;
        wake_jvm();
        sched_yield();
    }
    size_t at = tail % RING_BYTES, before_end = bytes < RING_BYTES - at ? bytes : RING_BYTES - at;
    memcpy(ring->bytes + at, work, before_end);
    memcpy(ring->bytes, (const char *)work + before_end, bytes - before_end);
    ring->tail.value = tail + bytes;
    return 0;
}

/* Posts all of a batch, or none. */
static int submit(pthread_mutex_t *turn, struct work_ring *ring, struct queue *queue, const struct batch *batch) {
    if (queue->epoch != epoch)
        return EIO;
    pthread_mutex_lock(turn);
    int error = batch->count > queue->depth - queue->taken_slots ? ENOMEM : 0;
    queue->taken_slots += error ? 0 : batch->count;
    for (size_t at = 0; at < batch->length && !error; at += record_bytes((struct work *)(batch->bytes + at)))
        error = append(ring, queue, (struct work *)(batch->bytes + at));
    pthread_mutex_unlock(turn);
    wake_jvm();
    return error;
}

int submit_sends(struct qp *qp, const struct batch *batch) {
    return submit(&sending, &shared->sends, &qp->sends, batch);
}

static struct batch alone(struct work *work) {
    return (struct batch){.bytes = (char *)work, .length = record_bytes(work), .count = 1};
}

static int write_send(const struct qp *qp, const struct ibv_send_wr *wr, struct work *work) {
    *work = (struct work){.queue = qp->sends.handle,
                          .id = wr->wr_id,
                          .opcode = wr->opcode,
                          .flags = wr->send_flags & ~IBV_SEND_INLINE,
                          .immediate = wr->imm_data,
                          .remote_key = wr->wr.rdma.rkey,
                          .remote_address = wr->wr.rdma.remote_addr};
    int error = check_send(qp, work);
    if (error)
        return error;
    if (qp->ibv.qp_type == IBV_QPT_UD) {
        if (!wr->wr.ud.ah)
            return EINVAL;
        work->ah = wr->wr.ud.ah->handle;
        work->remote_qp = wr->wr.ud.remote_qpn;
        work->remote_key = wr->wr.ud.remote_qkey;
    } else if (wr->opcode > IBV_WR_RDMA_READ) {
        work->remote_key = wr->wr.atomic.rkey;
        work->compare_or_add = wr->wr.atomic.compare_add;
        work->swap = wr->wr.atomic.swap;
    }
    if (!(wr->send_flags & IBV_SEND_INLINE) || wr->opcode >= IBV_WR_RDMA_READ)
        return set_segments(&qp->sends, work, wr->sg_list, wr->num_sge);
    for (int i = 0; i < wr->num_sge && !error; i++)
        error = add_inline(&qp->sends, work, (void *)(uintptr_t)wr->sg_list[i].addr, wr->sg_list[i].length);
    return error;
}

int post_send(struct ibv_qp *ibv, struct ibv_send_wr *wr, struct ibv_send_wr **bad) {
    struct qp *qp = OWNER(ibv, struct qp, ibv);
    struct work record[max_record_bytes(&qp->sends) / sizeof(struct work) + 1];
    for (; wr; wr = wr->next) {
        int error = write_send(qp, wr, record);
        struct batch batch = alone(record);
        if (error || (error = submit_sends(qp, &batch))) {
            *bad = wr;
            return fail(error);
        }
    }
    return 0;
}

static int post_receives(struct queue *queue, bool allowed, struct ibv_recv_wr *wr, struct ibv_recv_wr **bad) {
    struct work record[max_record_bytes(queue) / sizeof(struct work) + 1];
    for (; wr; wr = wr->next) {
        record[0] = (struct work){.queue = queue->handle, .id = wr->wr_id};
        int error = allowed ? set_segments(queue, record, wr->sg_list, wr->num_sge) : EINVAL;
        struct batch batch = alone(record);
        if (error || (error = submit(&receiving, &shared->receives, queue, &batch))) {
            *bad = wr;
            return fail(error);
        }
    }
    return 0;
}

int post_recv(struct ibv_qp *qp, struct ibv_recv_wr *wr, struct ibv_recv_wr **bad) {
    return post_receives(&OWNER(qp, struct qp, ibv)->receives, qp->state != IBV_QPS_RESET && !qp->srq, wr, bad);
}

int post_srq_recv(struct ibv_srq *srq, struct ibv_recv_wr *wr, struct ibv_recv_wr **bad) {
    return post_receives(&OWNER(srq, struct srq, ibv)->receives, true, wr, bad);
}
