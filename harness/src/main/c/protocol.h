/* What the library and the JVM agree on. The Java side is in io.ibemu.harness.internal.cluster.live. */
#pragma once

#include <infiniband/verbs.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>

/* In the order of Verb.java. Each of the first four opens a socket. */
enum verb {
    ATTACH,
    ATTACH_COPIER,
    OPEN_EVENTS,
    GET_DEVICE,
    WAKE,
    GET_EVENT,
    DESTROY,
    OPEN_DEVICE,
    QUERY_DEVICE,
    QUERY_PORT,
    QUERY_GID,
    QUERY_PKEY,
    ALLOC_PD,
    REG_MR,
    CREATE_AH,
    CREATE_CQ,
    RESIZE_CQ,
    ARMED_LATE,
    CREATE_SRQ,
    MODIFY_SRQ,
    QUERY_SRQ,
    CREATE_QP,
    MODIFY_QP,
    QUERY_QP,
    OPEN_CM,
    CM_COMMAND,
};

enum { ARGUMENTS = 10, MAX_BODY_BYTES = 1024 };

/* Its body follows. */
struct request {
    uint32_t body_bytes;
    uint32_t verb;
    uint64_t arguments[ARGUMENTS];
};

/* The descriptors of the event sockets that have run empty follow, and then its body. */
struct reply {
    uint32_t body_bytes;
    int32_t error;
    uint32_t emptied_sockets;
};

/* A word with a cache line to itself. */
struct line {
    alignas(64) _Atomic uint64_t value;
};

/* A record of a work ring. Its segments follow, or its inline data padded to 8 bytes. */
struct work {
    uint32_t data_bytes;
    uint32_t queue;
    uint64_t id;
    uint32_t opcode;
    uint32_t flags;
    __be32 immediate;
    uint32_t remote_key;
    uint64_t remote_address;
    uint64_t compare_or_add;
    uint64_t swap;
    uint32_t ah;
    uint32_t remote_qp;
};

enum { RING_BYTES = 256 << 10, WINDOW_BYTES = 128 << 10, COPY_JOBS = 3 };

/* Positions only grow, and records wrap. */
struct work_ring {
    struct line tail, head;
    char bytes[RING_BYTES];
};

enum copy_state { COPY_IDLE, COPY_ASKED, COPY_TAKEN, COPY_DONE, COPY_FAILED };

struct copy_job {
    alignas(64) _Atomic uint32_t state;
    uint32_t to_program;
    uint64_t address;
    uint32_t bytes;
    uint32_t last_bytes; /* so many of those land after the others */
    alignas(64) char window[WINDOW_BYTES];
};

/* The file that a process shares with the JVM. */
struct shared {
    struct line nonce, jvm_sleeps, calls, copier_sleeps;
    struct work_ring sends, receives;
    struct copy_job jobs[COPY_JOBS];
};

struct completion {
    alignas(64) struct ibv_wc wc;
    uint64_t taken_slots; /* the address of its queue's counter */
    uint32_t slots;
};

enum armed { UNARMED, ARMED_SOLICITED, ARMED_NEXT };

/* The file of a CQ, which has a power of two of entries and holds one less. */
struct completion_ring {
    struct line tail, head, armed;
    struct line unannounced; /* the tail, if entries have come since the last event */
    struct completion entries[];
};
