package io.ibemu.harness.internal.setup;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.harness.internal.command.ToolCommand;
import io.ibemu.harness.internal.scenario.Section;
import io.ibemu.harness.internal.scenario.Setting;
import io.ibemu.harness.internal.workload.TrafficPattern;
import io.ibemu.harness.internal.workload.Workload;
import io.ibemu.harness.internal.workload.WorkloadContext;
import io.ibemu.harness.internal.workload.ip.IpWorkloads;
import io.ibemu.harness.internal.workload.mpi.MpiWorkloads;
import io.ibemu.harness.internal.workload.pattern.RdmaPattern;
import io.ibemu.harness.internal.workload.perftest.Perftest;
import io.ibemu.harness.internal.workload.storage.StorageWorkloads;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the program that a {@code [[workload]]} table asks for. */
final class Workloads {
    private enum Transport {
        RC,
        TCP
    }

    private Workloads() {}

    static Workload create(WorkloadContext context) {
        Section section = context.section();
        Optional<Setting> command = section.find("command");
        Optional<Setting> pattern = section.find("pattern");
        Optional<Setting> schedule = section.find("goal");
        long kinds = Stream.of(command, pattern, schedule)
                .filter(Optional::isPresent)
                .count();
        if (kinds == 0) {
            List.of("from", "to", "on", "size", "ranks_per_host").forEach(section::list);
            section.rejectUnknown();
        }
        if (kinds != 1) {
            throw new InputException(
                    section.origin(),
                    "workload " + context.name() + " needs exactly one of 'command', 'pattern' and 'goal'");
        }
        if (command.isPresent()) {
            return imitate(context, ToolCommand.parse(command.get(), context.notes()));
        }
        if (schedule.isPresent()) {
            return MpiWorkloads.replay(context, schedule.get());
        }
        TrafficPattern shape = pattern.orElseThrow().choice(TrafficPattern.class);
        return section.choice("transport", Transport.RC) == Transport.TCP
                ? IpWorkloads.pattern(context, shape)
                : new RdmaPattern(context, shape);
    }

    private static Workload imitate(WorkloadContext context, ToolCommand command) {
        String program = command.program();
        if (Perftest.PROGRAMS.contains(program)) {
            return new Perftest(context, command);
        }
        if (IpWorkloads.PROGRAMS.contains(program)) {
            return IpWorkloads.create(context, command);
        }
        if (MpiWorkloads.PROGRAMS.contains(program)) {
            return MpiWorkloads.create(context, command);
        }
        if (StorageWorkloads.PROGRAMS.contains(program)) {
            return StorageWorkloads.create(context, command);
        }
        List<String> known = Stream.of(
                        Perftest.PROGRAMS, IpWorkloads.PROGRAMS, MpiWorkloads.PROGRAMS, StorageWorkloads.PROGRAMS)
                .flatMap(List::stream)
                .toList();
        throw new InputException(
                command.origin(), "ibemu does not imitate '" + program + "'; " + Spelling.advice(program, known));
    }
}
