/* The ibv_wr_* calls. They gather a batch of records, which ibv_wr_complete posts whole or not at all. */
#include "ibemu.h"

static struct qp *own(struct ibv_qp_ex *qp) {
    return OWNER(qp, struct qp, ex);
}

static void note(struct qp *qp, int error) {
    qp->batch.error = qp->batch.error ?: error;
}

static void end_draft(struct qp *qp) {
    if (qp->draft) {
        note(qp, qp->ibv.qp_type == IBV_QPT_UD && !qp->draft->ah ? EINVAL : 0);
        note(qp, qp->batch.count == qp->sends.depth ? ENOMEM : 0);
    }
    if (qp->draft && !qp->batch.error) {
        qp->batch.length += record_bytes(qp->draft);
        qp->batch.count++;
    }
}

/* After an error, each draft overwrites the last. */
static struct work *begin(struct ibv_qp_ex *ex, enum ibv_wr_opcode opcode, uint32_t rkey, uint64_t address) {
    struct qp *qp = own(ex);
    end_draft(qp);
    qp->draft = (struct work *)(qp->batch.bytes + qp->batch.length);
    *qp->draft = (struct work){.queue = qp->sends.handle,
                               .id = ex->wr_id,
                               .opcode = opcode,
                               .flags = ex->wr_flags & ~IBV_SEND_INLINE,
                               .remote_key = rkey,
                               .remote_address = address};
    note(qp, check_send(qp, qp->draft));
    return qp->draft;
}

static void wr_send(struct ibv_qp_ex *qp) {
    begin(qp, IBV_WR_SEND, 0, 0);
}

static void wr_send_imm(struct ibv_qp_ex *qp, __be32 immediate) {
    begin(qp, IBV_WR_SEND_WITH_IMM, 0, 0)->immediate = immediate;
}

static void wr_rdma_write(struct ibv_qp_ex *qp, uint32_t rkey, uint64_t address) {
    begin(qp, IBV_WR_RDMA_WRITE, rkey, address);
}

static void wr_rdma_write_imm(struct ibv_qp_ex *qp, uint32_t rkey, uint64_t address, __be32 immediate) {
    begin(qp, IBV_WR_RDMA_WRITE_WITH_IMM, rkey, address)->immediate = immediate;
}

static void wr_rdma_read(struct ibv_qp_ex *qp, uint32_t rkey, uint64_t address) {
    begin(qp, IBV_WR_RDMA_READ, rkey, address);
}

static void wr_atomic_fetch_add(struct ibv_qp_ex *qp, uint32_t rkey, uint64_t address, uint64_t add) {
    begin(qp, IBV_WR_ATOMIC_FETCH_AND_ADD, rkey, address)->compare_or_add = add;
}

static void wr_atomic_cmp_swp(struct ibv_qp_ex *qp, uint32_t rkey, uint64_t address, uint64_t compare, uint64_t swap) {
    struct work *work = begin(qp, IBV_WR_ATOMIC_CMP_AND_SWP, rkey, address);
    work->compare_or_add = compare;
    work->swap = swap;
}

/* No QP can be made with the next three, but a program may call them all the same. */
static void wr_with_key(struct ibv_qp_ex *qp, uint32_t rkey) {
    begin(qp, IBV_WR_LOCAL_INV, rkey, 0);
}

static void wr_bind_mw(struct ibv_qp_ex *qp, struct ibv_mw *mw, uint32_t rkey, const struct ibv_mw_bind_info *info) {
    (void)mw, (void)info;
    begin(qp, IBV_WR_BIND_MW, rkey, 0);
}

static void wr_send_tso(struct ibv_qp_ex *qp, void *header, uint16_t header_bytes, uint16_t mss) {
    (void)header, (void)header_bytes, (void)mss;
    begin(qp, IBV_WR_TSO, 0, 0);
}

static void wr_set_ud_addr(struct ibv_qp_ex *ex, struct ibv_ah *ah, uint32_t remote_qp, uint32_t qkey) {
    struct work *draft = own(ex)->draft;
    if (draft && ah) {
        draft->ah = ah->handle;
        draft->remote_qp = remote_qp;
        draft->remote_key = qkey;
    }
}

static void wr_set_sge_list(struct ibv_qp_ex *ex, size_t count, const struct ibv_sge *list) {
    struct qp *qp = own(ex);
    note(qp, qp->draft && !qp->draft->data_bytes ? set_segments(&qp->sends, qp->draft, list, count) : EINVAL);
}

static void wr_set_sge(struct ibv_qp_ex *qp, uint32_t lkey, uint64_t address, uint32_t bytes) {
    wr_set_sge_list(qp, 1, &(struct ibv_sge){address, bytes, lkey});
}

static void wr_set_inline_data_list(struct ibv_qp_ex *ex, size_t count, const struct ibv_data_buf *list) {
    struct qp *qp = own(ex);
    note(qp, qp->draft && !qp->draft->data_bytes && qp->draft->opcode < IBV_WR_RDMA_READ ? 0 : EINVAL);
    for (size_t i = 0; i < count && !qp->batch.error; i++)
        note(qp, add_inline(&qp->sends, qp->draft, list[i].addr, list[i].length));
}

static void wr_set_inline_data(struct ibv_qp_ex *qp, void *data, size_t bytes) {
    wr_set_inline_data_list(qp, 1, &(struct ibv_data_buf){data, bytes});
}

static void wr_start(struct ibv_qp_ex *ex) {
    struct qp *qp = own(ex);
    pthread_mutex_lock(&qp->building);
    qp->batch = (struct batch){.bytes = qp->batch.bytes};
    qp->draft = NULL;
}

static void wr_abort(struct ibv_qp_ex *qp) {
    pthread_mutex_unlock(&own(qp)->building);
}

static int wr_complete(struct ibv_qp_ex *ex) {
    struct qp *qp = own(ex);
    end_draft(qp);
    int error = qp->batch.error ?: submit_sends(qp, &qp->batch);
    pthread_mutex_unlock(&qp->building);
    return error;
}

bool extend_qp(struct qp *qp) {
    struct ibv_qp_ex *ex = &qp->ex;
    pthread_mutex_init(&qp->building, NULL);
    ex->wr_start = wr_start;
    ex->wr_abort = wr_abort;
    ex->wr_complete = wr_complete;
    ex->wr_send = wr_send;
    ex->wr_send_imm = wr_send_imm;
    ex->wr_rdma_write = wr_rdma_write;
    ex->wr_rdma_write_imm = wr_rdma_write_imm;
    ex->wr_rdma_read = wr_rdma_read;
    ex->wr_atomic_fetch_add = wr_atomic_fetch_add;
    ex->wr_atomic_cmp_swp = wr_atomic_cmp_swp;
    ex->wr_local_inv = ex->wr_send_inv = wr_with_key;
    ex->wr_bind_mw = wr_bind_mw;
    ex->wr_send_tso = wr_send_tso;
    ex->wr_set_ud_addr = wr_set_ud_addr;
    ex->wr_set_sge = wr_set_sge;
    ex->wr_set_sge_list = wr_set_sge_list;
    ex->wr_set_inline_data = wr_set_inline_data;
    ex->wr_set_inline_data_list = wr_set_inline_data_list;
    return (qp->batch.bytes = malloc((qp->sends.depth + 1) * max_record_bytes(&qp->sends)));
}
