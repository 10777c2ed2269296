package io.ibemu.ipoib.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.event.FaultKind;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Trace;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.ipoib.internal.Rig;
import io.ibemu.ipoib.internal.ip.IpStack;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetDeviceTest {
    private static final String CONNECTED = "ipoib.mode=connected";

    @ParameterizedTest
    @CsvSource({"BEFORE, 64", "CURRENT, 128"})
    void theQueueStopsAtItsSizeHoldsTwiceThatAndWakesAtHalf(Revision revision, int entries) {
        Rig rig = introduced(revision);
        NetDevice net = rig.net(0);
        long before = net.counters.txPackets;
        rig.burst(0, rig.net(1).address(), 3 * entries + 5, 2000);
        assertThat(net.channels.first.queue.outstanding()).isEqualTo(entries);
        assertThat(net.channels.first.queue.waiting()).isEqualTo(2 * entries);
        assertThat(rig.kernel.hostLoop().trace().drops(DropCause.TX_QUEUE)).isEqualTo(5);

        rig.until(() -> net.channels.first.queue.outstanding() <= entries / 2);
        assertThat(net.channels.first.queue.waiting())
                .as("none was posted while it was stopped")
                .isEqualTo(2 * entries);
        assertThat(rig.audit()).as("and now it is awake").isEmpty();
        rig.pass(10 * Time.MILLISECOND);
        assertThat(net.counters.txPackets - before).isEqualTo(3L * entries);
        assertThat(rig.readings(0).get(Metric.TX_QUEUE_DROPS)).isEqualTo(5);
        assertThat(rig.readings(0).get(Metric.SEND_RING_SIZE)).isEqualTo(entries);
        assertThat(rig.readings(0).get(Metric.TX_QUEUE_STOPPED)).isPositive();
    }

    @Test
    void txqueuelenIsWhatMayWaitForTheRing() {
        Rig rig = introduced(Revision.CURRENT, "ipoib.txqueuelen=10");
        rig.burst(0, rig.net(1).address(), 128 + 10 + 3, 2000);

        assertThat(rig.net(0).channels.first.queue.waiting()).isEqualTo(10);
        assertThat(rig.readings(0).get(Metric.TX_QUEUE_DROPS)).isEqualTo(3);
    }

    @Test
    void theWatchdogBarksEachSecondAtAQueueThatStaysStopped() {
        Rig rig = introduced(Revision.CURRENT);
        rig.net(0).interruptCpu().stall(2500 * Time.MILLISECOND);
        rig.burst(0, rig.net(1).address(), 128, 10);
        rig.pass(10 * Time.SECOND);
        assertThat(rig.log(0))
                .containsExactly(
                        "ib0: transmit timeout: latency 1000 msecs, 128 sends outstanding",
                        "ib0: transmit timeout: latency 2000 msecs, 128 sends outstanding");
    }

    @ParameterizedTest
    @CsvSource({"BEFORE, 128", "CURRENT, 256"})
    void theRingIsTheBurstThatAnInterfaceAbsorbsWhileItIsNotPolling(Revision revision, int entries) {
        Rig rig = introduced(revision);
        long before = rig.net(1).counters.rxPackets;
        rig.net(1).interruptCpu().stall(5 * Time.MILLISECOND);
        rig.burst(0, rig.net(1).address(), entries + 30, 10);
        rig.pass(10 * Time.MILLISECOND);
        assertThat(rig.net(1).counters.rxPackets - before).isEqualTo(entries);
        assertThat(rig.net(1).receiveRingDrops()).isEqualTo(30);
        assertThat(rig.net(1).counters.rxDropped).isZero();
        assertThat(rig.readings(1).where()).isEqualTo("node1 ib0");
        assertThat(rig.readings(1).get(Metric.RX_RING_DROPS)).isEqualTo(30);
        assertThat(rig.readings(1).get(Metric.RECV_RING_SIZE)).isEqualTo(entries);
    }

    @Test
    void napiRunsInASoftirqAndTheOldDriverInItsInterrupt() {
        assertThat(introduced(Revision.PATCH).net(1).interruptCpu().busyPs(Task.Priority.SOFTIRQ))
                .isZero();
        assertThat(introduced(Revision.CURRENT).net(1).interruptCpu().busyPs(Task.Priority.SOFTIRQ))
                .isPositive();
    }

    @Test
    void moderationSavesInterrupts() {
        assertThat(interruptsForSpacedPackets()).isEqualTo(40);
        assertThat(interruptsForSpacedPackets("ipoib.rx_usecs=500", "ipoib.rx_frames=10"))
                .isEqualTo(4);
    }

    @Test
    void threePacketsWaitForAPath() {
        Rig rig = new Rig(2, Revision.CURRENT);
        rig.burst(0, rig.net(1).address(), 10, 10);
        rig.pass(Time.MILLISECOND);
        assertThat(rig.net(0).counters.txDropped).isEqualTo(7);
        assertThat(rig.net(1).counters.rxPackets).as("with the ARP request").isEqualTo(1 + 3);
    }

    @Test
    void arpGivesUpAfterThreeRequests() {
        Rig rig = new Rig(2, Revision.CURRENT);
        rig.burst(0, rig.net(1).address() + 100, 2, 10);
        rig.pass(10 * Time.SECOND);
        assertThat(rig.net(1).counters.rxPackets).isEqualTo(3);
        assertThat(rig.net(0).counters.txDropped).isEqualTo(2);
        assertThat(rig.stacks.get(0).buffers().inUse()).isZero();
    }

    @Test
    void sixtyFourBroadcastsWaitForTheJoin() {
        Rig rig = new Rig(2, Revision.CURRENT);
        rig.net(0).stop();
        rig.until(() -> rig.net(0).state() == NetDevice.State.DOWN);
        rig.net(0).open();
        rig.burst(0, Ipv4.BROADCAST, 70, 10);
        rig.pass(Time.MILLISECOND);
        assertThat(rig.net(0).counters.txDropped).isEqualTo(6);
        assertThat(rig.net(1).counters.rxPackets).isEqualTo(64);
    }

    @Test
    void aPacketThatIsTooLongIsBothAnErrorAndADrop() {
        Rig rig = introduced(Revision.CURRENT);
        rig.net(0).transmit(rig.stacks.get(0).newPacket(Ipv4.UDP, rig.net(1).address(), 2025));
        assertThat(rig.net(0).counters.txErrors).isOne();
        assertThat(rig.net(0).counters.txDropped).isOne();
        assertThat(rig.log(0)).containsExactly("ib0: packet len 2049 (> 2048) too long to send, dropping");
    }

    @Test
    void aCompletionPastTheRingIsIgnoredWithAWarning() {
        Rig rig = introduced(Revision.CURRENT);
        rig.net(0).channels.first.completions.handle(completion(WorkId.RECEIVE | 256));
        rig.net(0).channels.first.completions.handle(completion(128));
        assertThat(rig.log(0))
                .containsExactly(
                        "ib0: recv completion event with wrid 256 (> 256)",
                        "ib0: send completion event with wrid 128 (> 128)");
        assertThat(rig.audit()).isEmpty();
    }

    @Test
    void theAccountsNoticeALeakAndADoubleFree() {
        Rig rig = introduced(Revision.CURRENT);
        NetBuffer stray = rig.net(0).buffers.take(10);
        assertThat(rig.audit()).containsExactly("node0 ib0: 1 packet buffers are in use, and 0 have an owner");
        rig.net(0).buffers.free(stray);
        assertThatThrownBy(() -> rig.net(0).buffers.free(stray)).hasMessageContaining("freed twice");
        assertThatThrownBy(() -> rig.net(0).channels.first.completions.handle(completion(0)))
                .hasMessageContaining("completed twice");
        rig.net(0).channels.first.completions.handle(completion(WorkId.RECEIVE | 9));
        assertThat(rig.audit())
                .as("a failed receive is not posted again")
                .containsExactly("node0 ib0: 255 of 256 receives are posted");
        assertThatThrownBy(() -> rig.net(0).channels.first.completions.handle(completion(WorkId.RECEIVE | 9)))
                .hasMessageContaining("freed twice");
    }

    @Test
    void aStopGivesUpAfterFiveSecondsAndTheInterfaceStillWorksLater() {
        Rig rig = introduced(Revision.PATCH);
        NetDevice net = rig.net(0);
        net.interruptCpu().stall(8 * Time.SECOND);
        rig.burst(0, rig.net(1).address(), 3, 10);
        long startPs = rig.kernel.nowPs();
        net.stop();
        rig.until(() -> net.state() == NetDevice.State.DOWN);
        assertThat(rig.kernel.nowPs() - startPs).isEqualTo(5 * Time.SECOND);
        assertThat(rig.log(0)).endsWith("ib0: timing out; 3 sends 128 receives not completed");
        net.open();
        rig.pass(4 * Time.SECOND);
        assertDelivers(rig, 1, 0);
    }

    @Test
    void theFirstRnrNakEndsAConnectionAndLaterTrafficMakesAnother() {
        Rig rig = introduced(Revision.CURRENT, CONNECTED, "ib_ipoib.recv_queue_size=4");
        long before = rig.net(1).counters.rxPackets;
        rig.net(1).interruptCpu().stall(Time.MILLISECOND);
        rig.burst(0, rig.net(1).address(), 10, 30_000);
        rig.pass(5 * Time.MILLISECOND);
        assertThat(rig.net(1).counters.rxPackets - before).isEqualTo(4);
        assertThat(rig.net(0).counters.connectionFailures).isOne();
        assertThat(rig.net(1).receiveRingDrops()).isOne();
        assertDelivers(rig, 0, 1);
    }

    @Test
    void aBounceIsTracedAsAFault() {
        Rig rig = introduced(Revision.CURRENT);
        List<Integer> faults = new ArrayList<>();
        rig.kernel.hostLoop().trace().listen((timePs, kind, node, subject, detail, value) -> {
            if (kind == Trace.Kind.FAULT) {
                faults.add(detail);
            }
        });
        rig.stacks.get(0).bounce(Time.MILLISECOND);
        assertThat(rig.net(0).hasCarrier()).isFalse();
        rig.pass(2 * Time.MILLISECOND);
        assertThat(faults).containsExactly(FaultKind.INTERFACE_STOP.ordinal());
        assertDelivers(rig, 0, 1);
    }

    /** The accounts are checked after every event. Then the faults end, and all must drain and work again. */
    @Property(tries = 150)
    void nothingLeaksAndEveryQueueWakesUnderAnyOrderOfTrafficErrorsAndStops(
            @ForAll Revision revision,
            @ForAll boolean connected,
            @ForAll boolean tinyRing,
            @ForAll boolean mlx5,
            @ForAll long seed) {
        Rig rig = new Rig(
                mlx5 ? "connectx-5" : "connectx-2",
                3,
                revision,
                connected && revision == Revision.CURRENT ? CONNECTED : "ipoib.mode=datagram",
                "ib_ipoib.recv_queue_size=" + (tinyRing ? 2 : 64),
                "ipoib.rx_ring=" + (tinyRing ? 16 : 64),
                "ipoib.tx_ring=64");
        Random random = new Random(seed);
        for (int step = 0; step < 40; step++) {
            disturb(rig, random);
            long untilPs = rig.kernel.nowPs() + (Time.NANOSECOND << random.nextInt(22));
            while (rig.kernel.hostLoop().step(untilPs)) {
                List<String> faults = rig.audit();
                if (!faults.isEmpty()) {
                    Assertions.fail(faults.toString());
                }
            }
        }
        for (int host = 0; host < 3; host++) {
            rig.testbed.wire().faults().setCorruption(rig.port(host), 0);
            // A stall waits for its core's next slice.
            Task.of("nothing", rig.net(host).interruptCpu(), Task.Priority.THREAD, 0, () -> {})
                    .wake();
        }
        rig.pass(400 * Time.SECOND);
        for (IpStack stack : rig.stacks) {
            assertThat(stack.net().heldPackets()).isZero();
            stack.bounce(0);
        }
        rig.pass(10 * Time.MILLISECOND);
        assertDelivers(rig, 0, 1);
        assertDelivers(rig, 1, 2);
        assertDelivers(rig, 2, 0);
    }

    private static void disturb(Rig rig, Random random) {
        int host = random.nextInt(3);
        NetDevice net = rig.net(host);
        int peer = rig.net((host + 1 + random.nextInt(2)) % 3).address();
        switch (random.nextInt(16)) {
            case 0 -> net.stop();
            case 1, 2 -> net.open();
            case 3 -> rig.stacks.get(host).bounce(random.nextInt(100) * Time.MICROSECOND);
            case 4 -> net.interruptCpu().stall(Time.MICROSECOND << random.nextInt(24));
            case 5 -> rig.testbed.wire().faults().setCorruption(rig.port(host), random.nextInt(3) / 10.0);
            case 6 -> {
                if (net.hasCarrier()) {
                    net.channels
                            .open
                            .get(random.nextInt(net.channels.open.size()))
                            .qp
                            .toError();
                }
            }
            case 7 -> rig.burst(host, Ipv4.BROADCAST, random.nextInt(80), 10);
            case 8, 9 -> rig.burst(host, peer, random.nextInt(4), random.nextInt(65_000));
            default -> rig.burst(host, peer, random.nextInt(400), random.nextInt(100));
        }
    }

    private static void assertDelivers(Rig rig, int from, int to) {
        rig.introduce(from, to);
        long before = rig.net(to).counters.rxBytes;
        rig.burst(from, rig.net(to).address(), 1, 1000);
        rig.pass(Time.MILLISECOND);
        assertThat(rig.net(to).counters.rxBytes - before).isEqualTo(1028);
        assertThat(rig.audit()).isEmpty();
    }

    private static long interruptsForSpacedPackets(String... settings) {
        Rig rig = introduced(Revision.CURRENT, settings);
        rig.pass(5 * Time.MILLISECOND);
        long before = rig.net(1).counters.interrupts;
        for (int i = 0; i < 40; i++) {
            rig.burst(0, rig.net(1).address(), 1, 10);
            rig.pass(40 * Time.MICROSECOND);
        }
        return rig.net(1).counters.interrupts - before;
    }

    private static Rig introduced(Revision revision, String... settings) {
        Rig rig = new Rig(2, revision, settings);
        rig.introduce(0, 1);
        return rig;
    }

    private static Completion completion(long id) {
        Completion completion = new Completion();
        completion.id = id;
        completion.status = Status.FLUSHED;
        return completion;
    }
}
