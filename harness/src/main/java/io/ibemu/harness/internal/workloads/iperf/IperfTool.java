package io.ibemu.harness.internal.workloads.iperf;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.command.ToolArguments;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.Tool;
import io.ibemu.harness.internal.workloads.WorkloadPlan;
import io.ibemu.harness.internal.workloads.ip.IpHosts;
import java.util.List;
import java.util.Optional;

/** The client of iperf3. Its server starts by itself. */
public final class IperfTool implements Tool {
    @Override
    public List<String> commands() {
        return List.of("iperf3");
    }

    @Override
    public WorkloadPlan read(ToolCommand command, WorkloadTable table) {
        ToolArguments arguments = IperfSyntax.OPTIONS.parse(command, table.overrides(), table.notes());
        for (Setting word : arguments.operands()) {
            if (!arguments.has("-c")) {
                throw new InputException(
                        word.origin(),
                        "iperf3 has no use for '" + word.text() + "'; remove it, or name the server with -c");
            }
            table.notes().add(word.origin(), "iperf3 passes over the word '" + word.text() + "'");
        }
        IperfOptions options = new IperfOptions(command, arguments, table);
        Optional<Setting> server = arguments.find("-c");
        Optional<Setting> source = arguments.find("-B");
        IpHosts hosts = IpHosts.read(
                table,
                server.map(given -> before('%', given)),
                source.map(given -> before('%', given)),
                arguments
                        .find("--bind-dev")
                        .or(() -> source.flatMap(given -> after('%', given)))
                        .or(() -> server.flatMap(given -> after('%', given))));
        return WorkloadPlan.lasting(
                options.longestPs(),
                context -> options.udp ? new UdpIperf(context, options, hosts) : new TcpIperf(context, options, hosts));
    }

    /** The first part of a value such as {@code node1%ib0}, or all of one that has no such mark. */
    static Setting before(char mark, Setting whole) {
        int at = whole.text().indexOf(mark);
        return at < 0 ? whole : whole.withText(whole.text().substring(0, at));
    }

    static Optional<Setting> after(char mark, Setting whole) {
        int at = whole.text().indexOf(mark);
        return at < 0
                ? Optional.empty()
                : Optional.of(whole.withText(whole.text().substring(at + 1)));
    }
}
