package io.ibemu.harness.internal.results.impact;

import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.cluster.FaultListener;
import io.ibemu.harness.internal.cluster.ledger.Ledger;
import io.ibemu.harness.internal.input.ScheduledFault;
import io.ibemu.harness.internal.results.FaultResult;
import io.ibemu.harness.internal.workloads.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an {@link Account} for each fault. A fault is open from its beginning until it has ended, its links are active
 * again, and no connection waits for what it lost. This schedules nothing, so the run is the same with it and without.
 */
public final class FaultImpacts implements FaultListener {
    private final List<ScheduledFault> faults;
    private final Wire wire;
    private final Ledger ledger;
    private final Stalls stalls;
    private final IdentityHashMap<ScheduledFault, Account> accounts = new IdentityHashMap<>();

    /** In the order in which they last began. */
    private final List<Account> open = new ArrayList<>();

    private final Map<Workload, Shortfall> running = new LinkedHashMap<>();
    private long cutPs;

    public FaultImpacts(List<ScheduledFault> faults, Wire wire, Ledger ledger) {
        this.faults = faults;
        this.wire = wire;
        this.ledger = ledger;
        stalls = new Stalls(wire, ledger.clock(), this::blame, this::calmed);
        wire.faults().watchLosses(stalls);
    }

    /** Call it just before the workload starts. */
    public void starting(Workload workload) {
        cut();
        running.values().forEach(Shortfall::companyChanged);
        Shortfall own = new Shortfall(workload);
        running.put(workload, own);
        workload.onRow(row -> {
            cut();
            own.forgetRates();
        });
    }

    /** The workload has moved all its data. It may yet clear up, and fail in that. */
    public void measured(Workload workload) {
        cut();
        Shortfall own = running.remove(workload);
        if (own != null) {
            own.settle();
            running.values().forEach(Shortfall::companyChanged);
        }
    }

    /** The workload has ended. If the run's time limit did that, it {@code ranOut}, and no fault has killed it. */
    public void ended(Workload workload, boolean ranOut) {
        measured(workload);
        Account waitedFor = stalls.close(workload, running.keySet());
        if (workload.result().error() != null && !ranOut) {
            workload.doomedBy()
                    .map(accounts::get)
                    .or(() -> Optional.ofNullable(waitedFor))
                    .or(() -> cutOffBy(workload))
                    .ifPresent(account -> account.killed.add(workload.name()));
        }
    }

    @Override
    public void began(ScheduledFault fault) {
        cut();
        Account account = accounts.computeIfAbsent(fault, unused -> new Account(fault, ledger));
        account.times++;
        account.holds = true;
        account.beganPs = ledger.nowPs();
        running.values().forEach(each -> each.restart(account));
        open.remove(account);
        open.add(account);
    }

    @Override
    public void ended(ScheduledFault fault) {
        Objects.requireNonNull(accounts.get(fault)).holds = false;
    }

    @Override
    public void changed() {
        if (open.stream().anyMatch(this::isOver)) {
            cut();
            open.removeIf(this::isOver);
            running.values().forEach(Shortfall::faultsChanged);
        }
    }

    /** Call it once all workloads have ended. */
    public List<FaultResult> results() {
        return faults.stream()
                .map(accounts::get)
                .filter(Objects::nonNull)
                .map(Account::result)
                .toList();
    }

    /** A fault's last wait is over. Waits for corrupt packets come and go, and are a part of that fault's steady cost. */
    private void calmed(Account account) {
        if (account.breaksLinks()) {
            cut();
            running.values().forEach(each -> each.restart(account));
        }
        changed();
    }

    private boolean isOver(Account account) {
        return !account.holds
                && !account.hasOpenWaits()
                && !(account.breaksLinks() && account.touches(port -> wire.counters(port).down));
    }

    private void cut() {
        long lengthPs = ledger.nowPs() - cutPs;
        if (lengthPs > 0) {
            cutPs += lengthPs;
            Map<Account, Integer> compared = new HashMap<>();
            running.values()
                    .forEach(each ->
                            each.cut(lengthPs, open).forEach(account -> compared.merge(account, 1, Integer::sum)));
            open.forEach(account -> account.pass(lengthPs, compared.getOrDefault(account, 0), running.size()));
        }
    }

    /** The open fault at the port that lost a packet, or else at its node or its destination, or else the latest that could. */
    private @Nullable Account blame(DropCause cause, int node, int exit, int dlid) {
        boolean isBreak = cause == DropCause.LINK_DOWN || cause == DropCause.NO_ROUTE;
        if (!isBreak && cause != DropCause.CORRUPT) {
            return null;
        }
        Predicate<Account> could =
                account -> isBreak ? account.breaksLinks() : account.fault.is(ScheduledFault.Action.CORRUPT);
        Predicate<Port> atNode = port -> port.node().index() == node;
        Predicate<Port> atDestination =
                port -> !port.node().isSwitch() && wire.agents().lid(port) == dlid;
        return latest(could, atNode.and(port -> exit == 0 || port.number() == exit))
                .or(() -> latest(could, cause == DropCause.NO_ROUTE ? atDestination : atNode))
                .or(() -> latest(could, port -> true))
                .orElse(null);
    }

    /** A workload that finds no path loses no packet. */
    private Optional<Account> cutOffBy(Workload workload) {
        Set<Integer> cutOff = workload.ports().stream()
                .filter(port -> wire.counters(port).down || !wire.subnet().reaches(port))
                .map(Port::index)
                .collect(Collectors.toSet());
        return latest(Account::breaksLinks, port -> cutOff.contains(port.index()))
                .or(() -> latest(Account::breaksLinks, port -> !cutOff.isEmpty()));
    }

    private Optional<Account> latest(Predicate<Account> could, Predicate<Port> at) {
        for (int i = open.size() - 1; i >= 0; i--) {
            if (could.test(open.get(i)) && open.get(i).touches(at)) {
                return Optional.of(open.get(i));
            }
        }
        return Optional.empty();
    }
}
