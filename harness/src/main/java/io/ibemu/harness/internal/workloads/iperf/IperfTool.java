package io.ibemu.harness.internal.workloads.iperf;

import io.ibemu.harness.internal.input.HostList;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.workloads.Tool;
import io.ibemu.harness.internal.workloads.WorkloadPlan;
import java.util.List;

/** The client of iperf3. Its server starts by itself. */
public final class IperfTool implements Tool {
    @Override
    public List<String> commands() {
        return List.of("iperf3");
    }

    @Override
    public WorkloadPlan read(ToolCommand command, WorkloadTable table) {
        IperfOptions options = new IperfOptions(command, table);
        HostList.Pairs hosts = table.pairs();
        return context -> options.udp ? new UdpIperf(context, options, hosts) : new TcpIperf(context, options, hosts);
    }
}
