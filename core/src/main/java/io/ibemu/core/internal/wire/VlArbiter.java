package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.subnet.PortQos;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keeps the VLs of a port that uses several, and chooses which sends next, by the high- and low-priority tables. */
final class VlArbiter {
    private static final int NO_HIGH_LIMIT = 255;
    private static final int HIGH_LIMIT_UNIT_BLOCKS = 4096 / Packet.BLOCK_BYTES;

    private final @Nullable VirtualLane[] lanes = new VirtualLane[PortQos.VL15];
    private PortQos followed;
    private Table high;
    private Table low;
    private long highLimitBlocks;
    private long highBlocksSent;

    VlArbiter(PortQos qos, VirtualLane first) {
        load(qos);
        add(first);
    }

    void add(VirtualLane lane) {
        lanes[lane.vl] = lane;
    }

    @Nullable
    VirtualLane lane(int vl) {
        return lanes[vl];
    }

    List<VirtualLane> lanes() {
        return Arrays.stream(lanes).filter(Objects::nonNull).toList();
    }

    /** Takes up a port's tables. Turns start anew only if they have changed. */
    void follow(PortQos qos) {
        if (!qos.equals(followed)) {
            load(qos);
        }
    }

    private void load(PortQos qos) {
        followed = qos;
        high = new Table(qos.high());
        low = new Table(
                hasNoTables(qos)
                        ? IntStream.range(0, PortQos.VL15)
                                .mapToObj(vl -> new PortQos.Turn(vl, 1))
                                .toList()
                        : qos.low());
        highLimitBlocks = qos.highLimit() == NO_HIGH_LIMIT
                ? Long.MAX_VALUE
                : Math.max(1, qos.highLimit() * HIGH_LIMIT_UNIT_BLOCKS);
    }

    /** Whether a VL ever gets a turn. */
    static boolean serves(PortQos qos, int vl) {
        return hasNoTables(qos) || hasEntry(qos.high(), vl) || hasEntry(qos.low(), vl);
    }

    /** The VL to send from, which is charged for its head packet; null if none is ready. */
    @Nullable
    VirtualLane pick() {
        if (highBlocksSent >= highLimitBlocks) {
            highBlocksSent = 0;
            VirtualLane lane = low.pick(lanes);
            if (lane != null) {
                return lane;
            }
        }
        VirtualLane lane = high.pick(lanes);
        if (lane == null) {
            highBlocksSent = 0;
            return low.pick(lanes);
        }
        highBlocksSent += lane.headBlocks();
        return lane;
    }

    private static boolean hasNoTables(PortQos qos) {
        return qos.high().isEmpty() && qos.low().isEmpty();
    }

    private static boolean hasEntry(List<PortQos.Turn> table, int vl) {
        for (PortQos.Turn entry : table) {
            if (entry.vl() == vl && entry.weightBlocks() > 0) {
                return true;
            }
        }
        return false;
    }

    /** A weighted round robin. An entry keeps its turn while it has weight left and its VL is ready. */
    private static final class Table {
        private final PortQos.Turn[] entries;
        private int current = -1;
        private int weightLeft;

        Table(List<PortQos.Turn> entries) {
            this.entries = entries.stream()
                    .filter(entry -> entry.weightBlocks() > 0 && entry.vl() < PortQos.VL15)
                    .toArray(PortQos.Turn[]::new);
        }

        @Nullable
        VirtualLane pick(@Nullable VirtualLane[] lanes) {
            for (int step = weightLeft > 0 ? 0 : 1; step <= entries.length; step++) {
                int index = (current + step) % entries.length;
                VirtualLane lane = lanes[entries[index].vl()];
                if (lane != null && lane.isReady()) {
                    current = index;
                    weightLeft = (step == 0 ? weightLeft : entries[index].weightBlocks()) - lane.headBlocks();
                    return lane;
                }
            }
            return null;
        }
    }
}
