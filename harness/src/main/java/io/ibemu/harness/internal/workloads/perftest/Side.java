package io.ibemu.harness.internal.workloads.perftest;

import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.core.kapi.packet.Headers;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.harness.internal.workloads.PollingThread;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.MemoryRegion;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.SendRequest;
import io.ibemu.verbs.SharedReceiveQueue;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.IbPd;
import io.ibemu.verbs.kapi.device.IbQp;
import io.ibemu.verbs.kapi.device.VerbsCosts;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import java.util.Arrays;
import java.util.Collections;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a perftest program has on one port: its QPs, its buffer, and the receives that it keeps posted. */
abstract class Side extends PollingThread {
    private static final int PAGE_BYTES = 4096;
    private static final int LINE_BYTES = 64;

    final Program program;
    final Perftest test;
    final PerftestOptions options;
    final Queues queues;
    final IbQp[] qps;
    private final SendRequest[] list;
    private final ReceiveRequest receive = new ReceiveRequest();
    private final MemoryRegion memory;

    private final @Nullable SharedReceiveQueue sharedReceives;
    private final int[] peerQpNumbers;
    private final int receivesPerQp;
    private final int receiveBytes;
    private @Nullable Side peer;
    private long postPs;

    /** @param receives whether the peer's messages consume receives */
    Side(Program program, IbDevice device, int sendDepth, boolean receives) {
        super(
                program.test,
                device,
                program.cpu,
                (int) program.test.options.queues.cqEntries(sendDepth),
                program.test.options.queues.pollBatch);
        this.program = program;
        test = program.test;
        options = test.options;
        queues = options.queues;
        receivesPerQp = receives ? queues.receivesPerQp() : 0;
        receiveBytes = (int) Math.min(
                Integer.MAX_VALUE,
                (long) Collections.max(options.sizes) + (options.type == QueuePair.Type.UD ? Headers.GRH_BYTES : 0));
        list = new SendRequest[queues.sendList];
        Arrays.setAll(list, slot -> new SendRequest());

        IbPd pd = device.allocateProtectionDomain();
        boolean plainWrites = options.operation == Operation.RDMA_WRITE && !options.immediate;
        memory = plainWrites && (options.latency || (test.unreliable && receives))
                ? pd.registerWatched(Integer.MAX_VALUE, this::written)
                : pd.registerLengthOnly(Integer.MAX_VALUE);
        sharedReceives = receives && queues.shared ? pd.createSharedReceiveQueue(queues.rxDepth) : null;
        qps = new IbQp[queues.qps];
        peerQpNumbers = new int[qps.length];
        for (int index = 0; index < qps.length; index++) {
            qps[index] = sharedReceives == null
                    ? pd.createQueuePair(options.type, cq, sendDepth, cq, receivesPerQp)
                    : pd.createQueuePair(options.type, cq, sendDepth, cq, sharedReceives);
        }
        if (queues.sleeps) {
            DeviceProfile profile = device.profile();
            Task waking = Task.of("ibv_get_cq_event", cpu(), Priority.THREAD, profile.picos("verbs.event"), this::wake);
            cq.onInterrupt(
                    Task.of(cq.name(), cpu(), Priority.INTERRUPT, profile.picos("host.interrupt"), waking::wake)::wake);
        }
    }

    /** A plain write of the peer's has landed, in a latency test or over UC. */
    abstract void written();

    void start(Round round) {
        int bytes = round.sizeBytes;
        boolean inline =
                bytes <= options.inlineBytes && DeviceDefaults.of(device).inlines();
        for (SendRequest request : list) {
            request.send(0, memory, 0, bytes);
            request.operation = options.operation;
            request.hasImmediate = options.immediate;
            request.inline = inline;
        }
        VerbsCosts costs = device.costs();
        long copyPs = inline && bytes <= costs.maxInlineBytes() ? costs.inlineCopyPs(bytes) : 0;
        postPs = costs.postSendsPs(list.length) + list.length * copyPs;
        wake();
    }

    /** Learns the peer's address, buffer and QPs, and fills the receive queues, all before the clock starts. */
    final void meet(Side peer, PathRecord path, int qkey) {
        this.peer = peer;
        for (SendRequest request : list) {
            request.remote(peer.memory.address(), peer.memory.rkey()).to(path, 0, qkey);
        }
        for (int index = 0; index < qps.length; index++) {
            peerQpNumbers[index] = peer.qps[index].number();
            postReceives(index, receivesPerQp);
        }
    }

    final Side peer() {
        return Objects.requireNonNull(peer);
    }

    final int completionsWaiting() {
        return cq.size();
    }

    final IbDevice device() {
        return device;
    }

    /** The cost of posting one list, which has a single request unless {@code -l} says otherwise. */
    final long postPs() {
        return postPs;
    }

    /** Aims a request of the next list, which is the QP's message of some number, where that matters. */
    final void aim(int slot, int index, long number) {
        if (options.atomic) {
            // Each QP goes round the cache lines of its own page. A list keeps the addresses that it was built with.
            long line = list.length > 1 ? slot : number;
            list[slot].remoteAddress =
                    peer().memory.address() + (long) index * PAGE_BYTES + line * LINE_BYTES % PAGE_BYTES;
        }
    }

    /** Sets what differs among the requests of the next list. */
    final void prepare(int slot, int index, long id, boolean signalled) {
        list[slot].id = id;
        list[slot].signalled = signalled;
        list[slot].remoteQp = peerQpNumbers[index];
    }

    final void postList(int index) {
        if (qps[index].postSend(list, list.length) < list.length) {
            throw new IllegalStateException(device.name() + " posted to a full send queue");
        }
    }

    /** Counts a completion if it is a receive, and tells whether it is. Its id is the index of the QP that posted it. */
    final boolean takeReceive(Completion completion) {
        boolean isReceive = completion.operation.isReceive();
        if (isReceive) {
            program.received().add(1, test.nowPs());
        }
        return isReceive;
    }

    final void postReceives(int index, int count) {
        receive.into(index, memory, 0, receiveBytes);
        for (int i = 0; i < count; i++) {
            if (sharedReceives == null) {
                qps[index].postReceive(receive);
            } else {
                sharedReceives.postReceive(receive);
            }
        }
    }
}
