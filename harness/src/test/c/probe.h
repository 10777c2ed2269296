/* What the cases of the probe share. It is an ordinary verbs program, which knows nothing of the library. */
#pragma once

#define _GNU_SOURCE
#include <errno.h>
#include <infiniband/verbs.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : failed(__FILE__, __LINE__, #condition))

enum {
    MEMORY_BYTES = 2 << 20,
    DEPTH = 8,
    INLINE_BYTES = 200,
    QKEY = 0x1111,
    REMOTE = IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_ATOMIC,
    ALL_RIGHTS = IBV_ACCESS_LOCAL_WRITE | REMOTE,
};

/* What an end tells its peer. */
struct card {
    uint32_t lid, qp, rkey;
    uint64_t address;
};

struct end {
    struct ibv_context *context;
    struct ibv_pd *pd;
    struct ibv_comp_channel *channel;
    struct ibv_cq *cq;
    struct ibv_qp *qp;
    struct ibv_mr *mr;
    unsigned char *memory;
    struct card own, peer;
};

_Noreturn void failed(const char *file, int line, const char *condition);
void open_end(struct end *end, const char *host, enum ibv_qp_type type);
struct ibv_qp *new_qp(struct end *end, enum ibv_qp_type type, struct ibv_srq *srq);
void join(struct end *end, struct card peer);
void open_pair(struct end *a, struct end *b, enum ibv_qp_type type);
void close_end(struct end *end);

/* Forks a process with an end on node1, joins the two, and has it run an action. */
pid_t fork_peer(struct end *end, void (*action)(struct end *));
int exit_status(pid_t child);

struct ibv_sge stretch(const struct end *end, size_t offset, size_t bytes);
struct ibv_send_wr request(const struct end *end, enum ibv_wr_opcode opcode, struct ibv_sge *list, size_t offset);
int post(struct end *end, struct ibv_send_wr wr);
int receive(struct end *end, struct ibv_sge room);
struct ibv_wc next_completion(struct end *end);
enum ibv_wc_status transfer(struct end *end, enum ibv_wr_opcode opcode, size_t bytes);
bool is_readable(int fd, int timeout_ms);
enum ibv_event_type next_async_event(struct end *end);
void fill(unsigned char *memory, size_t bytes, unsigned *seed);

/* traffic.c */
void data(void), atomics(void), datagrams(void), threads(void);

/* rules.c */
void rights(void), unmapped(void), full_queues(void), shared_slots(void), masks(void), overrun(void), cq_events(void),
    absent(void);

/* processes.c */
void killed(void), crashed(void), forked(void), stopped(void), scribbled(void), last_thread(void), unreachable(void);
