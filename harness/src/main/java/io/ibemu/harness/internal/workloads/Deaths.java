package io.ibemu.harness.internal.workloads;

import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.cluster.FaultListener;
import io.ibemu.harness.internal.input.FaultPlace;
import io.ibemu.harness.internal.input.ScheduledFault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The hosts and adapters that faults have killed so far. */
public final class Deaths implements FaultListener {
    /** By the index of each dead adapter. A host's death replaces that of its card. */
    private final Map<Integer, ScheduledFault> byAdapter = new HashMap<>();

    private final List<Runnable> mourners = new ArrayList<>();
    private boolean isNews;

    @Override
    public void began(ScheduledFault fault) {
        if (fault.place().dies()) {
            isNews = true;
            for (Port port : fault.place().ports()) {
                byAdapter.merge(port.node().index(), fault, (first, later) -> isOfHost(first) ? first : later);
            }
        }
    }

    @Override
    public void changed() {
        if (isNews) {
            isNews = false;
            List.copyOf(mourners).forEach(Runnable::run);
        }
    }

    static boolean isOfHost(ScheduledFault death) {
        return death.place().kind() == FaultPlace.Kind.HOST;
    }

    /** Has an action follow each later death. */
    void onDeath(Runnable action) {
        mourners.add(action);
    }

    boolean isEmpty() {
        return byAdapter.isEmpty();
    }

    /** The fault that has killed a port's adapter or host, if one has. */
    @Nullable
    ScheduledFault of(Port port) {
        return byAdapter.get(port.node().index());
    }
}
