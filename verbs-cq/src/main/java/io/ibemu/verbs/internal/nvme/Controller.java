package io.ibemu.verbs.internal.nvme;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.verbs.internal.cm.CmAgent;
import io.ibemu.verbs.internal.poll.IbCore;
import io.ibemu.verbs.internal.poll.KernelDevice;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.nvme.NvmeController;
import io.ibemu.verbs.kapi.nvme.NvmeQueue;
import io.ibemu.verbs.kapi.nvme.NvmeTarget;
import io.ibemu.verbs.moderation.PollContext;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The I/O queues between one host and one target, each with both its ends. */
public final class Controller implements NvmeController, Session.Queues {

    /**
     * One of the two hosts.
     *
     * @param sharesCqs whether its drivers take their CQs from the pool, as Linux 6.1 does
     */
    record Side(KernelDevice device, boolean sharesCqs) {
        static Side of(IbDevice device) {
            Revision revision = device.host().settings().revisions().of(Mechanism.CQ_MODERATION);
            NvmeCosts.of(device);
            return new Side(IbCore.open(device), revision == Revision.CURRENT);
        }
    }

    private record QueueId(int number, PollContext context) {}

    private final Side host;
    private final Side target;
    private final Disk disk;
    private final NvmeTarget.Options options;
    private final Map<QueueId, IoQueue> queues = new HashMap<>();
    private final Set<IoQueue> open = new LinkedHashSet<>();
    private @Nullable Session session;
    private Runnable onDisconnected = () -> {};

    public Controller(IbDevice host, IbDevice target, Disk disk, NvmeTarget.Options options) {
        this.host = Side.of(host);
        this.target = Side.of(target);
        this.disk = disk;
        this.options = options;
    }

    @Override
    public IbDevice host() {
        return host.device().verbs();
    }

    @Override
    public IbDevice target() {
        return target.device().verbs();
    }

    @Override
    public void connect(User user) {
        session = new Session(
                new Portal.Route(host(), target(), options.path().path(host(), target(), Portal.SERVICE)), user, this);
    }

    @Override
    public long ackTimeoutPs() {
        return CmAgent.of(target()).ackTimeoutPs(session().route.path());
    }

    @Override
    public NvmeQueue queueOf(Cpu cpu, boolean polled) {
        int number = cpu.number() % Math.min(options.queues(), host.device().vectors());
        QueueId id = new QueueId(number, polled ? PollContext.DIRECT : PollContext.SOFTIRQ);
        return queues.computeIfAbsent(id, this::create).near;
    }

    @Override
    public void disconnect(Runnable done) {
        onDisconnected = done;
        session().end();
        if (open.isEmpty()) {
            done.run();
        }
        for (IoQueue queue : List.copyOf(open)) {
            queue.whenQuiet(() -> close(queue));
        }
    }

    @Override
    public void abort() {
        if (session != null) {
            session.end();
        }
        List.copyOf(open).forEach(this::close);
    }

    @Override
    public void tearDown(Runnable done) {
        int[] left = {open.size()};
        for (IoQueue queue : List.copyOf(open)) {
            queue.tearDown(() -> {
                if (--left[0] == 0) {
                    done.run();
                }
            });
        }
    }

    @Override
    public void reconnect() {
        open.forEach(queue -> queue.connect(session().route));
    }

    private void close(IoQueue queue) {
        queue.tearDown(() -> {
            if (open.remove(queue)) {
                queue.near.free();
                if (open.isEmpty()) {
                    onDisconnected.run();
                }
            }
        });
    }

    private IoQueue create(QueueId id) {
        HostQueue near = new HostQueue(host, options, id.number(), id.context(), session());
        IoQueue queue = new IoQueue(near, () -> new TargetQueue(target, options, disk, near.memory, session()));
        open.add(queue);
        if (session().isLive()) {
            queue.connect(session().route);
        }
        return queue;
    }

    private Session session() {
        return Objects.requireNonNull(session, "the controller is not connected");
    }
}
