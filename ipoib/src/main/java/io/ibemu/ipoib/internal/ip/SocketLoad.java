package io.ibemu.ipoib.internal.ip;

import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Limit;
import io.ibemu.ipoib.internal.driver.NetDevice;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The time that one interface's sockets take on each core. */
final class SocketLoad {
    static final class Core {
        long busyPs;
    }

    private final Map<Cpu, Core> cores = new LinkedHashMap<>();

    Core of(Cpu cpu) {
        return cores.computeIfAbsent(cpu, unused -> new Core());
    }

    void limits(NetDevice net, long elapsedPs, Consumer<Limit> out) {
        cores.forEach((cpu, core) -> {
            if (Limit.isNotable(core.busyPs, elapsedPs)) {
                out.accept(new Limit(
                        "cpu",
                        net.device().machine().name() + " cpu" + cpu.number(),
                        Limit.share(cpu.busyPs(), elapsedPs),
                        "this core spent " + Limit.percent(core.busyPs, elapsedPs)
                                + " of the time on the copies and protocol work of sockets on "
                                + net.where() + "; "
                                + net.adviceOnPacketSize()
                                        .map(advice -> advice + "; or ")
                                        .orElse("")
                                + "spread the data over more streams (iperf3 -P)"));
            }
        });
    }
}
