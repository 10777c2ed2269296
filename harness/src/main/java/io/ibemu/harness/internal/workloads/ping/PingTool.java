package io.ibemu.harness.internal.workloads.ping;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.input.HostList;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.command.ToolArguments;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.input.command.ToolOptions;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.Tool;
import io.ibemu.harness.internal.workloads.WorkloadPlan;
import io.ibemu.ipoib.kapi.net.DatagramSocket;
import java.util.List;

/** ping's command line. */
public final class PingTool implements Tool {
    private static final int DEFAULT_COUNT = 10;
    private static final int MAX_COUNT = 1_000_000;
    private static final int MAX_SECONDS = 3600;

    /** A flood sends on every reply, and at least this often. */
    private static final double FLOOD_SECONDS = 0.01;

    private static final ToolOptions OPTIONS = ToolOptions.of("-c=", "-i=", "-s=", "-W=", "-f", "-q", "-n", "-4")
            .ignoring("-I=", "-M=", "-w=", "-t=", "-p=", "-Q=", "-l=", "-D", "-O", "-v", "-a", "-A", "-U");

    @Override
    public List<String> commands() {
        return List.of("ping");
    }

    @Override
    public WorkloadPlan read(ToolCommand command, WorkloadTable table) {
        ToolArguments arguments = OPTIONS.parse(command, table.notes());
        boolean flood = arguments.has("-f") && !arguments.has("-i");
        Ping.Options options = new Ping.Options(
                (int) arguments.integer("-c", DEFAULT_COUNT, 1, MAX_COUNT),
                (int) arguments.integer("-s", 56, 0, DatagramSocket.MAX_DATA_BYTES),
                flood,
                picos(arguments, "-i", flood ? FLOOD_SECONDS : 1),
                picos(arguments, "-W", 1));
        if (!arguments.has("-c")) {
            table.notes().add(command.origin(), "ping has no -c, so it is shortened to " + DEFAULT_COUNT + " echoes");
        }
        for (Setting host : arguments.operands()) {
            table.notes().add(command.origin(), "ping's argument " + host.text() + " is ignored; 'to' names the host");
        }
        HostList.Pairs hosts = table.pairs();
        return context -> new Ping(context, options, hosts);
    }

    private static long picos(ToolArguments arguments, String option, double fallbackSeconds) {
        return Math.round(Time.SECOND
                * arguments
                        .find(option)
                        .map(seconds -> seconds.decimal(0, MAX_SECONDS))
                        .orElse(fallbackSeconds));
    }
}
