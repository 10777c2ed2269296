package io.ibemu.harness.internal.cluster.live.verbs;

import io.ibemu.harness.internal.cluster.live.link.Corruption;
import io.ibemu.harness.internal.cluster.live.link.Handles;
import io.ibemu.harness.internal.cluster.live.link.Work;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.SendRequest;
import io.ibemu.verbs.VerbsException;

/** Posts the records of a process's rings. The library has refused what the queue cannot take, so the device never does. */
public final class Posts {
    /** By {@code enum ibv_wr_opcode}. */
    private static final Operation[] OPERATIONS = {
        Operation.RDMA_WRITE,
        Operation.RDMA_WRITE,
        Operation.SEND,
        Operation.SEND,
        Operation.RDMA_READ,
        Operation.COMPARE_AND_SWAP,
        Operation.FETCH_AND_ADD
    };

    private static final int WRITE_WITH_IMMEDIATE = 1;
    private static final int SEND_WITH_IMMEDIATE = 3;
    private static final int FIRST_ATOMIC = 5;

    // Of enum ibv_send_flags.
    private static final int FENCE = 1;
    private static final int SIGNALLED = 2;
    private static final int SOLICITED = 4;
    private static final int INLINE = 8;

    private static final int PERMISSIVE_LID = 0xffff;

    private final Handles handles;
    private final SendRequest send = new SendRequest();
    private final ReceiveRequest receive = new ReceiveRequest();

    public Posts(Handles handles) {
        this.handles = handles;
    }

    /** A bit for each opcode that a transport has. */
    static int opcodesOf(QueuePair.Type type) {
        return switch (type) {
            case RC -> 0b111_1111;
            case UC -> 0b1111;
            case UD -> 0b1100;
        };
    }

    public void send(Work work) {
        UserQp qp = handles.find(work.queue(), UserQp.class);
        int opcode = work.opcode();
        if (qp == null || opcode < 0 || opcode >= OPERATIONS.length) {
            throw new Corruption("a work request");
        }
        send.id = work.id();
        send.operation = OPERATIONS[opcode];
        send.signalled = (work.flags() & SIGNALLED) != 0;
        send.solicited = (work.flags() & SOLICITED) != 0;
        send.inline = (work.flags() & INLINE) != 0;
        send.fence = (work.flags() & FENCE) != 0 && qp.type == QueuePair.Type.RC;
        send.hasImmediate = opcode == WRITE_WITH_IMMEDIATE || opcode == SEND_WITH_IMMEDIATE;
        send.immediate = send.hasImmediate ? work.immediate() : 0;
        send.remote(work.remoteAddress(), work.remoteKey());
        send.compareOrAdd = work.compareOrAdd();
        send.swap = work.swap();
        boolean hasData = readData(work, qp.context.port) && (opcode < FIRST_ATOMIC || holdsResult());
        boolean hasAddress = qp.type != QueuePair.Type.UD || readAddress(work, qp);
        if (!hasData || !hasAddress) {
            spoil();
        }
        try {
            Corruption.unless(qp.post(send), "a work request");
        } catch (VerbsException e) {
            throw new Corruption("a work request");
        }
    }

    public void receive(Work work) {
        Receiver queue = handles.find(work.queue(), Receiver.class);
        if (queue == null) {
            throw new Corruption("a work request");
        }
        receive.id = work.id();
        work.readSegments(receive);
        try {
            Corruption.unless(queue.post(receive), "a work request");
        } catch (VerbsException e) {
            throw new Corruption("a work request");
        }
    }

    private boolean readData(Work work, OpenPort port) {
        if (!send.inline) {
            return work.readSegments(send) <= Integer.MAX_VALUE;
        }
        work.readInline(port.inlineData);
        keepFirstSegment();
        send.first.set(port.inlineRegion, 0, work.dataBytes());
        return true;
    }

    /** An atomic's result takes the start of its first segment. */
    private boolean holdsResult() {
        boolean fits = send.first.bytes >= Long.BYTES;
        keepFirstSegment();
        send.first.bytes = Long.BYTES;
        return fits;
    }

    private boolean readAddress(Work work, UserQp qp) {
        UserAh ah = handles.find(work.ah(), UserAh.class);
        AddressVector to = ah == null || ah.context != qp.context ? null : ah.address;
        send.remoteQp = work.remoteQp() & UserQp.NUMBER_MASK;
        send.qkey = work.remoteKey();
        if (to == null || to.dlid() == 0 || to.dlid() == PERMISSIVE_LID) {
            send.dlid = 1;
            return false;
        }
        send.dlid = to.dlid();
        send.sl = to.sl();
        send.global = to.global();
        return true;
    }

    /** It is too late to refuse a malformed request. With a key that no region has, it fails in its turn, as on hardware. */
    private void spoil() {
        keepFirstSegment();
        send.inline = false;
        send.first.bytes = Long.BYTES;
        send.first.lkey = 0;
    }

    private void keepFirstSegment() {
        for (int i = send.segmentCount() - 1; i > 0; i--) {
            send.segment(i).bytes = 0;
        }
    }
}
