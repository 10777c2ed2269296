/* Runs the case that its argument names, and exits with 0 if all its checks hold. */
#include "probe.h"

#include <sys/prctl.h>

_Noreturn void failed(const char *file, int line, const char *condition) {
    printf("%s:%d: %s does not hold (errno %d)\n", file, line, condition, errno);
    exit(1);
}

struct ibv_qp *new_qp(struct end *end, enum ibv_qp_type type, struct ibv_srq *srq) {
    struct ibv_qp_init_attr init = {
        .send_cq = end->cq, .recv_cq = end->cq, .srq = srq, .cap = {DEPTH, DEPTH, 4, 4, INLINE_BYTES}, .qp_type = type};
    struct ibv_qp *qp = ibv_create_qp(end->pd, &init);
    CHECK(qp);
    return qp;
}

void open_end(struct end *end, const char *host, enum ibv_qp_type type) {
    struct ibv_port_attr port;
    setenv("IBEMU_HOST", host, 1);
    struct ibv_device **devices = ibv_get_device_list(NULL);
    CHECK(devices && (end->context = ibv_open_device(devices[0])));
    ibv_free_device_list(devices);
    CHECK(!ibv_query_port(end->context, 1, &port) && (end->pd = ibv_alloc_pd(end->context)));
    CHECK((end->channel = ibv_create_comp_channel(end->context)));
    CHECK((end->cq = ibv_create_cq(end->context, 2 * DEPTH, end, end->channel, 0)));
    end->memory = mmap(NULL, MEMORY_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK((end->mr = ibv_reg_mr(end->pd, end->memory, MEMORY_BYTES, ALL_RIGHTS)));
    end->qp = new_qp(end, type, NULL);
    end->own = (struct card){port.lid, end->qp->qp_num, end->mr->rkey, (uintptr_t)end->memory};
}

void join(struct end *end, struct card peer) {
    bool rc = end->qp->qp_type == IBV_QPT_RC, ud = end->qp->qp_type == IBV_QPT_UD;
    struct ibv_qp_attr attr = {.qp_state = IBV_QPS_INIT,
                               .path_mtu = IBV_MTU_2048,
                               .qkey = QKEY,
                               .dest_qp_num = peer.qp,
                               .qp_access_flags = REMOTE,
                               .ah_attr = {.dlid = peer.lid, .port_num = 1},
                               .max_rd_atomic = 4,
                               .max_dest_rd_atomic = 4,
                               .min_rnr_timer = 12,
                               .port_num = 1,
                               .timeout = 12,
                               .retry_cnt = 3,
                               .rnr_retry = 7};
    end->peer = peer;
    CHECK(!ibv_modify_qp(end->qp, &attr,
                         IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | (ud ? IBV_QP_QKEY : IBV_QP_ACCESS_FLAGS)));
    attr.qp_state = IBV_QPS_RTR;
    CHECK(!ibv_modify_qp(end->qp, &attr,
                         IBV_QP_STATE | (ud ? 0 : IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN) |
                             (rc ? IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER : 0)));
    attr.qp_state = IBV_QPS_RTS;
    CHECK(
        !ibv_modify_qp(end->qp, &attr,
                       IBV_QP_STATE | IBV_QP_SQ_PSN |
                           (rc ? IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC : 0)));
}

void open_pair(struct end *a, struct end *b, enum ibv_qp_type type) {
    open_end(a, "node0", type);
    open_end(b, "node1", type);
    join(a, b->own);
    join(b, a->own);
}

void close_end(struct end *end) {
    CHECK(ibv_dealloc_pd(end->pd) == EBUSY && ibv_destroy_cq(end->cq) == EBUSY);
    CHECK(ibv_destroy_comp_channel(end->channel) == EBUSY);
    CHECK(!ibv_destroy_qp(end->qp) && !ibv_destroy_cq(end->cq) && !ibv_destroy_comp_channel(end->channel));
    CHECK(!ibv_dereg_mr(end->mr) && !ibv_dealloc_pd(end->pd) && !ibv_close_device(end->context));
    munmap(end->memory, MEMORY_BYTES);
}

pid_t fork_peer(struct end *end, void (*action)(struct end *)) {
    int cards[2];
    struct card card;
    open_end(end, "node0", IBV_QPT_RC);
    CHECK(!pipe(cards));
    pid_t child = fork();
    if (child == 0) {
        struct end own;
        open_end(&own, "node1", IBV_QPT_RC);
        join(&own, end->own);
        CHECK(write(cards[1], &own.own, sizeof card) == sizeof card);
        action(&own);
        _exit(0);
    }
    close(cards[1]);
    CHECK(read(cards[0], &card, sizeof card) == sizeof card);
    close(cards[0]);
    join(end, card);
    return child;
}

int exit_status(pid_t child) {
    int status;
    CHECK(waitpid(child, &status, 0) == child);
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

struct ibv_sge stretch(const struct end *end, size_t offset, size_t bytes) {
    return (struct ibv_sge){(uintptr_t)end->memory + offset, bytes, end->mr->lkey};
}

struct ibv_send_wr request(const struct end *end, enum ibv_wr_opcode opcode, struct ibv_sge *list, size_t offset) {
    return (struct ibv_send_wr){.sg_list = list,
                                .num_sge = 1,
                                .opcode = opcode,
                                .send_flags = IBV_SEND_SIGNALED,
                                .wr.rdma = {end->peer.address + offset, end->peer.rkey}};
}

int post(struct end *end, struct ibv_send_wr wr) {
    struct ibv_send_wr *bad;
    return ibv_post_send(end->qp, &wr, &bad);
}

int receive(struct end *end, struct ibv_sge room) {
    struct ibv_recv_wr wr = {.sg_list = &room, .num_sge = 1}, *bad;
    return ibv_post_recv(end->qp, &wr, &bad);
}

struct ibv_wc next_completion(struct end *end) {
    struct ibv_wc wc;
    int count;
    do
        count = ibv_poll_cq(end->cq, 1, &wc);
    while (count == 0);
    CHECK(count == 1);
    return wc;
}

enum ibv_wc_status transfer(struct end *end, enum ibv_wr_opcode opcode, size_t bytes) {
    struct ibv_sge all = stretch(end, 0, bytes);
    CHECK(!post(end, request(end, opcode, &all, 0)));
    return next_completion(end).status;
}

bool is_readable(int fd, int timeout_ms) {
    return poll(&(struct pollfd){fd, POLLIN, 0}, 1, timeout_ms) == 1;
}

enum ibv_event_type next_async_event(struct end *end) {
    struct ibv_async_event event;
    CHECK(!ibv_get_async_event(end->context, &event));
    ibv_ack_async_event(&event);
    return event.event_type;
}

void fill(unsigned char *memory, size_t bytes, unsigned *seed) {
    for (uint32_t i = 0, state = rand_r(seed); i < bytes; i++)
        memory[i] = (state = state * 1664525 + 1013904223) >> 24;
}

#define CASE(name) \
    { #name, name }

int main(int count, char **words) {
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {CASE(data),         CASE(atomics),   CASE(datagrams),   CASE(threads),     CASE(rights),
                 CASE(unmapped),     CASE(masks),     CASE(overrun),     CASE(full_queues), CASE(cq_events),
                 CASE(shared_slots), CASE(absent),    CASE(killed),      CASE(crashed),     CASE(forked),
                 CASE(stopped),      CASE(scribbled), CASE(last_thread), CASE(unreachable)};
    if (getenv("PROBE_FORBIDS_ACCESS"))
        prctl(PR_SET_DUMPABLE, 0);
    alarm(60);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (count == 2 && !strcmp(words[1], cases[i].name)) {
            printf("running %s\n", words[1]);
            fflush(stdout);
            cases[i].run();
            return 0;
        }
    }
    return 2;
}
