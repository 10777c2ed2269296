/* ibv_start_poll and its readers, over the same ring as ibv_poll_cq. */
#include "ibemu.h"

#include <sched.h>

static struct cq *own(struct ibv_cq_ex *cq) {
    return OWNER(cq, struct cq, ex);
}

static int next_poll(struct ibv_cq_ex *ex) {
    struct cq *cq = own(ex);
    pthread_mutex_lock(&cq->polling);
    int count = take_completions(cq, 1, &cq->current);
    pthread_mutex_unlock(&cq->polling);
    if (count <= 0)
        return count ? -count : ENOENT;
    ex->status = cq->current.status;
    ex->wr_id = cq->current.wr_id;
    return 0;
}

/* A batch has a lock of its own, so that a QP can be changed in the midst of one. */
static int start_poll(struct ibv_cq_ex *ex, struct ibv_poll_cq_attr *attr) {
    if (attr && attr->comp_mask)
        return EINVAL;
    pthread_mutex_lock(&own(ex)->reading);
    int error = next_poll(ex);
    if (error) {
        pthread_mutex_unlock(&own(ex)->reading);
        sched_yield();
    }
    return error;
}

static void end_poll(struct ibv_cq_ex *ex) {
    pthread_mutex_unlock(&own(ex)->reading);
}

#define FIELDS(X)                 \
    X(enum ibv_wc_opcode, opcode) \
    X(uint32_t, vendor_err)       \
    X(uint32_t, byte_len)         \
    X(__be32, imm_data)           \
    X(uint32_t, qp_num)           \
    X(uint32_t, src_qp)           \
    X(unsigned, wc_flags)         \
    X(uint32_t, slid)             \
    X(uint8_t, sl)                \
    X(uint8_t, dlid_path_bits)

#define DEFINE_READER(type, field)                   \
    static type read_##field(struct ibv_cq_ex *cq) { \
        return own(cq)->current.field;               \
    }
FIELDS(DEFINE_READER)

void extend_cq(struct ibv_cq_ex *cq) {
    pthread_mutex_init(&own(cq)->reading, NULL);
    cq->start_poll = start_poll;
    cq->next_poll = next_poll;
    cq->end_poll = end_poll;
#define SET_READER(type, field) cq->read_##field = read_##field;
    FIELDS(SET_READER)
}
