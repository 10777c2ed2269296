package io.ibemu.harness.internal.workloads.pattern;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.workloads.PollingThread;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.latency.LatencyRecorder;
import io.ibemu.harness.internal.workloads.skipping.Skip;
import io.ibemu.harness.internal.workloads.skipping.Strand;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.MemoryRegion;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.SendRequest;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.IbPd;
import io.ibemu.verbs.kapi.device.IbQp;
import io.ibemu.verbs.kapi.device.PathChoice;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A traffic pattern in which each flow is one RC write. Its latency runs from the post to the completion. */
final class RdmaPattern extends Workload {
    private static final long MAX_IN_FLIGHT = 1 << 20;

    private final PatternPlan.Cast cast;
    private final TrafficPattern pattern;
    private final TrafficPattern.Destinations destinations;
    private final int sizeBytes;
    private final long rounds;
    private final int window;
    private final PathChoice choice;
    private final LatencyRecorder latency = new LatencyRecorder();
    private final List<Member> members = new ArrayList<>();
    private long startPs;
    private long totalFlows;
    private long startPackets;
    private double packetsPerFlow = 1;

    RdmaPattern(
            WorkloadContext context,
            PatternPlan plan,
            long rounds,
            int window,
            Origin windowOrigin,
            PathChoice choice) {
        super(context);
        this.rounds = rounds;
        this.window = window;
        this.choice = choice;
        pattern = plan.pattern();
        sizeBytes = plan.sizeBytes();
        cast = plan.cast(context);
        destinations = pattern.destinations(cast.members(), context.testbed().seed());
        long inFlight = 0;
        for (int sender = 0; sender < cast.ports().size(); sender++) {
            inFlight += Math.min(window, rounds * pattern.flowsPerRound(sender, cast.members()));
        }
        if (inFlight > MAX_IN_FLIGHT) {
            throw new InputException(
                    windowOrigin,
                    cast.ports().size() + " adapters keep " + inFlight + " flows in flight, and the limit is "
                            + MAX_IN_FLIGHT + "; lower window");
        }
    }

    @Override
    public void start() {
        startPs = nowPs();
        startPackets = context.testbed().wire().dataPacketsDelivered();
        for (Port port : cast.ports()) {
            long flows = rounds * pattern.flowsPerRound(members.size(), cast.members());
            members.add(new Member(context.testbed().device(port), members.size(), flows));
            totalFlows += flows;
        }
        members.forEach(Member::start);
        strands().allowSkips(true);
    }

    /** Flows of equal length all end late, so packets tell more than completions. */
    @Override
    public double progress() {
        return totalFlows == 0
                ? 0
                : (context.testbed().wire().dataPacketsDelivered() - startPackets) / (totalFlows * packetsPerFlow);
    }

    @Override
    public String waitingFor() {
        return (totalFlows - latency.count()) + " of " + totalFlows + " flows have not completed";
    }

    @Override
    protected void kill() {
        for (Member member : members) {
            for (Slot slot : member.slots) {
                if (slot.connection != null) {
                    slot.connection.near().abandon();
                }
            }
        }
    }

    private void flowEnded(long postedPs) {
        latency.record(playedPs() - postedPs);
        delivered(sizeBytes);
        if (latency.count() == totalFlows) {
            addRow(new Row(
                    sizeBytes,
                    totalFlows,
                    gbps((double) totalFlows * sizeBytes, nowPs() - startPs),
                    latency.summary()));
            finish();
        }
    }

    /** One adapter's thread. Each place in its window has one connection, which is replaced when the destination changes. */
    private final class Member extends PollingThread {
        private final int rank;
        private final Sender sender = new Sender();
        private final IbPd pd;
        private final MemoryRegion memory;
        private final SendRequest request = new SendRequest();
        private final Slot[] slots;
        private final ArrayDeque<Slot> freeSlots;

        /** Those that it is to play, which are fewer after a skip. */
        private long flows;

        private long started;

        Member(IbDevice device, int rank, long flows) {
            super(RdmaPattern.this, device, window, 1);
            this.rank = rank;
            this.flows = flows;
            pd = device.allocateProtectionDomain();
            memory = pd.registerLengthOnly(sizeBytes);
            slots = new Slot[(int) Math.min(window, flows)];
            freeSlots = new ArrayDeque<>(slots.length);
            for (int id = 0; id < slots.length; id++) {
                slots[id] = new Slot(id);
                freeSlots.add(slots[id]);
            }
        }

        void start() {
            if (flows > 0) {
                sender.begin();
            }
            wake();
        }

        @Override
        protected long price() {
            return started < flows && !freeSlots.isEmpty() ? device.costs().postSendPs() : NO_WORK;
        }

        @Override
        protected void work() {
            Member peer = members.get(destinations.of(rank, started++));
            Slot slot = freeSlots.removeFirst();
            Connection connection = slot.connection;
            if (connection == null || connection.peer() != peer) {
                if (connection != null) {
                    connection.near().close();
                    connection.far().close();
                    slot.connection = null; // There may be no path for the next one.
                }
                connection = connectTo(peer);
                slot.connection = connection;
            }
            slot.postedPs = playedPs();
            connection
                    .near()
                    .postSend(request.write(slot.id, memory, 0, sizeBytes)
                            .remote(peer.memory.address(), peer.memory.rkey()));
        }

        @Override
        protected void completed(Completion completion) {
            Slot slot = slots[(int) completion.id];
            freeSlots.addLast(slot);
            long postedPs = slot.postedPs;
            slot.postedPs = Slot.FREE;
            sender.advance(1);
            if (started == flows && freeSlots.size() == slots.length) {
                sender.end();
            }
            flowEnded(postedPs);
        }

        private Connection connectTo(Member peer) {
            Connection connection = new Connection(peer, newQp(), peer.newQp());
            packetsPerFlow = Math.ceil(
                    (double) sizeBytes / choice.connect(device, connection.near(), peer.device, connection.far()));
            addFlow(device.port(), peer.device.port());
            return connection;
        }

        private IbQp newQp() {
            return pd.createQueuePair(QueuePair.Type.RC, cq, 1, cq, 0);
        }

        private final class Sender extends Strand {
            Sender() {
                super(strands());
            }

            @Override
            protected long turn() {
                return Math.max(window, pattern.flowsPerRound(rank, cast.members()));
            }

            @Override
            protected long left() {
                return Math.max(0, flows - started - 1);
            }

            @Override
            protected void credit(Skip skip) {
                flows -= skip.operations();
                latency.credit(skip.operations());
            }

            @Override
            protected List<LatencyRecorder> recorders() {
                return List.of(latency);
            }

            @Override
            protected long waitingSincePs() {
                return Arrays.stream(slots)
                        .mapToLong(slot -> slot.postedPs)
                        .min()
                        .orElseThrow();
            }

            @Override
            protected long timeoutPs() {
                return ackTimeoutPs(choice.retries());
            }
        }
    }

    private record Connection(Member peer, IbQp near, IbQp far) {}

    private static final class Slot {
        static final long FREE = Long.MAX_VALUE;

        final int id;

        @Nullable
        Connection connection;

        long postedPs = FREE;

        Slot(int id) {
            this.id = id;
        }
    }
}
