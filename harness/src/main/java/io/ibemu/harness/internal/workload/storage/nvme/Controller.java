package io.ibemu.harness.internal.workload.storage.nvme;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.harness.internal.scenario.Section;
import io.ibemu.harness.internal.workload.PathChoice;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.internal.driver.VerbsDevice;
import io.ibemu.verbs.internal.host.Testbed;
import io.ibemu.verbs.internal.poll.IbCore;
import io.ibemu.verbs.internal.poll.KernelDevice;
import io.ibemu.verbs.moderation.PollContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A host's connection to a target. Each I/O queue is connected when a core first uses it, and that takes no time. */
public final class Controller {
    private static final int MIN_QUEUE_SIZE = 16;
    private static final int MAX_INLINE_BYTES = 16_384;

    /**
     * One of the two hosts.
     *
     * @param sharesCqs whether its drivers take their CQs from the pool, as Linux 6.1 does
     */
    public record Side(KernelDevice device, boolean sharesCqs) {
        public static Side of(Testbed testbed, VerbsDevice device) {
            Revision revision =
                    testbed.host(device.port().node()).settings().revisions().of(Mechanism.CQ_MODERATION);
            NvmeCosts.of(device);
            return new Side(IbCore.open(testbed, device), revision == Revision.CURRENT);
        }
    }

    /** The options of {@code nvme connect} and of the target's port, with Linux's defaults. */
    public record Settings(int queues, int queueSize, int inlineBytes, PathChoice path) {
        public static Settings read(Section section) {
            long inlineBytes = section.bytes("inline_data_size", 4096);
            if (inlineBytes > MAX_INLINE_BYTES) {
                throw section.require("inline_data_size").mustBe("at most 16KiB");
            }
            return new Settings(
                    (int) section.integer("queues", 4096, 1, 4096),
                    (int) section.integer("queue_size", 128, MIN_QUEUE_SIZE, Capsule.TAGS),
                    (int) inlineBytes,
                    new PathChoice(
                            (int) section.integer("sl", PathChoice.FROM_PATH, 0, PortQos.SLS - 1),
                            PathChoice.FROM_PATH,
                            0,
                            QueuePair.Retries.DEFAULT));
        }
    }

    private record QueueId(int number, PollContext context) {}

    private record Connection(HostQueue near, TargetQueue far) {}

    private final Side host;
    private final Side target;
    private final Disk disk;
    private final Settings settings;
    private final Consumer<String> onError;
    private final Map<QueueId, HostQueue> queues = new HashMap<>();
    private final List<Connection> open = new ArrayList<>();
    private Runnable onDisconnected = () -> {};

    public Controller(Side host, Side target, Disk disk, Settings settings, Consumer<String> onError) {
        this.host = host;
        this.target = target;
        this.disk = disk;
        this.settings = settings;
        this.onError = onError;
    }

    public KernelDevice host() {
        return host.device();
    }

    public KernelDevice target() {
        return target.device();
    }

    /**
     * The queue that a core submits to.
     *
     * @throws VerbsException EHOSTUNREACH if there is no path
     */
    public HostQueue queueOf(Cpu cpu, boolean polled) {
        int number = cpu.number() % Math.min(settings.queues(), host().vectors());
        return queues.computeIfAbsent(
                new QueueId(number, polled ? PollContext.DIRECT : PollContext.SOFTIRQ), this::connect);
    }

    /** Closes each queue once its last responses are acknowledged. No I/O may be in flight. */
    public void disconnect(Runnable done) {
        onDisconnected = done;
        if (open.isEmpty()) {
            done.run();
        }
        for (Connection connection : List.copyOf(open)) {
            connection.far().whenQuiet(() -> close(connection));
        }
    }

    /** Closes every queue now, and abandons its I/O. */
    public void abort() {
        List.copyOf(open).forEach(this::close);
    }

    private void close(Connection connection) {
        if (connection.near().isClosing()) {
            return;
        }
        connection.far().beginClosing();
        connection.near().beginClosing();
        connection
                .near()
                .close(() -> connection.far().close(() -> {
                    open.remove(connection);
                    if (open.isEmpty()) {
                        onDisconnected.run();
                    }
                }));
    }

    private HostQueue connect(QueueId id) {
        HostQueue near = new HostQueue(host, settings, id.number(), id.context(), onError);
        TargetQueue far = new TargetQueue(target, settings, disk, near.memory, onError);
        settings.path().connect(near.device, near.qp, far.device, far.qp);
        near.open();
        far.open();
        open.add(new Connection(near, far));
        return near;
    }
}
