package io.ibemu.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.subnet.PathRecord;
import io.ibemu.verbs.QueuePair.Capabilities;
import io.ibemu.verbs.QueuePair.Retries;
import io.ibemu.verbs.QueuePair.State;
import io.ibemu.verbs.VerbsException.Errno;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Completion events, asynchronous events and queries. */
abstract class EventContract extends TwoHosts {
    EventContract(Supplier<Cluster> start) {
        super(start);
    }

    @Test
    void armingGivesOneEventAndSolicitedArmingSkipsTheRest() {
        connect(Retries.DEFAULT);
        AtomicInteger events = new AtomicInteger();
        b.cq.onEvent(events::incrementAndGet);
        List.of(1, 2, 3).forEach(id -> b.receive(id, 0, 8));
        assertThat(b.cq.arm(true)).isFalse();
        a.send(1, 8);
        a.expect(1, Status.SUCCESS);
        cluster.sleep(Duration.ofMillis(5));
        assertThat(events).hasValue(0);
        assertThat(b.cq.arm(false)).isTrue();
        a.send(2, 8);
        a.send(3, 8);
        assertThat(cluster.await(() -> events.get() > 0, PATIENCE)).isTrue();
        cluster.sleep(Duration.ofMillis(5));
        assertThat(events).hasValue(1);
    }

    @Test
    void aCqThatOverrunsFailsItsQpAndKeepsWhatItHeld() {
        CompletionQueue tiny = a.device.createCompletionQueue(2);
        a.qp = a.pd.createQueuePair(QueuePair.Type.RC, tiny, 8, tiny, 0);
        connect(Retries.DEFAULT);
        List.of(1, 2, 3)
                .forEach(id -> a.post(
                        new SendRequest().write(id, a.memory, 0, 8).remote(b.memory.address(), b.memory.rkey())));
        assertThat(cluster.await(() -> a.qp.state() == State.ERROR, PATIENCE)).isTrue();
        assertThat(tiny.hasOverrun()).isTrue();
        assertThat(tiny.poll(new Completion[] {new Completion(), new Completion(), new Completion()}, 3))
                .isEqualTo(2);
        assertThat(a.expect(AsyncEvent.Type.CQ_ERROR).cq()).isSameAs(tiny);
        assertThat(a.expect(AsyncEvent.Type.QP_FATAL).qp()).isSameAs(a.qp);
    }

    @Test
    void aChannelGivesSolicitedEventsWhichMustBeAcknowledged() {
        CompletionChannel channel = b.device.createCompletionChannel();
        CompletionQueue cq = b.device.createCompletionQueue(8, channel);
        b.qp = b.pd.createQueuePair(QueuePair.Type.RC, cq, 1, cq, 8);
        connect(Retries.DEFAULT);
        List.of(1, 2).forEach(id -> b.receive(id, 0, 8));
        cq.arm(true);
        SendRequest solicited = new SendRequest().send(2, a.memory, 0, 8);
        solicited.solicited = true;

        a.send(1, 8);
        assertThat(channel.await(Duration.ofMillis(5))).isEmpty();
        a.post(solicited);
        assertThat(channel.await(PATIENCE)).containsSame(cq);

        assertThat(channel.poll()).isEmpty();
        b.qp.close();
        assertRefused(Errno.EBUSY, cq::close);
        assertRefused(Errno.EINVAL, () -> cq.acknowledgeEvents(2));
        assertRefused(Errno.EINVAL, () -> a.device.createCompletionQueue(1, channel));
        cq.acknowledgeEvents(1);
        assertRefused(Errno.EBUSY, channel::close);
        cq.close();
        channel.close();
        assertRefused(Errno.EINVAL, channel::poll);
    }

    @Test
    void aFailureCountsAsSolicited() {
        CompletionChannel channel = a.device.createCompletionChannel();
        CompletionQueue cq = a.device.createCompletionQueue(8, channel);
        a.qp = a.pd.createQueuePair(QueuePair.Type.RC, cq, 1, cq, 0);
        connect(Retries.DEFAULT);
        cq.arm(true);

        a.post(a.write(1, a, 8));

        assertThat(channel.await(PATIENCE)).containsSame(cq);
        assertThat(b.expect(AsyncEvent.Type.QP_ACCESS_ERROR).qp()).isSameAs(b.qp);
    }

    @Test
    void aPortTellsOfGoingDownAndComingBack() {
        cluster.failLink(b.device.port());
        b.expect(AsyncEvent.Type.PORT_ERROR);
        assertThat(b.device.queryPort().state()).isEqualTo(PortStatus.State.DOWN);
        cluster.restoreLink(b.device.port());
        b.expect(AsyncEvent.Type.PORT_ACTIVE);

        assertThat(b.device.queryPort().state()).isEqualTo(PortStatus.State.ACTIVE);
        assertThat(b.device.pollEvent()).isEmpty();
        assertThat(a.device.pollEvent()).isEmpty();
    }

    @Test
    void aSharedQueueTellsOnceOfFallingBelowItsLimit() {
        SharedReceiveQueue shared = b.pd.createSharedReceiveQueue(4);
        b.qp = b.pd.createQueuePair(QueuePair.Type.RC, b.cq, 1, b.cq, shared);
        connect(Retries.DEFAULT);
        IntStream.range(0, 4).forEach(id -> shared.postReceive(new ReceiveRequest().into(id, b.memory, 0, 8)));
        shared.setLimit(3);

        a.send(0, 8);
        b.expect(0, Status.SUCCESS);
        assertThat(b.device.pollEvent()).isEmpty();
        a.send(1, 8);
        a.send(2, 8);
        assertThat(b.expect(AsyncEvent.Type.SRQ_LIMIT_REACHED).srq()).isSameAs(shared);
        b.expect(1, Status.SUCCESS);
        b.expect(2, Status.SUCCESS);
        b.qp.toError();

        assertThat(b.expect(AsyncEvent.Type.QP_LAST_WQE_REACHED).qp()).isSameAs(b.qp);
        assertThat(shared.limit()).isZero();
        assertRefused(Errno.EINVAL, () -> shared.setLimit(5));
    }

    @Test
    void aQpInRtrTellsOfItsFirstPacketUnlessItIsClosedFirst() {
        PathRecord back = b.device.pathTo(a.device.lid());
        for (boolean closes : List.of(false, true)) {
            a.open(QueuePair.Type.RC, 8);
            b.open(QueuePair.Type.RC, 8);
            a.qp.connect(a.device.pathTo(b.device.lid()), b.qp.number(), Retries.DEFAULT);
            b.qp.toInit(back.pkey(), 0);
            b.qp.toReadyToReceive(back, a.qp.number(), 0, Retries.DEFAULT);
            a.post(a.write(1, b, 8));
            a.expect(1, Status.SUCCESS);
            if (closes) {
                b.qp.close();
            } else {
                b.expect(AsyncEvent.Type.COMMUNICATION_ESTABLISHED);
            }
            assertThat(b.device.pollEvent()).isEmpty();
        }
    }

    @Test
    void aResizedCqKeepsItsCompletions() {
        connect(Retries.DEFAULT);
        IntStream.range(0, 3).forEach(id -> a.post(a.write(id, b, 8)));
        a.expect(0, Status.SUCCESS);
        settle();

        assertRefused(Errno.EINVAL, () -> a.cq.resize(1));
        a.cq.resize(2);
        assertThat(a.cq.capacity()).isEqualTo(2);
        a.cq.resize(1000);
        IntStream.range(3, 9).forEach(id -> a.post(a.write(id, b, 8)));

        IntStream.range(1, 9).forEach(id -> a.expect(id, Status.SUCCESS));
    }

    @Test
    void queriesGiveWhatWasSetAndWhatHasHappened() {
        Capabilities asked = new Capabilities(3, 4, 1, 2, 0);
        a.qp = a.pd.createQueuePair(QueuePair.Type.RC, a.cq, a.cq, asked, null);
        a.qp.allow(Access.REMOTE_READ);
        a.qp.limitReads(2, 3);
        assertThat(a.qp.query().peer()).isNull();
        Retries retries = new Retries(15, 6, 5, 4);
        connect(retries);
        PathRecord path = a.device.pathTo(b.device.lid());

        a.post(a.write(1, b, 2 * path.mtuBytes() + 1));
        a.expect(1, Status.SUCCESS);

        QueuePair.Peer peer = new QueuePair.Peer(path.dlid(), path.sl(), path.mtuBytes(), b.qp.number());
        assertThat(a.qp.query())
                .isEqualTo(new QueuePair.Attributes(
                        QueuePair.Type.RC,
                        State.RTS,
                        asked,
                        path.pkey(),
                        0,
                        Set.of(Access.REMOTE_READ),
                        peer,
                        3,
                        0,
                        retries,
                        2,
                        3));
        assertThat(b.qp.query().receivePsn()).isEqualTo(3);
        assertThat(a.device.queryPort())
                .extracting(PortStatus::lid, PortStatus::rate, PortStatus::pkeys, PortStatus::mtuBytes)
                .containsExactly(a.device.lid(), a.device.port().rate(), List.of(0xffff), path.mtuBytes());
        assertThat(a.device.query().nodeGuid()).isEqualTo(a.device.port().node().guid());
    }
}
