package io.ibemu.verbs;

import io.ibemu.core.subnet.PathRecord;

/**
 * A send, an RDMA write, an RDMA read or an atomic, as {@code ibv_send_wr}. Unless it is {@link #inline}, the memory that it
 * names must stay as it is until it completes.
 */
public final class SendRequest extends WorkRequest {
    /** Any but the two that only completions have. UC has no reads or atomics, and UD only sends. */
    public Operation operation = Operation.SEND;

    /** Whether success gives a completion. An unsignalled request keeps its slot until a later one is signalled. */
    public boolean signalled = true;

    /** Wakes a receiver that is armed for solicited completions only. */
    public boolean solicited;

    /** Sends and writes up to the QP's inline limit: the post copies the data and checks no key, so its memory is free at once. */
    public boolean inline;

    /** RC: holds the request back until the reads and atomics before it have completed. */
    public boolean fence;

    /** Sends and writes: whether {@link #immediate} is sent. With an RDMA write, it consumes a receive. */
    public boolean hasImmediate;

    /** 32 bits for the receiver's completion. */
    public int immediate;

    /** RDMA and atomics: the address at the peer. An atomic's is a multiple of 8. */
    public long remoteAddress;

    /** RDMA and atomics: the key of the peer's region. */
    public int rkey;

    /** Atomics: the value to compare with, or to add. In memory, an atomic's 8 bytes are little-endian. */
    public long compareOrAdd;

    /** Compare and swap: the value to store. */
    public long swap;

    /** UD: the destination's LID, or a multicast LID. */
    public int dlid;

    /** UD: the service level. */
    public int sl;

    /** UD: whether the datagram has a GRH, as one to a multicast LID always does. */
    public boolean global;

    /** UD: the destination QP; 0xffffff for multicast. */
    public int remoteQp;

    /** UD: the destination's Q_Key. One with its top bit set stands for the QP's own. */
    public int qkey;

    /** An empty, signalled send. */
    public SendRequest() {}

    /** Makes this a send of one segment. */
    public SendRequest send(long id, MemoryRegion region, long offset, int bytes) {
        return set(Operation.SEND, id, region, offset, bytes);
    }

    /** Makes this an RDMA write of one segment; give the target with {@link #remote}. */
    public SendRequest write(long id, MemoryRegion region, long offset, int bytes) {
        return set(Operation.RDMA_WRITE, id, region, offset, bytes);
    }

    /** Makes this an RDMA read into one segment; give the source with {@link #remote}. */
    public SendRequest read(long id, MemoryRegion region, long offset, int bytes) {
        return set(Operation.RDMA_READ, id, region, offset, bytes);
    }

    /** Makes this a compare and swap, whose result lands in 8 local bytes; give the target with {@link #remote}. */
    public SendRequest compareAndSwap(long id, MemoryRegion region, long offset, long expected, long replacement) {
        compareOrAdd = expected;
        swap = replacement;
        return set(Operation.COMPARE_AND_SWAP, id, region, offset, Long.BYTES);
    }

    /** Makes this a fetch and add, whose result lands in 8 local bytes; give the target with {@link #remote}. */
    public SendRequest fetchAndAdd(long id, MemoryRegion region, long offset, long addend) {
        compareOrAdd = addend;
        return set(Operation.FETCH_AND_ADD, id, region, offset, Long.BYTES);
    }

    /** Adds a segment to the end of the list. */
    public SendRequest and(MemoryRegion region, long offset, int bytes) {
        segment(segmentCount()).set(region, offset, bytes);
        return this;
    }

    /** Names the peer's memory. */
    public SendRequest remote(long address, int key) {
        remoteAddress = address;
        rkey = key;
        return this;
    }

    /** Addresses a datagram. */
    public SendRequest to(PathRecord path, int qpNumber, int key) {
        dlid = path.dlid();
        sl = path.sl();
        remoteQp = qpNumber;
        qkey = key;
        return this;
    }

    private SendRequest set(Operation kind, long requestId, MemoryRegion region, long offset, int bytes) {
        operation = kind;
        setOnly(requestId, region, offset, bytes);
        return this;
    }
}
