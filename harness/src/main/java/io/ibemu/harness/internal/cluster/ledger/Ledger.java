package io.ibemu.harness.internal.cluster.ledger;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.Port;
import io.ibemu.verbs.kapi.Testbed;
import java.util.ArrayList;
import java.util.List;

/**
 * A cluster's counters over the scenario's whole time: what its devices have counted, and what they would have counted in
 * the stretches that were skipped. Results, findings and timelines read these.
 */
public final class Ledger {
    private final Testbed testbed;
    private final Wire wire;
    private final ScenarioClock clock;
    private final Totals credited = new Totals();
    private final List<Tally> tallies = new ArrayList<>();

    public Ledger(Testbed testbed, ScenarioClock clock) {
        this.testbed = testbed;
        this.clock = clock;
        wire = testbed.wire();
    }

    public ScenarioClock clock() {
        return clock;
    }

    public long nowPs() {
        return clock.nowPs();
    }

    /** All that has been played so far. It visits every port, and every host in use. */
    public Totals played() {
        Totals totals = Totals.played(testbed);
        tallies.forEach(tally -> totals.put(tally, new double[] {(double) tally.played}));
        return totals;
    }

    /** A new sum of the harness's own, which skipped stretches add to as they do to counters. */
    public Tally tally() {
        Tally tally = new Tally();
        tallies.add(tally);
        return tally;
    }

    /** What has been played since an earlier {@link #played()}. */
    public Totals playedSince(Totals earlier) {
        Totals since = played();
        since.add(earlier, -1);
        return since;
    }

    /** Counts a stretch so many more times. A weight of -1 strikes it out. */
    public void credit(Totals stretch, double weight) {
        credited.add(stretch, weight);
    }

    /** Whether it holds just what was played. */
    public boolean isAllPlayed() {
        return credited.isEmpty() && clock.skippedPs() == 0;
    }

    public long dataPacketsDelivered() {
        return wire.dataPacketsDelivered() + credited.dataPackets();
    }

    public long acksDelivered() {
        return wire.acksDelivered() + credited.acks();
    }

    public long linkTraversals() {
        return wire.linkTraversals() + credited.linkTraversals();
    }

    public long drops(DropCause cause) {
        return wire.loop().trace().drops(cause) + credited.drops(cause);
    }

    public PortCounters counters(Port port) {
        return credited.addTo(wire.counters(port), port);
    }

    public Instrumented counters(Machine host) {
        return credited.isEmpty() ? host : out -> credited.addTo(host, out);
    }

    /** A sum over the scenario's whole time. */
    public final class Tally {
        private long played;

        private Tally() {}

        public void add(long amount) {
            played += amount;
        }

        public long get() {
            return played + credited.of(this, 0);
        }
    }
}
