package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.cluster.ledger.Ledger;
import java.util.Arrays;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the ports had counted at the times when workloads started. A port takes memory only when it has changed. */
final class PortHistory {
    private static final PortCounters UNUSED = new PortCounters();

    private final Wire wire;
    private final Ledger ledger;

    /** The times that are still wanted, and by how many. */
    private final TreeMap<Long, Integer> held = new TreeMap<>();

    private @Nullable Versions[] byPort = {};
    private long lastReadPs;

    PortHistory(Wire wire, Ledger ledger) {
        this.ledger = ledger;
        this.wire = wire;
    }

    /** Keeps the present counters until their time is released. All who ask in one instant get those of the first. */
    void hold() {
        long nowPs = ledger.nowPs();
        held.put(nowPs, held.getOrDefault(nowPs, 0) + 1);
        if (nowPs == lastReadPs) {
            return;
        }
        lastReadPs = nowPs;
        if (byPort.length == 0) {
            byPort = new Versions[wire.topology().ports().size()];
        }
        wire.forEachChanged(this::read);
    }

    void release(long timePs) {
        held.computeIfPresent(timePs, (unused, holders) -> holders == 1 ? null : holders - 1);
    }

    /** What a port had counted at a time that is held. Of what it received, only the errors are kept up to date. */
    PortCounters at(Port port, long timePs) {
        Versions versions = timePs == 0 ? null : byPort[port.index()];
        return versions == null ? UNUSED : versions.at(timePs);
    }

    private void read(Port port) {
        Versions versions = byPort[port.index()];
        if (versions == null) {
            versions = new Versions();
            byPort[port.index()] = versions;
        }
        versions.add(ledger.counters(port));
    }

    /** One port's counters, oldest first. Each holds from its time until the next one's. */
    private final class Versions {
        private long[] timesPs = new long[2];
        private PortCounters[] counters = new PortCounters[2];
        private int size;

        PortCounters at(long timePs) {
            int found = Arrays.binarySearch(timesPs, 0, size, timePs);
            int latest = found >= 0 ? found : -found - 2;
            return latest < 0 ? UNUSED : counters[latest];
        }

        void add(PortCounters now) {
            if (size == timesPs.length) {
                makeRoom();
            }
            timesPs[size] = lastReadPs;
            counters[size++] = now;
        }

        /** Forgets those that no held time falls in, and leaves as much room as the rest take. */
        private void makeRoom() {
            int kept = 0;
            for (int i = 0; i < size; i++) {
                Long wantedPs = held.ceilingKey(timesPs[i]);
                if (wantedPs != null && wantedPs < (i + 1 < size ? timesPs[i + 1] : lastReadPs)) {
                    timesPs[kept] = timesPs[i];
                    counters[kept++] = counters[i];
                }
            }
            size = kept;
            timesPs = Arrays.copyOf(timesPs, 2 * kept + 2);
            counters = Arrays.copyOf(counters, timesPs.length);
        }
    }
}
