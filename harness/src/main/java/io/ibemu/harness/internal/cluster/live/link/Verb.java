package io.ibemu.harness.internal.cluster.live.link;

/** The calls of the library, in the order of {@code protocol.h}. Each of the first four opens a socket. */
public enum Verb {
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
    CM_COMMAND
}
