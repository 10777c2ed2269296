package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.topology.Port;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The VLs of a port, which come into being as its SLs lead to them. A port that uses one VL at a time needs no table and no
 * arbiter. {@link Transmitter} extends this, so that a hop finds both in one place in memory.
 */
abstract sealed class PortLanes permits Transmitter {
    /** Added to an SL, it asks for the VL of that SL's detours. */
    static final int ON_DETOUR = PortQos.SLS;

    private static final byte NO_SL = -1;

    final Fabric fabric;
    final Port port;
    private VirtualLane recentLane;
    private byte recentSl = NO_SL;
    private @Nullable VlArbiter arbiter;

    @SuppressWarnings("this-escape")
    PortLanes(Fabric fabric, Port port) {
        this.fabric = fabric;
        this.port = port;
        recentLane = newLane();
    }

    final PortQos qos() {
        return fabric.registers.qos(port);
    }

    /** Takes up the port's SL-to-VL and arbitration tables, and returns its VLs. */
    final List<VirtualLane> rereadTables() {
        recentSl = NO_SL;
        if (arbiter != null) {
            arbiter.follow(qos());
        }
        List<VirtualLane> lanes = arbiter == null ? List.of(recentLane) : arbiter.lanes();
        for (VirtualLane lane : lanes) {
            assign(lane, lane.vl);
        }
        return lanes;
    }

    /** The VL of an SL, perhaps {@link #ON_DETOUR}, that comes from an input; null if its packets are to be dropped. */
    final @Nullable VirtualLane laneOf(int sl, int input) {
        return sl == recentSl ? recentLane : lookUpLane(sl, input);
    }

    final VirtualLane recentLane() {
        return recentLane;
    }

    /** False if no VL is ready. Of several VLs, only the arbiter knows. */
    final boolean mayBeReady() {
        return arbiter != null || recentLane.isReady();
    }

    /** The VL whose turn it is, if {@link #mayBeReady}; null if none is ready after all. */
    final @Nullable VirtualLane pick() {
        return arbiter == null ? recentLane : arbiter.pick();
    }

    private @Nullable VirtualLane lookUpLane(int sl, int input) {
        PortQos qos = qos();
        int vl = qos.vlBySlFrom(input).get(sl % ON_DETOUR);
        if (vl == PortQos.VL15) {
            return null;
        }
        if (sl >= ON_DETOUR) {
            vl += Objects.requireNonNull(
                            fabric.tables.adaptiveRouting(port.node().index()))
                    .detourVlOffset();
        }
        if (recentLane.vl != vl) {
            recentLane = arbiter == null && recentLane.isUnused() ? assign(recentLane, vl) : otherLane(vl);
        }
        recentSl = qos.vlBySlByInput().isEmpty() ? (byte) sl : NO_SL;
        return recentLane;
    }

    private VirtualLane otherLane(int vl) {
        if (arbiter == null) {
            arbiter = new VlArbiter(qos(), recentLane);
        }
        VirtualLane lane = arbiter.lane(vl);
        if (lane == null) {
            lane = assign(newLane(), vl);
            arbiter.add(lane);
        }
        return lane;
    }

    private VirtualLane newLane() {
        return fabric.credits.newLane((Transmitter) this);
    }

    /** A VL that is in neither arbitration table never sends, which is the same as having no credits. */
    private VirtualLane assign(VirtualLane lane, int vl) {
        lane.vl = (byte) vl;
        lane.setBuffer(VlArbiter.serves(qos(), vl) ? fabric.settings.vlBufferBytes() / Packet.BLOCK_BYTES : 0);
        return lane;
    }

    @Override
    public String toString() {
        return port.toString();
    }
}
