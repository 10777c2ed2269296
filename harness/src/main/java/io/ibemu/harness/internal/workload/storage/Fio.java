package io.ibemu.harness.internal.workload.storage;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.command.ToolCommand;
import io.ibemu.harness.internal.scenario.Section;
import io.ibemu.harness.internal.workload.Workload;
import io.ibemu.harness.internal.workload.WorkloadContext;
import io.ibemu.harness.internal.workload.storage.fio.FioJob;
import io.ibemu.harness.internal.workload.storage.fio.FioReader;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.kapi.NvmeModule;
import io.ibemu.verbs.kapi.device.IbHost;
import io.ibemu.verbs.kapi.device.PathChoice;
import io.ibemu.verbs.kapi.nvme.NvmeTarget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** fio on each {@code from} host, against the device of an NVMe over Fabrics target on its {@code to} host. */
final class Fio extends Workload {
    private static final long DEFAULT_SAMPLE_PS = 100 * Time.MILLISECOND;

    /** The size of a null_blk device. */
    private static final long DEFAULT_DEVICE_BYTES = 250L << 30;

    private static final long MAX_THREADS = 1 << 17;
    private static final long MAX_IN_FLIGHT = 1 << 20;
    private static final int MAX_IN_FLIGHT_GIB = 64;

    private final List<Client> clients = new ArrayList<>();
    private final List<List<FioJob>> phases = new ArrayList<>();
    private final long samplePs;
    private @Nullable Phase phase;
    private int phasesEnded;
    private int disconnecting;

    Fio(WorkloadContext context, ToolCommand command) {
        super(context);
        Section section = context.section();
        samplePs = section.picos("sample", DEFAULT_SAMPLE_PS);
        if (samplePs == 0 || samplePs > 3600 * Time.SECOND) {
            throw section.require("sample").mustBe("above 0 and at most 3600s");
        }
        long deviceBytes = section.bytes("device_size", DEFAULT_DEVICE_BYTES);
        if (deviceBytes == 0) {
            throw section.require("device_size").mustBe("above 0");
        }
        for (FioJob job : FioReader.read(command, deviceBytes, context.notes())) {
            if (phases.isEmpty() || job.stonewall()) {
                phases.add(new ArrayList<>());
            }
            phases.get(phases.size() - 1).add(job);
        }
        addClients(section);
        phases.forEach(this::checkInFlight);
    }

    @Override
    public void start() {
        for (Client client : clients) {
            Port host = client.controller().host().port();
            Port target = client.controller().target().port();
            if (anyJob(job -> job.readPercent() > 0)) {
                addFlow(target, host);
            }
            if (anyJob(job -> job.readPercent() < 100)) {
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
        return !anyJob(job -> job.depth() > 1);
    }

    private void addClients(Section section) {
        NvmeTarget.Options options = options(section);
        long latencyPs = section.picos("device_latency", 0);
        if (latencyPs > Time.SECOND) {
            throw section.require("device_latency").mustBe("at most 1s");
        }
        long iops = section.integer("device_iops", 0, 1, 1_000_000_000);
        Map<IbHost, NvmeTarget> targets = new HashMap<>();
        for (WorkloadContext.Pair pair : context.pairs()) {
            NvmeTarget target =
                    targets.computeIfAbsent(pair.server().host(), host -> NvmeModule.target(host, latencyPs, iops));
            clients.add(new Client(target.connect(pair.client(), pair.server(), options, this::abort)));
        }
    }

    private void checkInFlight(List<FioJob> jobs) {
        long threads = clients.size() * jobs.stream().mapToLong(FioJob::clones).sum();
        if (threads > MAX_THREADS) {
            throw new InputException(
                    jobs.get(0).origin(),
                    "these jobs have " + threads + " threads on all hosts together, and the limit is " + MAX_THREADS
                            + "; lower numjobs");
        }
        long ios = clients.size()
                * jobs.stream()
                        .mapToLong(job -> (long) job.clones() * job.depth())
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

    private static NvmeTarget.Options options(Section section) {
        NvmeTarget.Options usual = NvmeTarget.Options.DEFAULT;
        long inlineBytes = section.bytes("inline_data_size", usual.inlineBytes());
        if (inlineBytes > NvmeTarget.Options.MAX_INLINE_BYTES) {
            throw section.require("inline_data_size").mustBe("at most 16KiB");
        }
        return new NvmeTarget.Options(
                (int) section.integer("queues", usual.queues(), 1, usual.queues()),
                (int) section.integer(
                        "queue_size",
                        usual.queueSize(),
                        NvmeTarget.Options.MIN_QUEUE_SIZE,
                        NvmeTarget.Options.MAX_QUEUE_SIZE),
                (int) inlineBytes,
                PathChoice.of(
                        (int) section.integer("sl", PathChoice.FROM_PATH, 0, PortQos.SLS - 1), PathChoice.FROM_PATH));
    }
}
