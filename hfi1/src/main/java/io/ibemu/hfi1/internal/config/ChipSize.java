package io.ibemu.hfi1.internal.config;

/** The fixed sizes of the chip, which the driver reads from its registers. */
public final class ChipSize {
    /** Of each kind, send and receive. */
    public static final int CONTEXTS = 160;

    /** One block of a send buffer is one credit. */
    public static final int BLOCK_BYTES = 64;

    /** 1 MiB, of which block 0 is never used. */
    public static final int PIO_BLOCKS = 16_384;

    /** The word that precedes each packet in a send buffer. */
    public static final int CONTROL_BYTES = 8;

    public static final int ENGINES = 16;

    /** The engines in use share this evenly. */
    public static final int SDMA_BYTES = 401_408;

    /** The entries of the receive array, each of which points the chip at one buffer in host memory. */
    public static final int RECEIVE_ENTRIES = 65_536;
    /** For each receive context: the sequences of expected packets that the chip can follow at once. */
    public static final int TID_FLOWS = 32;

    public static final int DATA_VLS = 8;
    public static final int VL15_MTU_BYTES = 2048;

    private ChipSize() {}

    /** The blocks that so many bytes of headers and payload take in a send buffer. */
    public static int blocksOf(int bytes) {
        return (CONTROL_BYTES + bytes + BLOCK_BYTES - 1) / BLOCK_BYTES;
    }
}
