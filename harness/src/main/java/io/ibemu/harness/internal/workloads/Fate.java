package io.ibemu.harness.internal.workloads;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.names.HostSelector;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.input.ScheduledFault;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What dead hosts and adapters mean for one workload. A process dies with its host, and exits when its adapter fails. If
 * it was a client, or can still tell its launcher, the job ends there. Otherwise its peers go on until their own time-outs
 * tell them, and the job can no longer succeed.
 */
public final class Fate {
    /** Estimate: peers that only wait have no time-out, so a launcher ends them. This outlasts the retries of UCX and NCCL. */
    static final long LAUNCHER_PATIENCE_PS = 60 * Time.SECOND;

    /**
     * A death that the workload does not survive.
     *
     * @param isKnownAtOnce whether the job ends without waiting for a time-out
     */
    record Doom(ScheduledFault fault, Port port, boolean isKnownAtOnce) {}

    final Deaths deaths;
    private final List<Port> pairedPorts = new ArrayList<>();
    private final BitSet clientAdapters = new BitSet();
    private final BitSet serverAdapters = new BitSet();

    Fate(Deaths deaths) {
        this.deaths = deaths;
    }

    void pair(HostSelector.Endpoint client, HostSelector.Endpoint server) {
        pairedPorts.add(client.port());
        pairedPorts.add(server.port());
        client.host().adapters().forEach(adapter -> clientAdapters.set(adapter.index()));
        server.host().adapters().forEach(adapter -> serverAdapters.set(adapter.index()));
    }

    /** A port of each client and server. Their programs may choose others. */
    List<Port> pairedPorts() {
        return pairedPorts;
    }

    /** The worst for a workload that is known to use some ports; null if it survives. */
    @Nullable
    Doom judge(Collection<Port> used, boolean outlivesServers) {
        List<Port> ports = new ArrayList<>(used);
        pairedPorts.stream().filter(this::isOnDeadHost).forEach(ports::add);
        boolean noneIsLeft = Stream.concat(used.stream(), pairedPorts.stream()).allMatch(this::isOnDeadHost);
        Doom worst = null;
        for (Port port : ports) {
            ScheduledFault death = deaths.of(port);
            boolean isClient = clientAdapters.get(port.node().index());
            boolean isServer = !isClient && serverAdapters.get(port.node().index());
            if (death != null && !(isServer && outlivesServers)) {
                worst = new Doom(death, port, noneIsLeft || isClient || (!isServer && !Deaths.isOfHost(death)));
                if (worst.isKnownAtOnce()) {
                    break;
                }
            }
        }
        return worst;
    }

    private boolean isOnDeadHost(Port port) {
        ScheduledFault death = deaths.of(port);
        return death != null && Deaths.isOfHost(death);
    }
}
