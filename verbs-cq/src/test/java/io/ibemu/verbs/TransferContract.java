package io.ibemu.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.verbs.QueuePair.Retries;
import io.ibemu.verbs.VerbsException.Errno;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sends, writes and reads arrive whole. */
abstract class TransferContract extends TwoHosts {
    TransferContract(Supplier<Cluster> start) {
        super(start);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 4096, 4097, 100_001})
    void aSendArrivesWhole(int bytes) {
        connect(Retries.DEFAULT);
        b.receive(2, 0, REGION_BYTES);
        SendRequest request = new SendRequest().send(1, a.memory, 0, bytes / 3);
        request.second.set(a.memory, bytes / 3, bytes - bytes / 3);
        request.hasImmediate = true;
        request.immediate = 42;
        a.post(request);
        Completion received = b.expect(2, Status.SUCCESS);
        a.expect(1, Status.SUCCESS);
        assertThat(List.of(received.bytes, received.immediate, received.slid))
                .containsExactly(bytes, 42, a.device.lid());
        assertCopied(a, 0, b, 0, bytes);
        assertThat(b.memory.buffer().get(bytes)).isZero();
    }

    @Test
    void aListIsPostedAsFarAsTheQueueHasRoom() {
        connect(Retries.DEFAULT);
        assertThat(a.qp.postSend(writes(10), 10)).isEqualTo(8);
        for (int id = 0; id < 8; id++) {
            a.expect(id, Status.SUCCESS);
        }
        assertCopied(a, 0, b, 0, 8 * 64);
        assertThat(b.memory.buffer().getLong(8 * 64)).isZero();
    }

    @Test
    void aListIsPostedUpToAMalformedRequest() {
        connect(Retries.DEFAULT);
        SendRequest[] requests = writes(3);
        assertThatThrownBy(() -> a.qp.postSend(requests, 4)).isInstanceOf(VerbsException.class);
        requests[1].operation = Operation.RECEIVE;
        assertThatThrownBy(() -> a.qp.postSend(requests, 3)).isInstanceOf(VerbsException.class);
        a.expect(0, Status.SUCCESS);
        a.post(requests[2]);
        a.expect(2, Status.SUCCESS);
    }

    private SendRequest[] writes(int count) {
        SendRequest[] requests = new SendRequest[count];
        for (int id = 0; id < count; id++) {
            requests[id] = new SendRequest()
                    .write(id, a.memory, 64L * id, 64)
                    .remote(b.memory.address() + 64L * id, b.memory.rkey());
        }
        return requests;
    }

    @Test
    void whatWasWrittenIsReadBack() {
        connect(Retries.DEFAULT);
        a.post(new SendRequest().write(1, a.memory, 0, 50_000).remote(b.memory.address() + 10, b.memory.rkey()));
        a.post(new SendRequest().read(2, a.memory, 60_000, 50_000).remote(b.memory.address() + 10, b.memory.rkey()));
        a.expect(1, Status.SUCCESS);
        a.expect(2, Status.SUCCESS);
        assertCopied(a, 0, b, 10, 50_000);
        assertCopied(a, 0, a, 60_000, 50_000);
        assertThat(b.cq.poll(new Completion())).isFalse();
    }

    @Test
    void unsignalledSendsHoldTheirSlotsUntilASignalledOneCompletes() {
        connect(Retries.DEFAULT);
        SendRequest write = new SendRequest().write(0, a.memory, 0, 8).remote(b.memory.address(), b.memory.rkey());
        write.signalled = false;
        IntStream.range(0, 7).forEach(i -> a.post(write));
        cluster.sleep(Duration.ofMillis(5));
        write.id = 8;
        write.signalled = true;
        a.post(write);
        a.expect(8, Status.SUCCESS);
        write.signalled = false;
        IntStream.range(0, 8).forEach(i -> a.post(write));
        cluster.sleep(Duration.ofMillis(5));
        assertThat(a.qp.postSend(write)).isFalse();
        assertThat(a.cq.poll(new Completion())).isFalse();
    }

    @Test
    void aSendWaitsForALateReceive() {
        connect(Retries.DEFAULT);
        a.send(1, 9000);
        cluster.sleep(Duration.ofMillis(10));
        assertThat(a.cq.poll(new Completion())).isFalse();
        b.receive(2, 0, 9000);
        b.expect(2, Status.SUCCESS);
        a.expect(1, Status.SUCCESS);
    }

    @Test
    void aDatagramLandsAfterRoomForAGrhAndOneWithNoReceiveIsLost() {
        a.openDatagram();
        b.openDatagram();
        b.receive(7, 0, 140);
        PathRecord path = a.device.pathTo(b.device.lid());
        a.post(new SendRequest().send(1, a.memory, 500, 100).to(path, b.qp.number(), 8));
        a.post(new SendRequest().send(2, a.memory, 0, 100).to(path, b.qp.number(), 7));
        a.post(new SendRequest().send(3, a.memory, 900, 100).to(path, b.qp.number(), 7));
        a.post(new SendRequest().send(4, a.memory, 0, 20_000).to(path, b.qp.number(), 7));
        List.of(1, 2, 3).forEach(id -> a.expect(id, Status.SUCCESS));
        a.expect(4, Status.LOCAL_LENGTH_ERROR);
        Completion received = b.expect(7, Status.SUCCESS);
        assertThat(List.of(received.bytes, received.sourceQp)).containsExactly(140, a.qp.number());
        assertCopied(a, 0, b, 40, 100);
        assertThat(b.cq.poll(new Completion())).isFalse();
    }

    @Test
    void aGlobalDatagramBringsItsGrh() {
        a.openDatagram();
        b.openDatagram();
        b.receive(1, 0, 140);
        b.receive(2, 200, 140);
        SendRequest request = new SendRequest()
                .send(1, a.memory, 0, 100)
                .to(a.device.pathTo(b.device.lid()).withSl(3), b.qp.number(), 7);
        request.global = true;
        request.solicited = true;
        a.post(request);
        request.global = false;
        request.solicited = false;
        a.post(request);
        Completion global = b.expect(1, Status.SUCCESS);
        assertThat(List.of(global.hasGrh, global.solicited, global.sl)).containsExactly(true, true, 3);
        long prefix = b.device.queryPort().gidPrefix();
        long[] gids = new long[4];
        b.memory.buffer().position(8).asLongBuffer().get(gids);
        assertThat(gids)
                .containsExactly(
                        prefix, a.device.port().guid(), prefix, b.device.port().guid());
        assertCopied(a, 0, b, 40, 100);
        Completion local = b.expect(2, Status.SUCCESS);
        assertThat(List.of(local.hasGrh, local.solicited)).containsExactly(false, false);
        assertThat(b.memory.buffer().slice(200, 40)).isEqualTo(ByteBuffer.allocate(40));
    }

    @Test
    void aSharedReceiveQueueServesItsQps() {
        SharedReceiveQueue shared = b.pd.createSharedReceiveQueue(1);
        b.qp = b.pd.createQueuePair(QueuePair.Type.RC, b.cq, 1, b.cq, shared);
        connect(Retries.DEFAULT);
        assertThat(shared.postReceive(new ReceiveRequest().into(5, b.memory, 0, 8)))
                .isTrue();
        assertThat(shared.postReceive(new ReceiveRequest().into(6, b.memory, 0, 8)))
                .isFalse();
        a.send(1, 8);
        assertThat(b.expect(5, Status.SUCCESS).qpNumber).isEqualTo(b.qp.number());
    }

    @Test
    void theLongestListsAreGatheredAndScatteredInOrder() {
        connect(Retries.DEFAULT);
        int count = a.device.limits().maxSegments();
        SendRequest send = new SendRequest();
        ReceiveRequest receive = new ReceiveRequest();
        for (int i = 0; i < count; i++) {
            send.and(a.memory, 1000L * (count - 1 - i), 700);
            receive.and(b.memory, 1100L * i, 700);
        }

        assertThat(b.qp.postReceive(receive)).isTrue();
        a.post(send);

        assertThat(b.expect(0, Status.SUCCESS).bytes).isEqualTo(700 * count);
        for (int i = 0; i < count; i++) {
            assertCopied(a, 1000 * (count - 1 - i), b, 1100 * i, 700);
        }
        assertRefused(Errno.EINVAL, () -> a.post(send.and(a.memory, 0, 1)));
        assertRefused(Errno.EINVAL, () -> b.qp.postReceive(receive.and(b.memory, 0, 1)));
    }

    @Test
    void aRegionCanLieOverTheCallersOwnBuffer() {
        connect(Retries.DEFAULT);
        ByteBuffer own = ByteBuffer.allocateDirect(300);
        MemoryRegion region = b.pd.registerMemory(own.position(100).limit(200), Access.values());

        a.post(a.write(1, b, 100).remote(region.address(), region.rkey()));
        a.expect(1, Status.SUCCESS);

        assertThat(region.length()).isEqualTo(100);
        assertThat(own).isEqualTo(a.memory.buffer().limit(100));
        assertThat(own.clear().slice(0, 100)).isEqualTo(own.slice(200, 100)).isEqualTo(ByteBuffer.allocate(100));
        assertThat(b.pd.registerMemory(own.asReadOnlyBuffer(), Access.REMOTE_READ)
                        .length())
                .isEqualTo(300);
        assertRefused(Errno.EINVAL, () -> b.pd.registerMemory(own.asReadOnlyBuffer(), Access.LOCAL_WRITE));
        assertRefused(Errno.EINVAL, () -> b.pd.registerMemory(ByteBuffer.allocate(8)));
        assertRefused(Errno.EINVAL, () -> b.pd.registerMemory(own.slice(0, 0)));
    }

    @Test
    void inlineDataIsBoundedCopiedAtThePostAndNeedsNoKey() {
        connect(Retries.DEFAULT);
        int most = a.qp.query().capabilities().maxInlineBytes();
        ByteBuffer posted =
                ByteBuffer.allocate(most).put(a.memory.buffer().limit(most)).flip();
        SendRequest request = new SendRequest().send(1, a.memory, 0, most / 2).and(a.memory, most / 2, most - most / 2);
        request.inline = true;
        request.first.lkey = 0;

        // It waits for its receive, and so is sent again after its memory has changed.
        a.post(request);
        a.memory.buffer().put(new byte[most]);
        settle();
        b.receive(2, 0, most);

        b.expect(2, Status.SUCCESS);
        assertThat(b.memory.buffer().limit(most)).isEqualTo(posted);
        assertRefused(Errno.EINVAL, () -> a.post(request.send(3, a.memory, 0, most + 1)));
        assertRefused(Errno.EINVAL, () -> a.post(request.send(3, b.memory, 0, 1)));
    }

    @Test
    void aFenceHoldsAWriteBackUntilTheReadBeforeItHasLanded() {
        connect(Retries.DEFAULT);
        SendRequest read = a.at(0, new SendRequest().read(1, b.memory, 0, 50_000));
        SendRequest write = a.at(60_000, new SendRequest().write(2, b.memory, 0, 50_000));
        write.fence = true;

        b.qp.postSend(new SendRequest[] {read, write}, 2);
        b.expect(1, Status.SUCCESS);
        b.expect(2, Status.SUCCESS);

        assertCopied(a, 0, a, 60_000, 50_000);
    }

    @Test
    void aSlotIsFreeOnlyOnceItsCompletionHasBeenPolled() {
        connect(QueuePair.Type.RC, 1);
        b.receive(2, 0, 8);
        a.send(1, 8);
        settle();

        assertThat(a.qp.postSend(new SendRequest())).isFalse();
        assertThat(b.qp.postReceive(new ReceiveRequest())).isFalse();
        a.expect(1, Status.SUCCESS);
        b.expect(2, Status.SUCCESS);
        b.receive(4, 0, 8);
        a.send(3, 8);
    }

    @Test
    void aQpThatIsClosedGivesItsSlotsBackToItsSharedQueue() {
        SharedReceiveQueue shared = b.pd.createSharedReceiveQueue(1);
        b.qp = b.pd.createQueuePair(QueuePair.Type.RC, b.cq, 0, b.cq, shared);
        connect(Retries.DEFAULT);
        ReceiveRequest receive = new ReceiveRequest().into(5, b.memory, 0, 8);
        shared.postReceive(receive);
        a.send(1, 8);
        a.expect(1, Status.SUCCESS);

        assertRefused(Errno.EBUSY, shared::close);
        b.qp.close();

        assertThat(b.cq.poll(new Completion())).isFalse();
        assertThat(List.of(shared.postReceive(receive), shared.postReceive(receive)))
                .containsExactly(true, false);
        shared.close();
        assertRefused(Errno.EINVAL, () -> shared.postReceive(receive));
    }

    @Test
    void aResetTakesOnlyItsOwnCompletionsOutOfTheCq() {
        QueuePair other = a.pd.createQueuePair(QueuePair.Type.UD, a.cq, 0, a.cq, 8);
        List<QueuePair> qps = List.of(a.qp, other);
        qps.forEach(QueuePair::toError);
        for (int id = 0; id < 12; id++) {
            qps.get(id % 2).postReceive(new ReceiveRequest().into(id, a.memory, 0, 8));
            settle();
        }

        a.qp.reset();

        IntStream.range(0, 6).forEach(i -> a.expect(2L * i + 1, Status.FLUSHED));
        assertThat(a.cq.poll(new Completion())).isFalse();
        a.qp.toInit(Subnet.DEFAULT_PKEY, 0);
        IntStream.range(0, 8).forEach(id -> a.receive(id, 0, 8));
    }

    @Test
    void aQKeyWithItsTopBitSetStandsForTheSendersOwn() {
        a.openDatagram();
        b.openDatagram();
        b.receive(2, 0, 48);

        a.post(new SendRequest().send(1, a.memory, 0, 8).to(a.device.pathTo(b.device.lid()), b.qp.number(), 1 << 31));

        b.expect(2, Status.SUCCESS);
    }
}
