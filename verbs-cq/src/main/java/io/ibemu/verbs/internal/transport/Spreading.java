package io.ibemu.verbs.internal.transport;

/** Says where a port may let switches reorder the data of RDMA writes and reads. */
@FunctionalInterface
public interface Spreading {

    Spreading NOWHERE = (dlid, sl) -> false;

    boolean isAllowed(int dlid, int sl);
}
