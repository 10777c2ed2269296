package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.mad.ManagementAgents;
import io.ibemu.core.subnet.AdaptiveRouting;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.verbs.kapi.Testbed;
import io.ibemu.verbs.kapi.device.Carriage;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.Optional;

/**
 * Whether a flow was spread, by what its receiver has had from its sender since it began. Only proportions count, so what
 * was played stands for what was skipped.
 */
final class Carriages {
    /** With less of a flow's bytes, one manner of crossing the fabric is passed over. */
    private static final double NOTABLE = 0.1;

    private static final int ALL_SLS = (1 << PortQos.SLS) - 1;

    /** Why data kept to one path. */
    enum Cause {
        /** The engine writes no groups, and that alone kept it from being spread. */
        STATIC_ENGINE,
        /** The engine writes no groups, and it would not have been spread if it did. */
        STATIC_ANYWAY,
        SPREADING_OFF,
        OLD_ADAPTER,
        MASKED_SL,
        IN_ORDER
    }

    private final Testbed testbed;
    private final ManagementAgents agents;

    Carriages(Testbed testbed) {
        this.testbed = testbed;
        agents = testbed.wire().agents();
    }

    /** Call it when the flow begins. */
    void open(Way way) {
        IbDevice receiver = testbed.device(way.flow.to());
        int slid = agents.lid(way.flow.from());
        way.earlierSpreadBytes = receiver.receivedBytes(slid, Carriage.SPREAD);
        way.earlierRdmaBytes = receiver.receivedBytes(slid, Carriage.RDMA);
        way.earlierInOrderBytes = receiver.receivedBytes(slid, Carriage.IN_ORDER);
    }

    /** Brings a way up to date for the diagnosis of a workload. What its own workload's has found is final. */
    Way read(Way way, Span judged) {
        if (way.readFor != judged && way.readFor != way.span) {
            way.readFor = judged;
            IbDevice receiver = testbed.device(way.flow.to());
            int slid = agents.lid(way.flow.from());
            long spread = receiver.receivedBytes(slid, Carriage.SPREAD) - way.earlierSpreadBytes;
            long rdma = receiver.receivedBytes(slid, Carriage.RDMA) - way.earlierRdmaBytes;
            long inOrder = receiver.receivedBytes(slid, Carriage.IN_ORDER) - way.earlierInOrderBytes;

            // The few bytes of a latency test count, whatever else its hosts exchange.
            double least = way.span.workload.measuresLatency() ? 0 : NOTABLE * (double) (spread + rdma + inOrder);
            way.isSpread = spread > least;
            way.keepsPath = !way.isSpread || rdma + inOrder > least;
            way.keepsRdma = rdma > inOrder;
        }
        return way;
    }

    /** For a way that has been read, and keeps a path. */
    Cause cause(Way way) {
        boolean reorders = testbed.device(way.flow.from()).takesOutOfOrder()
                && testbed.device(way.flow.to()).takesOutOfOrder();
        Optional<AdaptiveRouting> routing = testbed.wire().subnet().adaptiveRouting();
        if (routing.isEmpty()) {
            return reorders && way.keepsRdma ? Cause.STATIC_ENGINE : Cause.STATIC_ANYWAY;
        }
        if (!reorders) {
            return Cause.OLD_ADAPTER;
        }
        // The first packets of a write with immediate data look like those of any write.
        if (!way.keepsRdma || routing.get().slMask() == ALL_SLS) {
            return Cause.IN_ORDER;
        }
        return routing.get().slMask() == 0 ? Cause.SPREADING_OFF : Cause.MASKED_SL;
    }
}
