package io.ibemu.ipoib.internal.ip;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.kernel.Cpu;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The time that one interface's sockets take on each core. */
final class SocketLoad {
    static final class Core {
        private long busyPs;

        /** Counts a cost, and returns it. */
        long charge(long costPs) {
            busyPs += costPs;
            return costPs;
        }
    }

    private final Map<Cpu, Core> cores = new LinkedHashMap<>();

    Core of(Cpu cpu) {
        return cores.computeIfAbsent(cpu, unused -> new Core());
    }

    void report(String where, Consumer<Readings> out) {
        cores.forEach((cpu, core) -> out.accept(new Readings(Part.SOCKETS, where)
                .with(Metric.CORE, cpu.number())
                .with(Metric.SOCKETS_BUSY, core.busyPs)));
    }
}
