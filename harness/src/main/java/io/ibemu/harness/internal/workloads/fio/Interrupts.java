package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.harness.internal.cluster.ledger.Ledger;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.verbs.kapi.NvmeModule;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.nvme.NvmeController;
import java.util.List;
import java.util.function.Function;

/** The kernel CQ interrupts of all hosts and of all targets. */
record Interrupts(long onHosts, long onTargets) {
    static Interrupts soFar(Ledger ledger, List<Client> clients) {
        return new Interrupts(
                count(ledger, clients, NvmeController::host), count(ledger, clients, NvmeController::target));
    }

    Interrupts since(Interrupts earlier) {
        return new Interrupts(onHosts - earlier.onHosts, onTargets - earlier.onTargets);
    }

    Row addTo(Row row, long ios) {
        double counted = (double) Math.max(1, ios);
        return row.with("host_irq_per_io", (double) onHosts / counted)
                .with("target_irq_per_io", (double) onTargets / counted);
    }

    private static long count(Ledger ledger, List<Client> clients, Function<NvmeController, IbDevice> side) {
        return clients.stream()
                .map(Client::controller)
                .map(side)
                .distinct()
                .mapToLong(device -> NvmeModule.interrupts(
                        device, ledger.counters(device.host().machine())))
                .sum();
    }
}
