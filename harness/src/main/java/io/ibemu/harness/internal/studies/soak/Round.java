package io.ibemu.harness.internal.studies.soak;

import io.ibemu.core.Origin;
import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.event.FaultKind;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.wire.LinkFaults;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.Setup;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.kinds.Workloads;
import io.ibemu.verbs.QueuePair;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One seed: a cluster, its load and its faults, from the first packet until the fabric has drained. */
public final class Round {
    /** Far more than the longest chain of time-outs that the faults can cause. */
    private static final long VIRTUAL_PATIENCE_PS = 600 * Time.SECOND;

    private static final long LIVE_PATIENCE_PS = 120 * Time.SECOND;

    private static final List<QueuePair.Type> CHECKED =
            List.of(QueuePair.Type.UD, QueuePair.Type.RC, QueuePair.Type.RC, QueuePair.Type.UC);

    /**
     * What a round did.
     *
     * @param violation what went wrong; null if nothing did
     */
    public record Tally(
            long operations,
            long packets,
            Map<FaultKind, Integer> faults,
            @Nullable String violation) {}

    private final Kernel kernel;
    private final long patiencePs;
    private final RandomScenario drawn;
    private final Setup setup;
    private final Wire wire;
    private final List<Workload> workloads = new ArrayList<>();
    private final Chaos chaos;
    private long auditPs = 20 * Time.MICROSECOND;
    private volatile int running;
    private volatile @Nullable String violation;

    private Round(long seed, Kernel kernel, boolean live) {
        this.kernel = kernel;
        patiencePs = live ? LIVE_PATIENCE_PS : VIRTUAL_PATIENCE_PS;
        drawn = new RandomScenario(seed);
        setup = new Setup(Workloads.resolve(drawn.scenario()).inFull(), kernel, new Dice(seed, "wire").flip());
        wire = setup.testbed().wire();
        setup.jobs().forEach(job -> watch(job.workload()));
        setup.start();
        Dice dice = new Dice(seed, "checked traffic");
        for (int i = 0; i < CHECKED.size(); i++) {
            launch(new CheckedTraffic(context("checked-" + i), pair(dice), CHECKED.get(i), dice.between(100, 1000)));
        }
        chaos = new Chaos(
                setup.testbed(),
                drawn,
                () -> running > 0,
                () -> launch(new CqOverrun(context("cq-overrun"), pair(dice))));
        chaos.start();
        audit();
    }

    public static Tally play(long seed, boolean live) {
        try (Kernel kernel = live ? CoreModule.liveKernel() : CoreModule.virtualKernel()) {
            return kernel.query(kernel.hostLoop(), () -> new Round(seed, kernel, live))
                    .finish();
        } catch (RuntimeException e) {
            // The wire, the rings and the drivers check their own books, and throw.
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            return new Tally(
                    0,
                    0,
                    Map.of(),
                    cause + (cause.getStackTrace().length > 0 ? " at " + cause.getStackTrace()[0] : ""));
        }
    }

    /** What a seed picks. */
    public static String scenarioText(long seed) {
        return new RandomScenario(seed).text();
    }

    private Tally finish() {
        if (!kernel.await(() -> violation != null || (running == 0 && chaos.isCalm()), patiencePs)) {
            kernel.command(kernel.hostLoop(), this::failTheUnfinished);
        }
        if (violation == null && drawn.reroutes()) {
            violation = unrecovered();
        }
        if (violation == null) {
            violation = leak();
        }
        long packets = kernel.query(kernel.deviceLoop(), wire::dataPacketsDelivered);
        return kernel.query(kernel.hostLoop(), () -> new Tally(operations(), packets, chaos.injected(), violation));
    }

    /** Has each IPoIB interface check its books, again and again while there is work. */
    private void audit() {
        Chaos.interfaces(setup.testbed())
                .flatMap(stack -> stack.audit().stream())
                .findFirst()
                .ifPresent(fault -> violation = fault);
        if (running > 0) {
            auditPs += auditPs / 8;
            kernel.hostLoop().after(auditPs, this::audit);
        }
    }

    private void failTheUnfinished() {
        workloads.stream()
                .filter(workload -> !workload.hasEnded())
                .toList()
                .forEach(workload ->
                        workload.fail("it did not finish once the faults had ended: " + workload.waitingFor()));
    }

    /** Once the sweeps are over, each link between the living must be active, and each switch have the manager's table. */
    private @Nullable String unrecovered() {
        LinkFaults faults = wire.faults();
        long startPs = kernel.nowPs();
        while (kernel.query(kernel.deviceLoop(), () -> faults.untilStepPs().isPresent())) {
            if (kernel.nowPs() - startPs > patiencePs / 4) {
                return "the sweeps never end";
            }
            kernel.await(Kernel.NEVER, Time.MILLISECOND);
        }
        return kernel.query(kernel.deviceLoop(), this::leftBehind).orElse(null);
    }

    private Optional<String> leftBehind() {
        for (Port link : wire.topology().links()) {
            boolean isDead = setup.testbed().isDead(link.node())
                    || setup.testbed().isDead(link.peer().node());
            if (wire.counters(link).down != isDead || wire.counters(link.peer()).down != isDead) {
                return Optional.of(
                        "after the last sweep, the link at " + link + " is " + (isDead ? "up" : "not active"));
            }
        }
        byte[][] tables = wire.forwardingTables();
        return wire.topology().switches().stream()
                .filter(node ->
                        !Arrays.equals(tables[node.index()], wire.subnet().forwardingTable(node)))
                .findFirst()
                .map(node -> "after the last sweep, " + node + " has a stale table");
    }

    /** With the work done, the fabric must fall quiet and have all its packets and credits back. */
    private @Nullable String leak() {
        long startPs = kernel.nowPs();
        for (long waitPs = Time.MILLISECOND; ; waitPs *= 2) {
            kernel.await(Kernel.NEVER, waitPs);
            long[] outstanding = kernel.query(
                    kernel.deviceLoop(), () -> new long[] {wire.packetsInUse(), wire.creditsOutstanding()});
            if (outstanding[0] == 0 && outstanding[1] == 0) {
                return null;
            }
            if (kernel.nowPs() - startPs > patiencePs / 4) {
                return "the idle fabric is missing " + outstanding[0] + " packets and " + outstanding[1] + " credits";
            }
        }
    }

    private long operations() {
        return workloads.stream()
                .flatMap(workload -> workload.result().rows().stream())
                .mapToLong(Row::messages)
                .sum();
    }

    private void launch(Workload workload) {
        watch(workload);
        workload.start();
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // only the host loop writes it
    private void watch(Workload workload) {
        workloads.add(workload);
        running++;
        workload.onEnd(() -> {
            String error = workload.result().error();
            boolean isFair = workload.name().equals(RandomScenario.DOOMED)
                    ? error != null
                            && workload.doomedBy().isPresent()
                            && workload.result().rows().isEmpty()
                    : error == null || drawn.excuses(workload.name(), error);
            if (!isFair && violation == null) {
                violation = "workload " + workload.name() + ": "
                        + Objects.requireNonNullElse(error, "it outlived its host");
            }
            running--;
        });
    }

    private WorkloadContext context(String name) {
        return setup.context(name, Origin.NONE);
    }

    /** Two hosts, or now and then one that talks to itself. */
    private WorkloadContext.Pair pair(Dice dice) {
        List<Host> hosts =
                wire.topology().hosts().stream().filter(drawn::survives).toList();
        return new WorkloadContext.Pair(
                setup.testbed().device(dice.oneOf(hosts).defaultPort()),
                setup.testbed().device(dice.oneOf(hosts).defaultPort()));
    }
}
