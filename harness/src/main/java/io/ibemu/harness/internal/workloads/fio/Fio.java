package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.core.InputException;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.fio.jobs.FioJob;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.kapi.NvmeModule;
import io.ibemu.verbs.kapi.device.IbHost;
import io.ibemu.verbs.kapi.nvme.NvmeTarget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** fio on each {@code from} host, against the device of an NVMe over Fabrics target on its {@code to} host. */
final class Fio extends Workload {

    private static final long MAX_THREADS = 1 << 17;
    private static final long MAX_IN_FLIGHT = 1 << 20;
    private static final int MAX_IN_FLIGHT_GIB = 64;

    /**
     * Each target's device, and how hosts connect to it.
     *
     * @param iops the device's highest rate, or 0 for no limit
     */
    record Storage(NvmeTarget.Options options, long latencyPs, long iops) {}

    private final List<Client> clients = new ArrayList<>();
    private final List<List<FioJob>> phases = new ArrayList<>();
    private final long samplePs;
    private @Nullable Phase phase;
    private int phasesEnded;
    private int disconnecting;

    Fio(WorkloadContext context, List<FioJob> jobs, long samplePs, Storage storage, List<WorkloadContext.Pair> pairs) {
        super(context);
        this.samplePs = samplePs;
        for (FioJob job : jobs) {
            if (phases.isEmpty() || job.pacing().stonewall()) {
                phases.add(new ArrayList<>());
            }
            phases.get(phases.size() - 1).add(job);
        }
        addClients(storage, pairs);
        phases.forEach(this::checkInFlight);
    }

    @Override
    public void start() {
        for (Client client : clients) {
            Port host = client.controller().host().port();
            Port target = client.controller().target().port();
            if (anyJob(job -> job.mix().readPercent() > 0)) {
                addFlow(target, host);
            }
            if (anyJob(job -> job.mix().readPercent() < 100)) {
                addFlow(host, target);
            }
        }
        startPhase();
    }

    @Override
    public double progress() {
        return (phasesEnded + (phase == null ? 0 : phase.progress())) / phases.size();
    }

    @Override
    public String waitingFor() {
        return phase == null ? "its NVMe queues have not drained" : phase.waitingFor();
    }

    @Override
    public boolean measuresLatency() {
        return !anyJob(job -> job.threads().depth() > 1);
    }

    private void addClients(Storage storage, List<WorkloadContext.Pair> pairs) {
        Map<IbHost, NvmeTarget> targets = new HashMap<>();
        for (WorkloadContext.Pair pair : pairs) {
            NvmeTarget target = targets.computeIfAbsent(
                    pair.server().host(), host -> NvmeModule.target(host, storage.latencyPs(), storage.iops()));
            clients.add(new Client(target.connect(pair.client(), pair.server(), storage.options(), this::abort)));
        }
    }

    private void checkInFlight(List<FioJob> jobs) {
        long threads = clients.size()
                * jobs.stream().mapToLong(each -> each.threads().clones()).sum();
        if (threads > MAX_THREADS) {
            throw new InputException(
                    jobs.get(0).origin(),
                    "these jobs have " + threads + " threads on all hosts together, and the limit is " + MAX_THREADS
                            + "; lower numjobs");
        }
        long ios = clients.size()
                * jobs.stream()
                        .mapToLong(job ->
                                (long) job.threads().clones() * job.threads().depth())
                        .sum();
        double gib =
                clients.size() * jobs.stream().mapToDouble(FioJob::bufferBytes).sum() / (1 << 30);
        if (ios > MAX_IN_FLIGHT || gib > MAX_IN_FLIGHT_GIB) {
            throw new InputException(
                    jobs.get(0).origin(),
                    "these jobs keep " + ios + " I/Os and " + Math.round(gib)
                            + " GiB in flight on all hosts together, and the limits are " + MAX_IN_FLIGHT + " and "
                            + MAX_IN_FLIGHT_GIB + " GiB; lower numjobs, iodepth or bs");
        }
    }

    private boolean anyJob(Predicate<FioJob> test) {
        return phases.stream().flatMap(List::stream).anyMatch(test);
    }

    private void startPhase() {
        try {
            phase = new Phase(this, context, phases.get(phasesEnded), clients, samplePs, this::phaseEnded);
            phase.start();
        } catch (VerbsException e) {
            abort(String.valueOf(e.getMessage()));
        }
    }

    private void phaseEnded() {
        phase = null;
        if (hasEnded()) {
            return;
        }
        if (++phasesEnded < phases.size()) {
            startPhase();
        } else {
            measured();
            disconnect();
        }
    }

    private void abort(String why) {
        fail(why);
        if (phase != null) {
            phase.stop();
        }
        clients.forEach(client -> client.controller().abort());
    }

    private void disconnect() {
        disconnecting = clients.size();
        for (Client client : clients) {
            client.controller().disconnect(() -> {
                if (--disconnecting == 0) {
                    finish();
                }
            });
        }
    }
}
