package io.ibemu.harness.internal.workloads;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.input.Plan;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.input.scenario.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** Has each {@code [[workload]]} table read by the plug-in that it asks for. */
public final class Workloads {
    /** The keys that a table may have beside a mistyped kind, so that the slip is the one that is named. */
    private static final List<String> USUAL_KEYS = List.of("from", "to", "on", "size", "ranks_per_host");

    private Workloads() {}

    /** Resolves a scenario, its workloads included. */
    public static Plan<WorkloadPlan> resolve(Scenario scenario) {
        List<WorkloadKind> kinds = load(WorkloadKind.class);
        return Plan.resolve(scenario, table -> read(table, kinds));
    }

    static <T> List<T> load(Class<T> plugIn) {
        List<T> found = new ArrayList<>();
        ServiceLoader.load(plugIn, Workloads.class.getClassLoader()).forEach(found::add);
        return List.copyOf(found);
    }

    private static WorkloadPlan read(WorkloadTable table, List<WorkloadKind> kinds) {
        Section section = table.section();
        List<WorkloadKind> asked =
                kinds.stream().filter(kind -> section.has(kind.key())).toList();
        if (asked.size() == 1) {
            return asked.get(0).read(section.require(asked.get(0).key()), table);
        }
        if (asked.isEmpty()) {
            USUAL_KEYS.forEach(section::list);
            section.rejectUnknown();
        }
        List<String> keys = kinds.stream().map(kind -> "'" + kind.key() + "'").toList();
        throw new InputException(
                section.origin(),
                "workload " + table.name() + " needs exactly one of "
                        + String.join(", ", keys.subList(0, keys.size() - 1)) + " and " + keys.get(keys.size() - 1));
    }
}
