/* Cases in which all goes well, and every byte is checked. */
#include "probe.h"

/* Three scattered segments of random lengths go one way, and are compared with what a plain copy gives. */
static void one_transfer(struct end *a, struct end *b, enum ibv_wr_opcode opcode, unsigned char *model,
                         unsigned *seed) {
    enum { THIRD = MEMORY_BYTES / 4 };
    size_t limit = 1 << rand_r(seed) % 19, total = 0, at = rand_r(seed) % 5000;
    bool reads = opcode == IBV_WR_RDMA_READ;
    struct ibv_sge list[3];
    for (int i = 0; i < 3; i++) {
        list[i] = stretch(a, (2 - i) * THIRD + rand_r(seed) % 5000, rand_r(seed) % limit);
        total += list[i].length;
    }
    fill(b->memory + at, total + 8, seed);
    for (int i = 0; i < 3; i++)
        fill((unsigned char *)list[i].addr, list[i].length + 8, seed);
    struct end *target = reads ? a : b;
    memcpy(model, target->memory, MEMORY_BYTES);
    for (size_t i = 0, done = 0; i < 3; done += list[i++].length) {
        size_t own = list[i].addr - (uintptr_t)a->memory;
        memcpy(model + (reads ? own : at + done), reads ? b->memory + at + done : a->memory + own, list[i].length);
    }
    struct ibv_send_wr wr = request(a, opcode, list, at);
    wr.num_sge = 3;
    wr.imm_data = htobe32(total);
    wr.send_flags |= total <= INLINE_BYTES && !reads ? IBV_SEND_INLINE : 0;
    bool takes_receive = !reads && opcode != IBV_WR_RDMA_WRITE;
    CHECK(!takes_receive || !receive(b, stretch(b, at, total + 8)));
    CHECK(!post(a, wr) && next_completion(a).status == IBV_WC_SUCCESS);
    if (takes_receive) {
        struct ibv_wc wc = next_completion(b);
        CHECK(wc.status == IBV_WC_SUCCESS && wc.byte_len == total && wc.imm_data == wr.imm_data);
    }
    CHECK(!memcmp(model, target->memory, MEMORY_BYTES));
}

static void exchange(struct end *a, struct end *b, unsigned seed, int rounds) {
    /* The first two tell the receiver, as UC needs. */
    enum ibv_wr_opcode opcodes[] = {IBV_WR_SEND_WITH_IMM, IBV_WR_RDMA_WRITE_WITH_IMM, IBV_WR_RDMA_WRITE,
                                    IBV_WR_RDMA_READ};
    unsigned char *model = malloc(MEMORY_BYTES);
    CHECK(model);
    for (int i = 0; i < rounds; i++)
        one_transfer(a, b, opcodes[rand_r(&seed) % (a->qp->qp_type == IBV_QPT_RC ? 4 : 2)], model, &seed);
    free(model);
    close_end(a);
    close_end(b);
}

void data(void) {
    struct end a, b;
    open_pair(&a, &b, IBV_QPT_RC);
    exchange(&a, &b, 1, 200);
    open_pair(&a, &b, IBV_QPT_UC);
    exchange(&a, &b, 2, 50);
}

static void *exchange_on_thread(void *pair) {
    struct end *ends = pair;
    exchange(&ends[0], &ends[1], ends->own.qp, 40);
    return NULL;
}

void threads(void) {
    struct end ends[4][2];
    pthread_t workers[4];
    for (int i = 0; i < 4; i++)
        open_pair(&ends[i][0], &ends[i][1], IBV_QPT_RC);
    for (int i = 0; i < 4; i++)
        CHECK(!pthread_create(&workers[i], NULL, exchange_on_thread, ends[i]));
    for (int i = 0; i < 4; i++)
        pthread_join(workers[i], NULL);
}

/* Requests in flight together see each other's effects, as does a fenced write of what a read has brought. */
void atomics(void) {
    struct end a, b;
    open_pair(&a, &b, IBV_QPT_RC);
    uint64_t *results = (uint64_t *)a.memory, *counter = (uint64_t *)b.memory;
    *counter = 100;
    for (int i = 0; i < 4; i++) {
        struct ibv_sge result = stretch(&a, 8 * i, 8);
        struct ibv_send_wr wr =
            request(&a, i < 3 ? IBV_WR_ATOMIC_FETCH_AND_ADD : IBV_WR_ATOMIC_CMP_AND_SWP, &result, 0);
        wr.wr.atomic.rkey = b.own.rkey;
        wr.wr.atomic.compare_add = i < 3 ? 5 : 115;
        wr.wr.atomic.swap = 7;
        CHECK(!post(&a, wr));
    }
    struct ibv_sge copy = stretch(&a, 64, 8);
    struct ibv_send_wr back = request(&a, IBV_WR_RDMA_WRITE, &copy, 8);
    back.send_flags |= IBV_SEND_FENCE;
    CHECK(!post(&a, request(&a, IBV_WR_RDMA_READ, &copy, 0)) && !post(&a, back));
    for (int i = 0; i < 6; i++)
        CHECK(next_completion(&a).status == IBV_WC_SUCCESS);
    CHECK(results[0] == 100 && results[1] == 105 && results[2] == 110 && results[3] == 115);
    CHECK(counter[0] == 7 && counter[1] == 7);
}

void datagrams(void) {
    struct end a, b;
    union ibv_gid from, to;
    open_pair(&a, &b, IBV_QPT_UD);
    CHECK(!ibv_query_gid(a.context, 1, 0, &from) && !ibv_query_gid(b.context, 1, 0, &to));
    struct ibv_ah *ah = ibv_create_ah(
        a.pd, &(struct ibv_ah_attr){.grh.dgid = to, .dlid = b.own.lid, .sl = 3, .is_global = 1, .port_num = 1});
    struct ibv_sge text = stretch(&a, 0, sizeof "hello");
    struct ibv_send_wr wr = request(&a, IBV_WR_SEND, &text, 0);
    wr.wr.ud = (__typeof__(wr.wr.ud)){ah, b.own.qp, QKEY};
    strcpy((char *)a.memory, "hello");
    CHECK(!receive(&b, stretch(&b, 0, 100)) && !post(&a, wr));
    struct ibv_wc wc = next_completion(&b);
    struct ibv_grh *grh = (struct ibv_grh *)b.memory;
    CHECK(wc.wc_flags == IBV_WC_GRH && wc.sl == 3 && wc.slid == a.own.lid && wc.src_qp == a.own.qp);
    CHECK(wc.byte_len == sizeof *grh + sizeof "hello" && !strcmp((char *)(grh + 1), "hello"));
    CHECK(!memcmp(&grh->sgid, &from, sizeof from) && !memcmp(&grh->dgid, &to, sizeof to));
    CHECK(!ibv_destroy_ah(ah));
}
