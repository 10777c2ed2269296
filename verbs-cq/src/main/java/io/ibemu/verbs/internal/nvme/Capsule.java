package io.ibemu.verbs.internal.nvme;

import io.ibemu.verbs.kapi.nvme.NvmeTarget;

/**
 * A command. Its bytes are not carried, so what the target needs of it travels as the send's immediate data.
 *
 * <pre>
 * | write:1 | tag:10 | bytes:21 |
 * </pre>
 */
final class Capsule {
    static final int COMMAND_BYTES = 64;
    static final int RESPONSE_BYTES = 16;

    /** The largest transfer that Linux's RDMA target announces. The block layer splits a larger I/O. */
    static final int MAX_DATA_BYTES = 1 << 20;

    static final int TAGS = NvmeTarget.Options.MAX_QUEUE_SIZE;
    private static final int TAG_SHIFT = 21;

    private Capsule() {}

    static int of(boolean write, int tag, int bytes) {
        return (write ? Integer.MIN_VALUE : 0) | tag << TAG_SHIFT | bytes;
    }

    static boolean isWrite(int capsule) {
        return capsule < 0;
    }

    static int tag(int capsule) {
        return (capsule >>> TAG_SHIFT) & (TAGS - 1);
    }

    static int bytes(int capsule) {
        return capsule & ((1 << TAG_SHIFT) - 1);
    }
}
