package io.ibemu.core.kapi.counters;

/** The kinds of thing in a host that report. */
public enum Part {
    CORE,
    PCIE,
    PACKET_ENGINE,
    TRANSPORT,
    COMPLETION_VECTOR,
    CQ,
    DISK,
    IPOIB_INTERFACE,
    /** A send and a receive queue of one interface, with their core. */
    IPOIB_CHANNEL,
    IP_STACK,
    /** The sockets of one interface on one core. */
    SOCKETS,
    SDMA_ENGINE,
    KERNEL_SEND_CONTEXT,
    USER_SEND_CONTEXT,
    RECEIVE_CONTEXT,
    IOMMU
}
