package io.ibemu.harness.internal.results.impact;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.core.topology.Card;
import io.ibemu.core.topology.Node;
import io.ibemu.harness.internal.cluster.FaultListener;
import io.ibemu.harness.internal.cluster.ledger.Ledger;
import io.ibemu.harness.internal.input.ScheduledFault;
import io.ibemu.harness.internal.input.SlotRate;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunFinding;
import io.ibemu.harness.internal.results.Share;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.verbs.kapi.Testbed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Finds the PCIe slots that held workloads up while a fault slowed them, however small a part of the run that was. */
public final class SlowSlots implements FaultListener {
    /** A slot this busy is the limit. */
    private static final double SATURATED = 0.95;

    /** A ping-pong uses the two directions in turn, so at this share it spends half its time in the slot. */
    private static final double DELAYING = 0.25;

    /** For how long a slot has been degraded, and how long it was busy in each direction meanwhile. */
    private record Use(long degradedPs, long toDevicePs, long toHostPs) {
        static final Use NONE = new Use(0, 0, 0);

        Use plus(Use other, int sign) {
            return new Use(
                    degradedPs + sign * other.degradedPs,
                    toDevicePs + sign * other.toDevicePs,
                    toHostPs + sign * other.toHostPs);
        }

        double busyShare() {
            return Share.of(Math.max(toDevicePs, toHostPs), degradedPs);
        }
    }

    private final Testbed testbed;
    private final Ledger ledger;
    private final Map<Card, Slot> slots = new LinkedHashMap<>();

    public SlowSlots(Testbed testbed, Ledger ledger) {
        this.testbed = testbed;
        this.ledger = ledger;
    }

    @Override
    public void began(ScheduledFault fault) {
        SlotRate rate = fault.effect().slotRate();
        if (rate != null) {
            for (Node adapter : fault.place().nodes()) {
                slots.computeIfAbsent(adapter.card(), unused -> new Slot(adapter, rate))
                        .degrade(rate);
            }
        }
    }

    @Override
    public void ended(ScheduledFault fault) {
        if (fault.effect().slotRate() != null) {
            fault.place()
                    .nodes()
                    .forEach(adapter ->
                            Objects.requireNonNull(slots.get(adapter.card())).mend());
        }
    }

    public void starting(Workload workload) {
        slots.values().forEach(slot -> slot.atStart.put(workload, slot.use()));
    }

    public void ended(Workload workload) {
        if (!slots.isEmpty()) {
            workload.ports().stream()
                    .map(port -> slots.get(port.node().card()))
                    .filter(Objects::nonNull)
                    .distinct()
                    .forEach(slot -> slot.judge(workload));
        }
    }

    /** Puts its findings first. Each takes the place of any that took its slot for a healthy one. */
    public List<RunFinding> addTo(List<RunFinding> others) {
        List<RunFinding> own = new ArrayList<>();
        List<RunFinding> rest = new ArrayList<>(others);
        for (Slot slot : slots.values()) {
            if (slot.busiest.degradedPs() > 0) {
                String where = slot.readings().orElseThrow().where();
                List<RunFinding> replaced = rest.stream()
                        .filter(finding -> finding.kind() == FindingKind.PCIE
                                && finding.where().equals(where))
                        .toList();
                rest.removeAll(replaced);
                replaced.forEach(finding -> slot.limited.addAll(finding.workloads()));
                if (!slot.limited.isEmpty()) {
                    own.add(slot.finding(where));
                }
            }
        }
        own.addAll(rest);
        return own;
    }

    private final class Slot {
        final Map<Workload, Use> atStart = new HashMap<>();
        final Set<String> limited = new LinkedHashSet<>();
        Use busiest = Use.NONE;

        private final Node adapter;
        private SlotRate slowest;
        private int faults;
        private Use earlier = Use.NONE;
        private Use atBeginning = Use.NONE;

        Slot(Node adapter, SlotRate rate) {
            this.adapter = adapter;
            slowest = rate;
        }

        void degrade(SlotRate rate) {
            slowest = rate.bitsPerSecond() < slowest.bitsPerSecond() ? rate : slowest;
            if (faults++ == 0) {
                atBeginning = counted();
            }
        }

        void mend() {
            if (faults == 1) {
                earlier = use();
            }
            faults--;
        }

        Use use() {
            return faults == 0 ? earlier : earlier.plus(counted(), 1).plus(atBeginning, -1);
        }

        void judge(Workload workload) {
            Use during = use().plus(atStart.getOrDefault(workload, Use.NONE), -1);
            busiest = during.busyShare() > busiest.busyShare() ? during : busiest;
            if (during.busyShare() >= (workload.measuresLatency() ? DELAYING : SATURATED)) {
                limited.add(workload.name());
            }
        }

        RunFinding finding(String where) {
            long busyPs = Math.max(busiest.toDevicePs(), busiest.toHostPs());
            return new RunFinding(
                    FindingKind.PCIE,
                    where,
                    "this adapter's PCIe link dropped to " + slowest + " (" + Math.round(slowest.bitsPerSecond() / 1e9)
                            + " Gb/s) for " + Quantities.formatPicos((double) busiest.degradedPs()) + ", and was busy "
                            + Share.percent(busyPs, busiest.degradedPs())
                            + " of that time; compare LnkSta with LnkCap in lspci -vv, and reseat the card or move it to another slot",
                    RunFinding.Severity.WARNING,
                    Math.rint(busiest.busyShare() * 1000) / 1000,
                    List.copyOf(limited));
        }

        /** Empty until the card is in use. */
        Optional<Readings> readings() {
            List<Readings> parts = new ArrayList<>();
            testbed.hostIfInUse(adapter)
                    .ifPresent(host -> ledger.counters(host.machine()).counters(parts::add));
            return parts.stream()
                    .filter(part -> part.part() == Part.PCIE && adapter.equals(part.adapter()))
                    .findFirst();
        }

        /** As if it had been degraded from the start. */
        private Use counted() {
            return readings()
                    .map(pcie -> new Use(
                            ledger.nowPs(), pcie.get(Metric.PCIE_TO_DEVICE_BUSY), pcie.get(Metric.PCIE_TO_HOST_BUSY)))
                    .orElse(new Use(ledger.nowPs(), 0, 0));
        }
    }
}
