package io.ibemu.harness.internal.workload.mpi;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.harness.internal.command.ToolCommand;
import io.ibemu.harness.internal.scenario.Section;
import io.ibemu.harness.internal.scenario.Setting;
import io.ibemu.harness.internal.workload.Workload;
import io.ibemu.harness.internal.workload.WorkloadContext;
import io.ibemu.harness.internal.workload.mpi.goal.GoalReader;
import io.ibemu.harness.internal.workload.mpi.goal.Replay;
import io.ibemu.harness.internal.workload.mpi.goal.Schedule;
import io.ibemu.harness.internal.workload.mpi.osu.Osu;
import io.ibemu.harness.internal.workload.mpi.psm.PsmChannel;
import io.ibemu.harness.internal.workload.mpi.rank.Launch;
import io.ibemu.harness.internal.workload.mpi.rc.RcTransport;
import io.ibemu.hfi1.kapi.Hfi1Module;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.PathChoice;
import java.util.List;
import java.util.stream.Stream;

/** Starts MPI jobs: places the ranks, and picks the transport that their adapters call for. */
public final class MpiWorkloads {
    public static final List<String> PROGRAMS =
            Stream.concat(Osu.PROGRAMS.stream(), Launcher.PROGRAMS.stream()).toList();

    private MpiWorkloads() {}

    public static Workload create(WorkloadContext context, ToolCommand command) {
        Launcher launcher = Launcher.parse(command, context.notes());
        int ranks = launcher.ranks() > 0
                ? launcher.ranks()
                : Osu.fixedRanks(launcher.program().program());
        return new Osu(
                context,
                launcher.program(),
                launch(context, Placement.place(context, ranks, launcher.ranksPerHost(), launcher.hosts())));
    }

    /** The name of the program that a command runs, be it by itself or through a launcher. */
    public static String launched(ToolCommand command) {
        return Launcher.parse(command, new Notes()).program().program();
    }

    public static Workload replay(WorkloadContext context, Setting goalFile) {
        TextFile file = TextFile.read(goalFile.path(), TextFile.LARGE_LIMIT_BYTES);
        Schedule schedule = GoalReader.read(file, Placement.MAX_RANKS, context.notes());
        return new Replay(context, schedule, launch(context, schedule.ranks()));
    }

    /** Places a program of so many ranks, or with 0, of as many as {@code on} and {@code ranks_per_host} make. */
    public static Launch launch(WorkloadContext context, int ranks) {
        return launch(context, Placement.place(context, ranks, 0, 0));
    }

    private static Launch launch(WorkloadContext context, List<IbDevice> devices) {
        Section section = context.section();
        boolean psm = Hfi1Module.drives(devices.get(0));
        for (IbDevice device : devices) {
            if (Hfi1Module.drives(device) != psm) {
                throw new InputException(
                        section.origin("on"),
                        "only one of " + devices.get(0).name() + " and " + device.name()
                                + " has an Omni-Path adapter; run the job on hosts of one kind");
            }
        }
        PathChoice choice = new PathChoice(
                (int) section.integer("sl", PathChoice.FROM_PATH, 0, PortQos.SLS - 1),
                section.find("mtu").map(Setting::mtuBytes).orElse(PathChoice.FROM_PATH),
                0,
                QueuePair.Retries.DEFAULT);
        return new Launch(
                devices,
                choice,
                psm
                        ? job -> PsmChannel.transport(Hfi1Module.startPsm(
                                devices,
                                choice,
                                section.bool("shared_contexts", true),
                                section.origin("ranks_per_host")))
                        : RcTransport::new);
    }
}
