package io.ibemu.ipoib.internal.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.wire.LinkFaults;
import io.ibemu.ipoib.internal.Rig;
import io.ibemu.ipoib.internal.ip.IpStack;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.NetBuffers;
import io.ibemu.ipoib.internal.packet.Tcp;
import io.ibemu.ipoib.kapi.net.TcpConnection;
import io.ibemu.ipoib.kapi.net.TcpSettings;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TcpTest {
    private static final int SEGMENT_BYTES = 2044 - 52;

    private static final TcpSettings WITHOUT_PROBES = TcpSettings.read(Rig.parameters("tcp.early_retrans=0"));

    /** A connection between two hosts, and what its programs have seen. */
    private static final class Transfer implements TcpConnection.User {
        final Rig rig;
        final TcpPair connection;
        boolean connected;
        long receivedBytes;
        String failure;

        Transfer(Rig rig, TcpSettings settings, int callBytes) {
            this.rig = rig;
            connection = new TcpPair(
                    end(rig.stacks.get(0), settings), end(rig.stacks.get(1), settings), 80, callBytes, this);
        }

        static Transfer open(TcpSettings settings) {
            Transfer transfer = new Transfer(new Rig(2, Revision.CURRENT), settings, 1 << 17);
            transfer.rig.until(() -> transfer.connected);
            transfer.rig.pass(Time.MILLISECOND);
            return transfer;
        }

        /** Returns how long the data took to arrive. */
        long move(long bytes) {
            long startPs = rig.kernel.nowPs();
            long total = receivedBytes + bytes;
            connection.write(bytes);
            rig.until(() -> receivedBytes >= total);
            return rig.kernel.nowPs() - startPs;
        }

        /** Loses the packets that the writer's port sends in some places from now, counted from 1. */
        void lose(Integer... places) {
            AtomicInteger count = new AtomicInteger();
            rig.testbed.wire().tap(rig.port(0), (timePs, packet, vl) -> {
                if (List.of(places).contains(count.incrementAndGet())) {
                    loseThisOne();
                }
            });
        }

        /** Loses the packet that a tap on the writer's port is looking at. */
        void loseThisOne() {
            LinkFaults faults = rig.testbed.wire().faults();
            faults.setCorruption(rig.port(0), 1);
            rig.kernel.deviceLoop().after(0, () -> faults.setCorruption(rig.port(0), 0));
        }

        @Override
        public void connected() {
            connected = true;
        }

        @Override
        public void received(int bytes) {
            receivedBytes += bytes;
        }

        @Override
        public void failed(String why) {
            failure = why;
        }

        private static TcpConnection.End end(IpStack stack, TcpSettings settings) {
            return new TcpConnection.End(stack, stack.nextCpu(), settings);
        }
    }

    @Test
    void aLossInTheMiddleIsMendedWithoutATimeOut() {
        Transfer transfer = Transfer.open(TcpSettings.DEFAULT);
        transfer.lose(20, 22, 23);
        assertThat(transfer.move(100 * SEGMENT_BYTES)).isLessThan(2 * Time.MILLISECOND);
        assertThat(transfer.connection.retransmittedSegments()).isEqualTo(3);
        assertThat(transfer.connection.timeouts()).isZero();
    }

    @Test
    void aBurstOfLossesAndALostRetransmissionAreMendedInAFewRoundTrips() {
        Transfer transfer = Transfer.open(TcpSettings.DEFAULT);
        transfer.move(300 * SEGMENT_BYTES);
        Set<Integer> sequences = new HashSet<>();
        AtomicInteger resends = new AtomicInteger();
        transfer.rig.testbed.wire().tap(transfer.rig.port(0), (timePs, packet, vl) -> {
            boolean first = sequences.add(ByteBuffer.wrap(packet.data()).getInt(Ipv4.PAYLOAD + 4));
            if (first ? sequences.size() / 10 == 5 : resends.incrementAndGet() == 1) {
                transfer.loseThisOne();
            }
        });
        assertThat(transfer.move(300 * SEGMENT_BYTES)).isLessThan(3 * Time.MILLISECOND);
        assertThat(transfer.connection.retransmittedSegments()).isEqualTo(10 + 1);
        assertThat(transfer.connection.timeouts()).isZero();
    }

    @Test
    void withoutProbesALossAtTheEndCostsATimeOutWhichThenDoubles() {
        Transfer once = Transfer.open(WITHOUT_PROBES);
        once.lose(5);
        assertThat(once.move(5 * SEGMENT_BYTES) / Time.MILLISECOND).isEqualTo(200);
        Transfer thrice = Transfer.open(WITHOUT_PROBES);
        thrice.lose(5, 6, 7);
        assertThat(thrice.move(5 * SEGMENT_BYTES) / Time.MILLISECOND).isEqualTo(200 + 400 + 800);
        assertThat(thrice.connection.timeouts()).isEqualTo(3);
    }

    /** The probe is the last segment, and its selective ACK shows the others lost. */
    @ParameterizedTest
    @CsvSource({"2", "3", "5"})
    void aProbeMendsALostTailAfterTwoMilliseconds(int lost) {
        Transfer transfer = Transfer.open(TcpSettings.DEFAULT);
        transfer.lose(IntStream.rangeClosed(6 - lost, 5).boxed().toArray(Integer[]::new));

        assertThat(transfer.move(5 * SEGMENT_BYTES) / Time.MILLISECOND).isEqualTo(2);
        assertThat(transfer.connection.retransmittedSegments()).isEqualTo(lost);
        assertThat(transfer.connection.timeouts()).isZero();
    }

    @Test
    void aLoneSegmentWaitsForADelayedAckAndALossThatItsProbeMendsStillCutsTheWindow() {
        Transfer transfer = Transfer.open(TcpSettings.DEFAULT);
        transfer.lose(1);
        assertThat(transfer.move(SEGMENT_BYTES) / Time.MILLISECOND).isEqualTo(200);
        transfer.rig.pass(Time.MILLISECOND);
        transfer.move(SEGMENT_BYTES);
        transfer.rig.pass(Time.MILLISECOND);

        assertThat(transfer.connection.timeouts()).isZero();
        assertThat(transfer.connection.windowBytes()).isEqualTo(7 * SEGMENT_BYTES);
    }

    @Test
    void aNeedlessProbeCostsNothingAndOnlyOneIsSent() {
        Transfer transfer = Transfer.open(TcpSettings.DEFAULT);
        transfer.rig.net(1).interruptCpu().stall(50 * Time.MILLISECOND);
        transfer.move(4 * SEGMENT_BYTES);
        transfer.rig.pass(Time.MILLISECOND);
        transfer.move(4 * SEGMENT_BYTES);
        transfer.rig.pass(Time.MILLISECOND);

        assertThat(transfer.rig.stacks.get(0).counters().lossProbes).isOne();
        assertThat(transfer.connection.windowCuts()).isZero();
    }

    @Test
    void aLargeSendIsOneRequestAndReachesTheWireAsSoundSegments() {
        Transfer transfer = Transfer.open(TcpSettings.DEFAULT);
        NetBuffers buffers = new NetBuffers(true);
        List<NetBuffer> wire = new ArrayList<>();
        transfer.rig.testbed.wire().tap(transfer.rig.port(0), (timePs, packet, vl) -> {
            wire.add(buffers.take(packet.payloadBytes));
            wire.get(wire.size() - 1).read(packet);
        });
        long before = transfer.rig.net(0).counters().txPackets;
        transfer.move(3 * SEGMENT_BYTES + 1);

        assertThat(transfer.rig.net(0).counters().txPackets - before).isOne();
        assertThat(wire)
                .allMatch(segment -> Ipv4.isValid(segment) && Ipv4.isPayloadValid(segment))
                .extracting(
                        segment -> Tcp.sequence(segment) - Tcp.sequence(wire.get(0)),
                        segment -> Ipv4.id(segment) - Ipv4.id(wire.get(0)),
                        Tcp::dataBytes,
                        segment -> Tcp.has(segment, Tcp.PUSH))
                .containsExactly(
                        tuple(0, 0, SEGMENT_BYTES, false),
                        tuple(SEGMENT_BYTES, 1, SEGMENT_BYTES, false),
                        tuple(2 * SEGMENT_BYTES, 2, SEGMENT_BYTES, false),
                        tuple(3 * SEGMENT_BYTES, 3, 1, true));
    }

    @ParameterizedTest
    @CsvSource({"3145728, 10", "8192, 4"})
    void theFirstFlightIsBoundByBothWindows(int windowBytes, int segments) {
        Transfer transfer = Transfer.open(WITHOUT_PROBES.withWindow(windowBytes));
        AtomicInteger sent = new AtomicInteger();
        transfer.rig.testbed.wire().tap(transfer.rig.port(0), (timePs, packet, vl) -> sent.incrementAndGet());
        transfer.rig.net(1).interruptCpu().stall(50 * Time.MILLISECOND);
        transfer.connection.write(1 << 20);
        transfer.rig.pass(40 * Time.MILLISECOND);
        assertThat(sent).hasValue(segments);
    }

    @Test
    void aWriterGivesUpOnAPeerThatIsGone() {
        Transfer transfer = Transfer.open(TcpSettings.DEFAULT);
        transfer.rig.net(1).stop();
        transfer.connection.write(1);
        transfer.rig.until(() -> transfer.failure != null);
        assertThat(transfer.failure).contains("timed out");
        // Linux documents 924.6 s for 15 retries from a time-out of 200 ms.
        assertThat((double) transfer.rig.kernel.nowPs() / Time.SECOND).isCloseTo(924.6, Offset.offset(0.5));
    }

    @Test
    void renoDoublesThenHalvesThenAddsOneEachRound() {
        CongestionWindow window = new CongestionWindow(TcpSettings.DEFAULT.with(TcpSettings.Algorithm.RENO));
        window.grow(10, 0);
        window.grow(20, 0);
        assertThat(window.segments()).isEqualTo(40);
        window.reduce();
        window.grow(20, 0);
        assertThat(window.segments()).isEqualTo(21);
        window.collapse();
        window.grow(100, 0);
        assertThat(window.segments()).as("slow start ends at the threshold").isEqualTo(20);
    }

    @Test
    void cubicReturnsToItsPlateauInTheTimeOfItsFormula() {
        CongestionWindow window = new CongestionWindow(TcpSettings.DEFAULT);
        long rttPs = 100 * Time.MILLISECOND;
        window.sample(rttPs);
        window.grow(990, 0);
        window.reduce();
        assertThat(window.segments()).isEqualTo(700);
        long nowPs = 0;
        for (; nowPs < Math.cbrt(300 / 0.4) * Time.SECOND; nowPs += rttPs) {
            window.grow(window.segments(), nowPs);
        }
        assertThat(window.segments()).isBetween(999, 1000);
    }

    @Test
    void cubicLeavesSlowStartWhenAQueueBuildsUp() {
        CongestionWindow window = new CongestionWindow(TcpSettings.DEFAULT);
        window.sample(20 * Time.MICROSECOND);
        window.grow(30, 0);
        for (long rttPs : new long[] {3 * Time.MILLISECOND, 5 * Time.MILLISECOND}) {
            assertThat(window.inSlowStart()).isTrue();
            window.newRound();
            IntStream.range(0, 8).forEach(unused -> window.sample(rttPs));
        }
        assertThat(window.inSlowStart()).isFalse();
    }

    @Property(tries = 60)
    void everyByteArrivesOnceThroughLossAndStops(
            @ForAll boolean connectedMode,
            @ForAll boolean mlx5,
            @ForAll boolean probes,
            @ForAll TcpSettings.Algorithm algorithm,
            @ForAll @IntRange(min = 1024, max = 1 << 20) int windowBytes,
            @ForAll @IntRange(min = 100, max = 1 << 18) int callBytes,
            @ForAll long seed) {
        Rig rig = new Rig(
                mlx5 ? "connectx-5" : "connectx-2",
                2,
                Revision.CURRENT,
                "ipoib.mode=" + (connectedMode ? "connected" : "datagram"),
                "ib_ipoib.recv_queue_size=8",
                "ipoib.rx_ring=16");
        Transfer transfer = new Transfer(
                rig,
                (probes ? TcpSettings.DEFAULT : WITHOUT_PROBES).with(algorithm).withWindow(windowBytes),
                callBytes);
        Random random = new Random(seed);
        long total = 0;
        for (int message = 0; message < 10; message++) {
            rig.testbed.wire().faults().setCorruption(rig.port(0), random.nextInt(3) * 0.02);
            int bytes = 1 + random.nextInt(1 << random.nextInt(19));
            transfer.connection.write(bytes);
            total += bytes;
            rig.pass(Time.MICROSECOND << random.nextInt(19));
            if (random.nextInt(4) == 0) {
                rig.stacks.get(random.nextInt(2)).bounce(Time.MILLISECOND);
            }
            assertThat(rig.audit()).isEmpty();
        }
        rig.testbed.wire().faults().setCorruption(rig.port(0), 0);
        rig.pass(1000 * Time.SECOND);
        assertThat(transfer.failure).isNull();
        assertThat(transfer.receivedBytes).isEqualTo(total);
        assertThat(rig.stacks).allMatch(stack -> stack.buffers().inUse() == 0);
    }

    /** A second recovery begins while all its gaps are being sent again, so it has no retransmission of its own. */
    @Test
    void aRecoveryWithNothingToResendLetsTheWriterGoOn() {
        everyByteArrivesOnceThroughLossAndStops(false, true, true, TcpSettings.Algorithm.CUBIC, 51_847, 604, -6765);
    }

    @Property
    void rangesAgreeWithASetOfBits(@ForAll @Size(max = 60) List<@IntRange(max = 999) Integer> startsAndLengths) {
        ReceivedRanges ranges = new ReceivedRanges();
        BitSet bits = new BitSet();
        for (int both : startsAndLengths) {
            int from = both / 10;
            int to = from + 1 + both % 10;
            ranges.add(from, to);
            bits.set(from, to);
            assertThat(ranges.next()).isEqualTo(bits.nextClearBit(0));
            assertThat(ranges.hasGap()).isEqualTo(bits.length() > bits.nextClearBit(0));
            assertThat(ranges.highest()).isEqualTo(bits.length());
            int missing = bits.nextClearBit(both % 100);
            assertThat(ranges.firstMissing(both % 100)).isEqualTo(missing);
            assertThat(ranges.endOfGap(missing))
                    .isEqualTo(missing < bits.length() ? bits.nextSetBit(missing) : Long.MAX_VALUE);
            assertThat(ranges.missing(both % 50, 70))
                    .isEqualTo(70 - both % 50 - bits.get(both % 50, 70).cardinality());
        }
    }
}
