/* Cases in which a program breaks a rule of the verbs, or leans on one. */
#include "probe.h"

#include <fcntl.h>

void rights(void) {
    struct end a, b;
    open_pair(&a, &b, IBV_QPT_RC);
    CHECK(!mprotect(b.memory + 8192, 4096, PROT_READ) && !mprotect(b.memory + 12288, 4096, PROT_NONE));
    CHECK(!ibv_reg_mr(b.pd, b.memory, 8193, IBV_ACCESS_LOCAL_WRITE) && errno == EFAULT);
    CHECK(!ibv_reg_mr(b.pd, b.memory, 12289, 0) && errno == EFAULT);
    CHECK(!ibv_reg_mr(b.pd, NULL, 8, 0) && errno == EFAULT);
    CHECK(ibv_reg_mr(b.pd, b.memory, 12288, IBV_ACCESS_REMOTE_READ));

    /* It is known by another address, and the byte after it is not its own. */
    struct ibv_mr *small = ibv_reg_mr_iova(b.pd, b.memory + 100, 50, 0x1000, ALL_RIGHTS);
    a.peer = (struct card){.rkey = small->rkey, .address = 0x1000};
    memset(a.memory, 1, 51);
    CHECK(transfer(&a, IBV_WR_RDMA_WRITE, 50) == IBV_WC_SUCCESS);
    memset(a.memory, 2, 51);
    CHECK(transfer(&a, IBV_WR_RDMA_WRITE, 51) == IBV_WC_REM_ACCESS_ERR);
    CHECK(b.memory[99] == 0 && b.memory[100] == 1 && b.memory[149] == 1 && b.memory[150] == 0);
    CHECK(next_async_event(&b) == IBV_EVENT_QP_ACCESS_ERR);

    open_pair(&a, &b, IBV_QPT_RC);
    a.peer.rkey = ibv_reg_mr(b.pd, b.memory, 4096, IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE)->rkey;
    b.memory[0] = 9;
    CHECK(transfer(&a, IBV_WR_RDMA_READ, 8) == IBV_WC_REM_ACCESS_ERR && a.memory[0] == 0);
}

/* Memory that is gone gives an error, and never other data. */
void unmapped(void) {
    struct end a, b;
    for (size_t bytes = 8; bytes <= MEMORY_BYTES / 2; bytes *= 256) {
        open_pair(&a, &b, IBV_QPT_RC);
        munmap(a.memory, 4096);
        CHECK(transfer(&a, IBV_WR_RDMA_WRITE, bytes) == IBV_WC_LOC_PROT_ERR);
        open_pair(&a, &b, IBV_QPT_RC);
        munmap(b.memory, 4096);
        CHECK(transfer(&a, IBV_WR_RDMA_WRITE, bytes) == IBV_WC_SUCCESS);
        CHECK(transfer(&a, IBV_WR_RDMA_READ, bytes) == IBV_WC_REM_ACCESS_ERR);
    }
}

/* A slot stays taken until a completion has been polled, and that frees those of unsignalled requests too. */
void full_queues(void) {
    struct end a, b;
    open_pair(&a, &b, IBV_QPT_RC);
    struct ibv_sge word = stretch(&a, 0, 8), long_one = stretch(&a, 0, INLINE_BYTES + 1);
    struct ibv_send_wr loud = request(&a, IBV_WR_RDMA_WRITE, &word, 0), quiet = loud, too_long = loud;
    quiet.send_flags = 0;
    for (int round = 0; round < 3; round++) {
        for (int i = 1; i < DEPTH; i++)
            CHECK(!post(&a, quiet));
        CHECK(!ibv_req_notify_cq(a.cq, 0) && !post(&a, loud) && is_readable(a.channel->fd, -1));
        CHECK(post(&a, loud) == ENOMEM && next_completion(&a).status == IBV_WC_SUCCESS);
    }
    too_long.sg_list = &long_one;
    too_long.send_flags = IBV_SEND_INLINE;
    CHECK(post(&a, too_long) == EINVAL);
    for (int i = 0; i < DEPTH; i++)
        CHECK(!receive(&a, word));
    CHECK(receive(&a, word) == ENOMEM);
    CHECK(!ibv_modify_qp(a.qp, &(struct ibv_qp_attr){.qp_state = IBV_QPS_ERR}, IBV_QP_STATE));
    CHECK(next_completion(&a).status == IBV_WC_WR_FLUSH_ERR);
    CHECK(!ibv_modify_qp(a.qp, &(struct ibv_qp_attr){.qp_state = IBV_QPS_RESET}, IBV_QP_STATE));
    CHECK(ibv_poll_cq(a.cq, 1, &(struct ibv_wc){0}) == 0 && post(&a, loud) == EINVAL && receive(&a, word) == EINVAL);
    join(&a, b.own);
    for (int i = 0; i < DEPTH; i++)
        CHECK(!receive(&a, word));
}

/* A QP that is destroyed with completions unread gives their slots back to its SRQ. */
void shared_slots(void) {
    struct end a, b;
    open_end(&a, "node0", IBV_QPT_RC);
    open_end(&b, "node1", IBV_QPT_RC);
    struct ibv_srq *srq = ibv_create_srq(b.pd, &(struct ibv_srq_init_attr){.attr = {2, 1, 0}});
    b.qp = new_qp(&b, IBV_QPT_RC, srq);
    b.own.qp = b.qp->qp_num;
    join(&a, b.own);
    join(&b, a.own);
    struct ibv_sge room = stretch(&b, 0, 8);
    struct ibv_recv_wr wr = {.sg_list = &room, .num_sge = 1}, *bad;
    CHECK(!ibv_post_srq_recv(srq, &wr, &bad) && !ibv_post_srq_recv(srq, &wr, &bad));
    CHECK(!ibv_modify_srq(srq, &(struct ibv_srq_attr){.srq_limit = 2}, IBV_SRQ_LIMIT));
    CHECK(transfer(&a, IBV_WR_SEND, 8) == IBV_WC_SUCCESS && next_async_event(&b) == IBV_EVENT_SRQ_LIMIT_REACHED);
    CHECK(ibv_post_srq_recv(srq, &wr, &bad) == ENOMEM && ibv_destroy_srq(srq) == EBUSY && !ibv_destroy_qp(b.qp));
    CHECK(!ibv_post_srq_recv(srq, &wr, &bad) && ibv_post_srq_recv(srq, &wr, &bad) == ENOMEM && !ibv_destroy_srq(srq));
}

void masks(void) {
    struct end a;
    struct ibv_qp_init_attr init;
    int to_init = IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS;
    open_end(&a, "node0", IBV_QPT_RC);
    struct ibv_qp_attr attr = {.qp_state = IBV_QPS_INIT, .port_num = 1}, other_port = attr, other_pkey = attr;
    other_port.port_num = 2;
    other_pkey.pkey_index = 5;
    CHECK(ibv_modify_qp(a.qp, &attr, to_init & ~IBV_QP_PORT) == EINVAL);
    CHECK(ibv_modify_qp(a.qp, &attr, to_init | IBV_QP_QKEY) == EINVAL);
    CHECK(ibv_modify_qp(a.qp, &other_port, to_init) == EINVAL && ibv_modify_qp(a.qp, &other_pkey, to_init) == EINVAL);
    CHECK(!ibv_query_qp(a.qp, &attr, IBV_QP_STATE, &init) && attr.qp_state == IBV_QPS_RESET);
    join(&a, a.own);
    CHECK(!ibv_query_qp(a.qp, &attr, IBV_QP_STATE | IBV_QP_AV, &init) && attr.qp_state == IBV_QPS_RTS);
    CHECK(attr.ah_attr.dlid == a.own.lid && attr.dest_qp_num == a.own.qp && attr.timeout == 12 && attr.retry_cnt == 3);
    CHECK(transfer(&a, IBV_WR_RDMA_READ, 100000) == IBV_WC_SUCCESS);
}

void overrun(void) {
    struct end a, b;
    open_pair(&a, &b, IBV_QPT_RC);
    CHECK(!ibv_resize_cq(b.cq, 1) && b.cq->cqe == 1);
    CHECK(!receive(&b, stretch(&b, 0, 8)) && !receive(&b, stretch(&b, 0, 8)));
    CHECK(transfer(&a, IBV_WR_SEND, 8) == IBV_WC_SUCCESS && !is_readable(b.context->async_fd, 0));
    transfer(&a, IBV_WR_SEND, 8);
    CHECK(next_async_event(&b) == IBV_EVENT_CQ_ERR && next_async_event(&b) == IBV_EVENT_QP_FATAL);
    CHECK(next_completion(&b).status == IBV_WC_SUCCESS && ibv_poll_cq(b.cq, 1, &(struct ibv_wc){0}) == 0);
}

static void send_one(struct end *from, struct end *to, unsigned flags) {
    struct ibv_sge word = stretch(from, 0, 8);
    struct ibv_send_wr wr = request(from, IBV_WR_SEND, &word, 0);
    wr.send_flags |= flags;
    CHECK(!receive(to, stretch(to, 0, 8)) && !post(from, wr) && next_completion(from).status == IBV_WC_SUCCESS);
    CHECK(!ibv_query_device(to->context, &(struct ibv_device_attr){0})); /* the round that showed it is over */
}

static bool takes_event(struct end *end) {
    struct ibv_cq *cq;
    void *context;
    bool readable = is_readable(end->channel->fd, 0), got = !ibv_get_cq_event(end->channel, &cq, &context);
    CHECK(got == readable && (got ? cq == end->cq && context == end : errno == EAGAIN));
    ibv_ack_cq_events(end->cq, got);
    return got;
}

void cq_events(void) {
    struct end a, b;
    open_pair(&a, &b, IBV_QPT_RC);
    fcntl(b.channel->fd, F_SETFL, O_NONBLOCK);
    CHECK(!ibv_req_notify_cq(b.cq, 1));
    send_one(&a, &b, 0);
    CHECK(!takes_event(&b));
    send_one(&a, &b, IBV_SEND_SOLICITED);
    CHECK(takes_event(&b) && !takes_event(&b));

    /* An unread completion raises an event at the arming, unless it has had one. */
    CHECK(!ibv_req_notify_cq(b.cq, 0) && !takes_event(&b));
    send_one(&a, &b, 0);
    CHECK(takes_event(&b));
    send_one(&a, &b, 0);
    CHECK(!takes_event(&b) && !ibv_req_notify_cq(b.cq, 0) && takes_event(&b));

    CHECK(!ibv_req_notify_cq(b.cq, 0) && !ibv_resize_cq(b.cq, 100));
    send_one(&a, &b, 0);
    for (int i = 0; i < 5; i++)
        CHECK(next_completion(&b).opcode == IBV_WC_RECV);
    CHECK(is_readable(b.channel->fd, 0) && !ibv_destroy_qp(b.qp) && !ibv_destroy_cq(b.cq));
    CHECK(!is_readable(b.channel->fd, 0));
}

#define REFUSED(call) CHECK((errno = 0, !(call) && errno == EOPNOTSUPP))

void absent(void) {
    struct end a, b;
    open_pair(&a, &b, IBV_QPT_UD);
    struct ibv_qp_init_attr raw = {.send_cq = a.cq, .recv_cq = a.cq, .qp_type = IBV_QPT_RAW_PACKET};
    struct ibv_qp_attr drained = {.qp_state = IBV_QPS_SQD};
    REFUSED(ibv_create_qp(a.pd, &raw));
    REFUSED(ibv_alloc_mw(a.pd, IBV_MW_TYPE_1));
    REFUSED(ibv_alloc_dm(a.context, &(struct ibv_alloc_dm_attr){.length = 8}));
    REFUSED(ibv_alloc_td(a.context, &(struct ibv_td_init_attr){0}));
    REFUSED(ibv_open_xrcd(a.context, &(struct ibv_xrcd_init_attr){0}));
    REFUSED(ibv_reg_mr(a.pd, a.memory, 8, IBV_ACCESS_ON_DEMAND));
    REFUSED(ibv_reg_dmabuf_mr(a.pd, 0, 8, 0, 0, 0));
    REFUSED(ibv_import_pd(a.context, a.pd->handle));
    REFUSED(ibv_create_cq_ex(a.context, &(struct ibv_cq_init_attr_ex){.cqe = 1, .wc_flags = IBV_WC_EX_WITH_CVLAN}));
    CHECK(ibv_attach_mcast(a.qp, &(union ibv_gid){.raw = {0xff}}, 0xc000) == EOPNOTSUPP);
    CHECK(post(&a, (struct ibv_send_wr){.opcode = IBV_WR_SEND_WITH_INV}) == EOPNOTSUPP);
    CHECK(ibv_query_ece(a.qp, &(struct ibv_ece){0}) == EOPNOTSUPP);
    CHECK(ibv_modify_qp(a.qp, &drained, IBV_QP_STATE) == EOPNOTSUPP);
}
