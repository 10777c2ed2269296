package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.core.Origin;
import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Simulation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Rank 0 streams to a slow rank 1 and to a few others. It keeps a window of messages outstanding to each.
 *
 * @param lids of the destinations, in order of rank
 */
record FanOut(List<Integer> lids, int slowWindow, int otherWindow) {
    /** The largest that the measured hosts sent eagerly, so that a message needs no answer before its data goes. */
    static final int MESSAGE_BYTES = 63_000;

    private static final int ROUNDS = 10;

    /** Runs on the hosts of a scenario, in place of its fabric and workloads. There is a row for each destination. */
    RunResult run(Scenario hosts) {
        try {
            Path topology = Files.createTempFile("ibemu-fan-out", ".topo");
            Path schedule = Files.createTempFile("ibemu-fan-out", ".goal");
            try {
                Files.writeString(topology, topology());
                Files.writeString(schedule, goal());
                return Simulation.run(hosts.without("workload")
                        .without("fabric.generate")
                        .with("fabric.topology", topology.toString(), Origin.NONE)
                        .withWorkload(
                                "fan-out", Map.of("goal", schedule.toString(), "rows", "destination"), Origin.NONE));
            } finally {
                Files.delete(topology);
                Files.delete(schedule);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String topology() {
        Topology star = Topologies.generate("star:hosts=" + (lids.size() + 1), new LinkRate(4, LinkSpeed.OPA));
        Topology.Builder numbered = star.edit();
        for (int rank = 0; rank <= lids.size(); rank++) {
            numbered.recordedLid(star.hosts().get(rank).defaultPort(), rank == 0 ? 1 : lids.get(rank - 1));
        }
        return CoreModule.ibnetdiscoverText(numbered.build());
    }

    /** The slow stream gets two more rounds, so that it outlasts the others. */
    private String goal() {
        StringBuilder sender = new StringBuilder();
        StringBuilder receivers = new StringBuilder();
        for (int rank = 1; rank <= lids.size(); rank++) {
            int window = rank == 1 ? slowWindow : otherWindow;
            receivers.append("rank " + rank + " {\n");
            for (int i = 0; i < window * (rank == 1 ? ROUNDS + 2 : ROUNDS); i++) {
                String label = "to" + rank + "n";
                sender.append(label + i + ": send " + MESSAGE_BYTES + "b to " + rank + " tag 0\n");
                sender.append(i < window ? "" : label + i + " requires " + label + (i - window) + "\n");
                receivers.append("r" + i + ": recv " + MESSAGE_BYTES + "b from 0 tag 0\n");
            }
            receivers.append("}\n");
        }
        return "num_ranks " + (lids.size() + 1) + "\nrank 0 {\n" + sender + "}\n" + receivers;
    }
}
