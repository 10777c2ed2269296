package io.ibemu.hfi1.internal.config;

import io.ibemu.core.Revision;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** How the chip's send contexts and PIO memory are divided among the types of context, in one revision. */
public final class PioLayout {
    /** What a send context is for. */
    public enum Type {
        KERNEL,
        VL15,
        ACK,
        USER
    }

    /**
     * The contexts of one type, which are alike and lie end to end.
     *
     * @param firstPosition the place of the first among all contexts
     * @param returnThreshold the chip reports freed credits once so many are unreturned; 0 for never
     */
    public record Pool(Type type, int count, int credits, int returnThreshold, int firstPosition, int firstBlock) {
        /** The chip numbers its contexts from the top down. */
        public int hardwareNumber(int index) {
            return ChipSize.CONTEXTS - 1 - firstPosition - index;
        }
    }

    private static final int KERNEL_CONTEXTS_PER_VL = 2;
    private static final int ACK_CREDITS = 32;

    /** A small context holds three of its largest packets, each with this much for headers. */
    private static final int BUFFERED_PACKETS = 3;

    private static final int HEADER_ALLOWANCE_BYTES = 128;
    private static final int MAX_SIZING_THRESHOLD_BYTES = 4096;
    private static final int POOLED = 0;

    private final Revision revision;
    private final Parameters parameters;
    private final Map<Type, Pool> pools = new EnumMap<>(Type.class);
    private int contexts;
    private int nextBlock = 1;

    public PioLayout(Revision revision, Parameters parameters) {
        this.revision = revision;
        this.parameters = parameters;
        Map<Type, Integer> counts = new LinkedHashMap<>();
        int contextsLeft = ChipSize.CONTEXTS;
        int blocksLeft = ChipSize.PIO_BLOCKS - nextBlock;
        int pooled = 0;
        for (Type type : order()) {
            int count = Math.min(wanted(type), contextsLeft);
            counts.put(type, count);
            contextsLeft -= count;
            blocksLeft -= count * fixedCredits(type);
            pooled += fixedCredits(type) == POOLED ? count : 0;
        }
        int share = pooled == 0 ? 0 : Math.min(ChipSize.MAX_CONTEXT_BLOCKS, blocksLeft / pooled);
        counts.forEach((type, count) -> lay(type, count, fixedCredits(type) == POOLED ? share : fixedCredits(type)));
    }

    /** Before the patch the pool of VL15 is empty, and one more kernel context does its work. */
    public Pool pool(Type type) {
        return Objects.requireNonNull(pools.get(type));
    }

    /** The context that sends on VL15, as a pool of one, or of none if the chip ran out. */
    public Pool management() {
        if (revision != Revision.BEFORE) {
            return pool(Type.VL15);
        }
        Pool kernel = pool(Type.KERNEL);
        return new Pool(
                Type.VL15,
                1,
                kernel.credits(),
                kernel.returnThreshold(),
                kernel.firstPosition() + dataContexts(),
                kernel.firstBlock() + dataContexts() * kernel.credits());
    }

    /** The kernel contexts that serve data VLs. */
    public int dataContexts() {
        return KERNEL_CONTEXTS_PER_VL * parameters.dataVls;
    }

    /** The most user contexts that the chip has room for beside the kernel's, with one for VL15. */
    public int mostUserContexts() {
        return Math.max(0, ChipSize.CONTEXTS - dataContexts() - 1 - parameters.kernelContexts);
    }

    public int contexts() {
        return contexts;
    }

    public int unusedBlocks() {
        return ChipSize.PIO_BLOCKS - nextBlock;
    }

    /** The threshold of a kernel or VL15 context: it leaves room for one packet, and since the patch for half the buffer. */
    public int kernelThreshold(int credits, int mtuBytes) {
        int packetBlocks = (mtuBytes + parameters.headerBytes + ChipSize.BLOCK_BYTES - 1) / ChipSize.BLOCK_BYTES;
        int byMtu = Math.max(1, credits - packetBlocks);
        return revision == Revision.BEFORE ? byMtu : Math.min(byMtu, credits / 2);
    }

    /** Types are served in order while contexts last. The patch put VL15 last, and a month later it was moved up. */
    private List<Type> order() {
        return revision == Revision.CURRENT
                ? List.of(Type.KERNEL, Type.VL15, Type.ACK, Type.USER)
                : List.of(Type.KERNEL, Type.ACK, Type.USER, Type.VL15);
    }

    private int wanted(Type type) {
        return switch (type) {
            case KERNEL -> dataContexts() + (revision == Revision.BEFORE ? 1 : 0);
            case VL15 -> revision == Revision.BEFORE ? 0 : 1;
            case ACK -> parameters.kernelContexts;
            case USER -> parameters.userContexts + parameters.netdevContexts;
        };
    }

    private int fixedCredits(Type type) {
        return switch (type) {
            case KERNEL ->
                revision == Revision.BEFORE || !parameters.hasSdma()
                        ? POOLED
                        : buffering(Math.min(parameters.pioThresholdBytes, MAX_SIZING_THRESHOLD_BYTES));
            case VL15 -> buffering(ChipSize.VL15_MTU_BYTES);
            case ACK -> ACK_CREDITS;
            case USER -> POOLED;
        };
    }

    private static int buffering(int payloadBytes) {
        return BUFFERED_PACKETS * (payloadBytes + HEADER_ALLOWANCE_BYTES) / ChipSize.BLOCK_BYTES;
    }

    private void lay(Type type, int count, int credits) {
        int threshold = switch (type) {
            case KERNEL, VL15 -> kernelThreshold(credits, parameters.maxMtuBytes);
            case ACK -> credits / 2;
            case USER -> credits * parameters.userReturnPercent / 100;
        };
        pools.put(type, new Pool(type, count, credits, threshold, contexts, nextBlock));
        contexts += count;
        nextBlock += count * credits;
    }
}
