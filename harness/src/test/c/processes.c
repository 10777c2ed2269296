/* Cases in which a process ends, forks, stops or runs wild. */
#include "probe.h"

static void wait_for_ever(struct end *end) {
    (void)end;
    for (;;)
        pause();
}

/* Whether the peer dies in the midst of a read or before it, nobody answers. */
void killed(void) {
    for (int delay_us = 0; delay_us < 3000; delay_us += 1000) {
        struct end a;
        pid_t child = fork_peer(&a, wait_for_ever);
        CHECK(transfer(&a, IBV_WR_RDMA_READ, MEMORY_BYTES) == IBV_WC_SUCCESS);
        pid_t killer = fork();
        if (killer == 0) {
            usleep(delay_us);
            _exit(kill(child, SIGKILL));
        }
        enum ibv_wc_status status;
        do
            status = transfer(&a, IBV_WR_RDMA_READ, delay_us ? MEMORY_BYTES : 8);
        while (status == IBV_WC_SUCCESS);
        CHECK(status == IBV_WC_RETRY_EXC_ERR && exit_status(child) == -SIGKILL && exit_status(killer) == 0);
    }
}

static void crash_and_leave_a_child(struct end *end) {
    if (fork() == 0)
        wait_for_ever(end);
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
}

void crashed(void) {
    struct end a;
    enum ibv_wc_status status;
    CHECK(exit_status(fork_peer(&a, crash_and_leave_a_child)) == -SIGSEGV);
    do
        status = transfer(&a, IBV_WR_RDMA_WRITE, 8);
    while (status == IBV_WC_SUCCESS);
    CHECK(status == IBV_WC_RETRY_EXC_ERR);
}

/* A child can use its parent's context, but can neither take nor destroy what the parent has made. */
void forked(void) {
    struct end a, b;
    open_pair(&a, &b, IBV_QPT_RC);
    CHECK(!receive(&b, stretch(&b, 0, 8)) && transfer(&a, IBV_WR_SEND, 8) == IBV_WC_SUCCESS);
    pid_t child = fork();
    if (child == 0) {
        CHECK(ibv_poll_cq(b.cq, 1, &(struct ibv_wc){0}) < 0 && receive(&b, stretch(&b, 0, 8)) && ibv_destroy_qp(b.qp));
        CHECK(ibv_alloc_pd(b.context) && !ibv_close_device(a.context));
        _exit(0);
    }
    CHECK(exit_status(child) == 0 && next_completion(&b).opcode == IBV_WC_RECV);
    a.memory[0] = 42;
    CHECK(transfer(&a, IBV_WR_RDMA_WRITE, MEMORY_BYTES) == IBV_WC_SUCCESS && b.memory[0] == 42);
}

static void halt(pid_t child) {
    CHECK(!kill(child, SIGSTOP) && waitpid(child, NULL, WUNTRACED) == child);
}

static void check_round_trip(struct end *a, unsigned seed) {
    static unsigned char sent[MEMORY_BYTES];
    fill(sent, MEMORY_BYTES, &seed);
    memcpy(a->memory, sent, MEMORY_BYTES);
    CHECK(transfer(a, IBV_WR_RDMA_WRITE, MEMORY_BYTES) == IBV_WC_SUCCESS);
    memset(a->memory, 0, MEMORY_BYTES);
    CHECK(transfer(a, IBV_WR_RDMA_READ, MEMORY_BYTES) == IBV_WC_SUCCESS && !memcmp(a->memory, sent, MEMORY_BYTES));
}

/* As under a debugger. */
void stopped(void) {
    struct end a;
    pid_t child = fork_peer(&a, wait_for_ever);
    halt(child);
    check_round_trip(&a, 1);
    kill(child, SIGCONT);
    check_round_trip(&a, 2);
    kill(child, SIGKILL);
}

/* Where only its copier can reach its memory, a process that stands still is given up, and the cluster goes on. */
void unreachable(void) {
    struct end a, b;
    pid_t child = fork_peer(&a, wait_for_ever);
    check_round_trip(&a, 1);
    halt(child);
    CHECK(transfer(&a, IBV_WR_RDMA_READ, 8) == IBV_WC_RETRY_EXC_ERR);
    kill(child, SIGKILL);
    open_pair(&a, &b, IBV_QPT_RC);
    check_round_trip(&a, 2);
}

static void scribble(struct end *end) {
    char line[512];
    unsigned seed = end->own.qp;
    unsigned long from, to;
    for (int round = 0; round < 20; round++) {
        FILE *maps = fopen("/proc/self/maps", "r");
        CHECK(maps);
        while (fgets(line, sizeof line, maps))
            if (strstr(line, getenv("IBEMU_CLUSTER")) && strstr(line, "rw-s") &&
                sscanf(line, "%lx-%lx", &from, &to) == 2)
                fill((unsigned char *)from, to - from, &seed);
        fclose(maps);
        if (ibv_query_device(end->context, &(struct ibv_device_attr){0}))
            return;
    }
    _exit(1);
}

void scribbled(void) {
    struct end a, b, other;
    open_pair(&a, &b, IBV_QPT_RC);
    pid_t child = fork_peer(&other, scribble);
    check_round_trip(&a, 1);
    CHECK(exit_status(child) == 0 && transfer(&other, IBV_WR_RDMA_WRITE, 8) == IBV_WC_RETRY_EXC_ERR);
    check_round_trip(&a, 2);
}

void last_thread(void) {
    struct end a;
    open_end(&a, "node0", IBV_QPT_RC);
    pthread_exit(NULL);
}
