/* What the library's files share. Only the names marked PUBLIC are seen by the program. */
#pragma once

#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS

#include "protocol.h"
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PUBLIC __attribute__((visibility("default")))
#define OWNER(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

/* The function that one of ours hides. */
#define NEXT(name)                                                           \
    __extension__({                                                          \
        static _Atomic(void *) next;                                         \
        (__typeof__(&name))(next ? next : (next = dlsym(RTLD_NEXT, #name))); \
    })

/* session.c */

struct call {
    enum verb verb;
    uint64_t arguments[ARGUMENTS];
    const void *in;
    size_t in_bytes;
    void *out;
    size_t out_bytes;
};

#define IN(pointer) .in = (pointer), .in_bytes = sizeof *(pointer)
#define OUT(pointer) .out = (pointer), .out_bytes = sizeof *(pointer)
#define WITH(...) .arguments = {__VA_ARGS__}

/* Asks the JVM. Returns 0 or an error number, which is also left in errno. */
#define CALL(...) make_call(&(struct call){.verb = __VA_ARGS__})
int make_call(const struct call *call);

/* The same on a socket of its own, which leaves a process that only looks, such as a shell, as it was. */
int call_alone(struct call *call);

/* Changes at a fork and when the cluster is lost. An object of an earlier epoch must keep off the shared memory. */
extern _Atomic unsigned epoch;
extern struct shared *shared;

const char *cluster_folder(void);
const char *host_name(void);
int open_event_socket(uint32_t *handle);
void *map_shared(uint32_t handle, size_t bytes);
uint32_t inode_of(int socket);
void wake_jvm(void);
void lose_cluster(void);

static inline int fail(int error) {
    return errno = error;
}

static inline void *no_object(void *unused, int error) {
    free(unused);
    errno = error;
    return NULL;
}

/* Frees an object that has no events, unless the JVM refuses to let it go. */
static inline int destroy(void *object, uint32_t handle) {
    int error = CALL(DESTROY, WITH(handle));
    if (!error)
        free(object);
    return error;
}

/* copier.c */
int start_copier(int socket);

/* events.c */
int get_event(int socket, uint32_t handle, void *event, size_t bytes);
void await_acks(pthread_mutex_t *mutex, pthread_cond_t *cond, const uint32_t *acked, uint32_t given);

struct channel {
    struct ibv_comp_channel ibv;
    uint32_t handle;
};

/* What the JVM says of an object that it has destroyed, or of a QP that it has changed. */
struct farewell {
    uint32_t async_events, cq_events, shared_slots;
};

/* device.c */

enum { COMP_VECTORS = 16 };

struct device_entry {
    uint32_t host, index;
    __be64 guid;
    char name[IBV_SYSFS_NAME_MAX];
};

int get_device(unsigned place, struct device_entry *entry);
uint32_t context_handle(struct ibv_context *context);

/* cq.c */

struct cq {
    union {
        struct ibv_cq ibv;
        struct ibv_cq_ex ex;
    };
    pthread_mutex_t polling, reading;
    struct completion_ring *ring;
    unsigned epoch;
    struct ibv_wc current;
};

struct ibv_cq_ex *create_cq_ex(struct ibv_context *context, struct ibv_cq_init_attr_ex *attr);
int poll_cq(struct ibv_cq *cq, int limit, struct ibv_wc *into);
int take_completions(struct cq *cq, int limit, struct ibv_wc *into);
int req_notify_cq(struct ibv_cq *cq, int solicited_only);

/* cq_ex.c */
void extend_cq(struct ibv_cq_ex *cq);

/* qp.c */

/* What posting must know of a queue, since it refuses at once. */
struct queue {
    uint32_t handle, depth, max_segments, max_inline_bytes, opcodes;
    unsigned epoch;
    _Atomic uint32_t taken_slots;
};

/* Records that are ready for a ring. */
struct batch {
    char *bytes;
    size_t length;
    uint32_t count;
    int error;
};

struct qp {
    union {
        struct ibv_qp ibv;
        struct ibv_qp_ex ex;
    };
    struct queue sends, receives;
    bool signals_all;
    pthread_mutex_t building;
    struct batch batch; /* it has bytes only on an extended QP */
    struct work *draft;
};

struct srq {
    struct ibv_srq ibv;
    struct queue receives;
};

struct ibv_qp *create_qp_ex(struct ibv_context *context, struct ibv_qp_init_attr_ex *attr);

/* post.c */
size_t max_record_bytes(const struct queue *queue);
size_t record_bytes(const struct work *work);
int set_segments(const struct queue *queue, struct work *work, const struct ibv_sge *list, size_t count);
int add_inline(const struct queue *queue, struct work *work, const void *data, size_t bytes);
int check_send(const struct qp *qp, struct work *work);
int submit_sends(struct qp *qp, const struct batch *batch);
int post_send(struct ibv_qp *qp, struct ibv_send_wr *wr, struct ibv_send_wr **bad);
int post_recv(struct ibv_qp *qp, struct ibv_recv_wr *wr, struct ibv_recv_wr **bad);
int post_srq_recv(struct ibv_srq *srq, struct ibv_recv_wr *wr, struct ibv_recv_wr **bad);
void forget_posting(void);

/* qp_ex.c */
bool extend_qp(struct qp *qp);

/* cm.c */
int open_cm(void);
