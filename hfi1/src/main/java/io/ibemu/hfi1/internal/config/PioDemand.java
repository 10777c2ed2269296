package io.ibemu.hfi1.internal.config;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.packet.Headers;
import io.ibemu.hfi1.PioAllocation;
import io.ibemu.hfi1.PioAllocation.ContextType;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The send contexts that the driver sets up in one revision, and all else that an allocation may know. */
public final class PioDemand implements PioAllocation.Driver {
    private static final int KERNEL_CONTEXTS_PER_VL = 2;

    /** PSM's packets take at most half a context, and need a block for their headers and one for data. */
    private static final int LEAST_USER_CREDITS = 4;

    /** InfiniBand's largest MTU. */
    private static final int LARGEST_VERBS_BYTES = 4096;

    private final Parameters parameters;
    private final Map<ContextType, Integer> counts = new EnumMap<>(ContextType.class);
    private final Map<ContextType, Integer> firstPositions = new EnumMap<>(ContextType.class);
    private int total;

    /** Types are served in order while contexts last. The patch put VL15 last, and a month later it was moved back up. */
    public PioDemand(Revision revision, Parameters parameters) {
        this.parameters = parameters;
        List<ContextType> order = revision == Revision.PATCH
                ? List.of(ContextType.KERNEL, ContextType.ACK, ContextType.USER, ContextType.NETDEV, ContextType.VL15)
                : List.of(ContextType.values());
        for (ContextType type : order) {
            int count = Math.min(wanted(type), ChipSize.CONTEXTS - total);
            counts.put(type, count);
            firstPositions.put(type, total);
            total += count;
        }
    }

    @Override
    public int blocks() {
        return ChipSize.PIO_BLOCKS - 1;
    }

    @Override
    public int contexts(ContextType type) {
        return Objects.requireNonNull(counts.get(type));
    }

    /** Those of all types. */
    public int contexts() {
        return total;
    }

    @Override
    public int leastCredits(ContextType type) {
        return switch (type) {
            case KERNEL ->
                blocksOf(hasSdma() ? Math.min(pioThresholdBytes(), LARGEST_VERBS_BYTES) : LARGEST_VERBS_BYTES);
            case VL15 -> blocksOf(ChipSize.VL15_MTU_BYTES);
            case ACK -> blocksOf(0);
            case USER, NETDEV -> LEAST_USER_CREDITS;
        };
    }

    @Override
    public int cores() {
        return parameters.cores;
    }

    @Override
    public boolean hasSdma() {
        return parameters.hasSdma();
    }

    @Override
    public int pioThresholdBytes() {
        return parameters.pioThresholdBytes;
    }

    @Override
    public int headerBytes() {
        return parameters.headerBytes;
    }

    @Override
    public int userReturnPercent() {
        return parameters.userReturnPercent;
    }

    /** The place of a context among all. */
    public int position(ContextType type, int index) {
        return Objects.requireNonNull(firstPositions.get(type)) + Objects.checkIndex(index, contexts(type));
    }

    /** The chip numbers its contexts from the top down. */
    public int hardwareNumber(ContextType type, int index) {
        return ChipSize.CONTEXTS - 1 - position(type, index);
    }

    /** The most user contexts that the chip has room for beside the kernel's, with one for VL15. */
    public int mostUserContexts() {
        return Math.max(
                0, ChipSize.CONTEXTS - wanted(ContextType.KERNEL) - wanted(ContextType.VL15) - wanted(ContextType.ACK));
    }

    private int wanted(ContextType type) {
        return switch (type) {
            case KERNEL -> KERNEL_CONTEXTS_PER_VL * parameters.dataVls;
            case VL15 -> 1;
            case ACK -> parameters.kernelContexts;
            case USER -> parameters.userContexts;
            case NETDEV -> parameters.netdevContexts;
        };
    }

    private static int blocksOf(int payloadBytes) {
        return ChipSize.blocksOf(Headers.MAX_BYTES + payloadBytes);
    }
}
