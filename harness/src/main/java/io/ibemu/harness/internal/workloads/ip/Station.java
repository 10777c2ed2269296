package io.ibemu.harness.internal.workloads.ip;

import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.input.command.Affinity;
import io.ibemu.ipoib.kapi.net.NetInterface;
import io.ibemu.ipoib.kapi.net.TcpSettings;

/** One host's interface, and its TCP settings. */
public record Station(NetInterface net, TcpSettings tcp) {
    public Port port() {
        return net.device().port();
    }

    /** The core for a new thread. */
    public Cpu nextCpu(Affinity cores) {
        return cores.isAny() ? net.nextCpu() : cores.nextCpu(net.device().machine());
    }
}
