package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.harness.internal.results.FindingKind;

/** When a core, an adapter or a disk is a limit, and what to do about it. */
final class HardwareRules {
    private static final double SATURATED_DISK = 0.9;

    /** With this share of a PCIe link, interrupts are worth moderating. */
    private static final double NOTABLE_INTERRUPTS = 0.1;

    private HardwareRules() {}

    static void core(Readings core, HostEvidence host) {
        long busyPs = core.get(Metric.BUSY);
        if (host.isNotable(busyPs)) {
            host.blame(
                    FindingKind.CPU,
                    core,
                    busyPs,
                    "this core was busy " + host.percent(busyPs) + " of the time ("
                            + host.percent(core.get(Metric.KERNEL_BUSY))
                            + " in interrupts and deferred work); spread the work over more cores, or use larger messages if they are small");
        }
    }

    static void pcie(Readings pcie, HostEvidence host) {
        long readingPs = pcie.get(Metric.PCIE_TO_DEVICE_BUSY);
        long writingPs = pcie.get(Metric.PCIE_TO_HOST_BUSY);
        long busyPs = Math.max(readingPs, writingPs);
        if (host.isNotable(busyPs)) {
            long interruptsPs = pcie.get(Metric.PCIE_INTERRUPTS_BUSY);
            String advice = writingPs > readingPs && host.share(interruptsPs) >= NOTABLE_INTERRUPTS
                    ? "interrupts took " + host.percent(interruptsPs) + " of the time, "
                            + ModerationRules.towardsFewerInterruptsOfAdapter(pcie, host)
                    : "its ports share it, so only a faster slot or a second adapter helps";
            host.blame(
                    FindingKind.PCIE,
                    pcie,
                    busyPs,
                    "this adapter's PCIe link was busy " + host.percent(busyPs) + " of the time "
                            + (readingPs > writingPs ? "reading" : "writing")
                            + " memory; "
                            + advice);
        }
    }

    static void packetEngine(Readings engine, HostEvidence host) {
        long busyPs = engine.get(Metric.ENGINE_BUSY);
        long atomicsPs = engine.get(Metric.ATOMICS_BUSY);
        if (atomicsPs > busyPs && host.isNotable(atomicsPs)) {
            host.blame(
                    FindingKind.ADAPTER,
                    engine,
                    atomicsPs,
                    "this adapter did atomics one after another for " + host.percent(atomicsPs)
                            + " of the time, each waiting for a read over PCIe; from ConnectX-4 on, more QPs and more addresses help");
            return;
        }
        if (!host.isNotable(busyPs)) {
            return;
        }
        String evidence = "this adapter's packet engine was busy " + host.percent(busyPs) + " of the time";
        if (2 * engine.get(Metric.SLOW_PACKETS_BUSY) > busyPs) {
            host.blame(
                    FindingKind.MTU,
                    engine,
                    busyPs,
                    evidence + ", on " + engine.get(Metric.SLOW_PACKETS) + " packets above "
                            + engine.get(Metric.SLOW_ABOVE)
                            + " bytes, whose cost is an estimate; set enable_quirks TRUE in opensm.conf and give perftest -R, or ask for a smaller MTU");
        } else {
            host.blame(
                    FindingKind.ADAPTER,
                    engine,
                    busyPs,
                    evidence + "; send fewer and larger messages, or use a larger MTU");
        }
    }

    static void disk(Readings disk, HostEvidence host) {
        long busyPs = disk.get(Metric.DISK_BUSY);
        if (host.share(busyPs) >= SATURATED_DISK) {
            host.blame(
                    FindingKind.DISK,
                    disk,
                    busyPs,
                    "this target's device ran at " + host.percent(busyPs)
                            + " of its device_iops; only a faster device or a second target helps");
        }
    }
}
