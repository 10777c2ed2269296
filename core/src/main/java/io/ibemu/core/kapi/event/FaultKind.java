package io.ibemu.core.kapi.event;

/** The faults that can be injected. Journals store the ordinal, so new ones go last. */
public enum FaultKind {
    LINK_DOWN,
    LINK_UP,
    LINK_DEGRADED,
    LINK_CORRUPT,
    SWEEP,
    CPU_STALL,
    ENGINE_HALT,
    CQ_OVERRUN,
    INTERFACE_STOP,
    LINK_BIT_ERRORS,
    LINK_TRAINING,
    TABLE_WRITE,
    ADAPTER_DEATH,
    HOST_DEATH,
    SLOT_DEGRADED
}
