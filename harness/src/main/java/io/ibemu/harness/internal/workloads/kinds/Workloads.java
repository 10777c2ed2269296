package io.ibemu.harness.internal.workloads.kinds;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.input.Plan;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.input.scenario.Section;
import io.ibemu.harness.internal.workloads.Commands;
import io.ibemu.harness.internal.workloads.WorkloadKind;
import io.ibemu.harness.internal.workloads.WorkloadPlan;
import io.ibemu.harness.internal.workloads.goal.GoalSchedules;
import io.ibemu.harness.internal.workloads.pattern.Patterns;
import io.ibemu.harness.internal.workloads.streams.Streams;
import java.util.List;

/** Has each {@code [[workload]]} table read by the {@link WorkloadKind} that it asks for. */
public final class Workloads {
    private static final List<WorkloadKind> KINDS =
            List.of(new Commands(), new Patterns(), new GoalSchedules(), new Streams());

    /** The keys that a table may have beside a mistyped kind, so that the slip is the one that is named. */
    private static final List<String> USUAL_KEYS =
            List.of("from", "to", "on", "size", "ranks_per_host", "duration", "warmup", Scenario.OPTION_TABLE);

    /** Picoseconds in a long hold 106 days, and a deadline may lie 90 days after its job's start. */
    private static final long MOST_EXTENSION_PS = 14 * 86_400 * Time.SECOND;

    private Workloads() {}

    /** Resolves a scenario, its workloads included. */
    public static Plan<WorkloadPlan> resolve(Scenario scenario) {
        Plan<WorkloadPlan> plan = Plan.resolve(scenario, Workloads::read);
        long longestPs = plan.jobs().stream()
                .mapToLong(job -> job.workload().longestPs())
                .max()
                .orElse(0);
        return scenario.open().has("time_limit") ? plan : plan.extendedBy(Math.min(longestPs, MOST_EXTENSION_PS));
    }

    private static WorkloadPlan read(WorkloadTable table) {
        Section section = table.section();
        List<WorkloadKind> asked =
                KINDS.stream().filter(kind -> section.has(kind.key())).toList();
        if (asked.size() == 1) {
            refuseOptionsWithoutCommand(asked.get(0), table);
            return asked.get(0).read(table);
        }
        if (asked.isEmpty()) {
            USUAL_KEYS.forEach(section::has);
            section.rejectUnknown();
        }
        List<String> keys = KINDS.stream().map(kind -> "'" + kind.key() + "'").toList();
        throw new InputException(
                section.origin(),
                "workload " + table.name() + " needs exactly one of "
                        + String.join(", ", keys.subList(0, keys.size() - 1)) + " and " + keys.get(keys.size() - 1));
    }

    private static void refuseOptionsWithoutCommand(WorkloadKind kind, WorkloadTable table) {
        Section section = table.section();
        if (!(kind instanceof Commands) && section.unasked().contains(Scenario.OPTION_TABLE)) {
            String key = section.table(Scenario.OPTION_TABLE).unasked().stream()
                    .findFirst()
                    .orElse("KEY");
            throw new InputException(
                    section.origin(Scenario.OPTION_TABLE),
                    "workload " + table.name() + " has a " + kind.key()
                            + " and no command, so it has no options; its own"
                            + " keys are set without 'option', as in workload." + table.name() + "." + key);
        }
    }
}
