package io.ibemu.harness.internal.cluster.serve;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.mad.Mad;
import io.ibemu.core.kapi.mad.ManagementAgents;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.Service;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Port;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The manager's PathRecords. Each is asked for when a host first needs it, and kept, since an engine may draw its SL at random. */
final class RemotePaths {
    private static final int NO_RECORDS = 0x0300;

    /** Those that OpenSM 3.3.23 does not know. It takes them for QDR, and a later release takes all for NDR. */
    private static final Set<LinkSpeed> NEW_SPEEDS = Set.of(LinkSpeed.NDR, LinkSpeed.XDR, LinkSpeed.UNLIMITED);

    private record Query(
            int slid, int dlid, int pkey, @Nullable Service service) {}

    private final RemoteSa sa;
    private final ManagementAgents agents;
    private final Notes notes;
    private final Map<Query, Optional<PathRecord>> known = new HashMap<>();
    private final NavigableMap<Integer, Port> portByBaseLid = new TreeMap<>();

    RemotePaths(RemoteSa sa, ManagementAgents agents, List<Port> reached, Notes notes) {
        this.sa = sa;
        this.agents = agents;
        this.notes = notes;
        for (Port port : reached) {
            portByBaseLid.put(
                    agents.lid(port), port.node().isSwitch() ? port.node().port(0) : port);
        }
    }

    Optional<PathRecord> path(int slid, int dlid, int pkey, @Nullable Service service) {
        return known.computeIfAbsent(new Query(slid, dlid, pkey, service), unused -> ask(slid, dlid, pkey, service));
    }

    private Optional<PathRecord> ask(int slid, int dlid, int pkey, @Nullable Service service) {
        Mad answer = sa.ask(SaRequest.path(slid, dlid, pkey, service));
        int status = SaRequest.status(answer);
        if (status != Mad.OK && status != NO_RECORDS) {
            throw new InputException(
                    Origin.NONE,
                    "the subnet manager answered the query for the path from LID %d to LID %d with status 0x%04x; see its log"
                            .formatted(slid, dlid, status));
        }
        return status == Mad.OK ? Optional.of(withTrueRate(slid, SaRequest.pathOf(answer))) : Optional.empty();
    }

    /** A connection takes its static rate from the record, so a speed that the manager has misread would hold it back. */
    private PathRecord withTrueRate(int slid, PathRecord path) {
        Port source = Objects.requireNonNull(portByBaseLid.floorEntry(slid)).getValue();
        List<LinkRate> links = new ArrayList<>(source.isCabled() ? List.of(source.rate()) : List.of());
        agents.follow(source, path.dlid(), exit -> links.add(exit.rate()));
        double trueGbps =
                links.stream().mapToDouble(LinkRate::nominalGbps).min().orElse(0);
        if (path.rateGbps() >= trueGbps || links.stream().noneMatch(link -> isMisread(link, path.rateGbps()))) {
            return path;
        }
        notes.add(
                "the subnet manager does not know the speed of some links, so paths over them have their links' rate in place of its own");
        return path.withRateGbps(trueGbps);
    }

    private static boolean isMisread(LinkRate link, double gbps) {
        return NEW_SPEEDS.contains(link.speed())
                && Stream.of(LinkSpeed.QDR, LinkSpeed.NDR)
                        .anyMatch(speed -> gbps == link.width() * speed.nominalGbps());
    }
}
