package io.ibemu.hfi1;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.hfi1.internal.user.SdmaRequest;
import io.ibemu.hfi1.internal.user.UserProcess;
import io.ibemu.hfi1.internal.user.UserSdma;
import io.ibemu.hfi1.internal.user.UserSdma.Errno;
import io.ibemu.hfi1.internal.user.UserSdma.State;
import io.ibemu.hfi1.kapi.Hfi1Module;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class UserSdmaTest {
    private static final int REQUESTS = 40;

    @Property(tries = 100)
    void requestsEndOnceAndPacketsKeepTheirOrder(@ForAll long seed, @ForAll boolean halts) {
        load(false, seed, halts);
    }

    @Property(tries = 8)
    void likewiseOnThreads(@ForAll long seed, @ForAll boolean halts) {
        load(true, seed, halts);
    }

    @Test
    void aBadRequestIsRefusedAndMarksItsSlotOnlyOnceThatIsClaimed() {
        assertRefused(State.FREE, request -> request.slot = -1);
        assertRefused(State.FREE, request -> request.slot = 128);
        assertRefused(State.FREE, request -> request.fragmentBytes = 0);
        assertRefused(State.ERROR, request -> request.packets = 0);
        assertRefused(State.ERROR, request -> request.vectors.addAll(Collections.nCopies(8, 1)));
        assertRefused(State.ERROR, request -> request.vectors.addInt(0));
        assertRefused(State.ERROR, request -> request.expected = true);
        assertRefused(State.ERROR, request -> {
            request.expected = true;
            request.tids = 1025;
        });
        assertRefused(State.ERROR, request -> request.template.opcode = Opcode.SEND_ONLY);
        assertRefused(State.ERROR, request -> request.vl = 1);
        assertRefused(State.ERROR, request -> {
            request.vl = 5;
            request.template.sl = 5;
        });
        assertRefused(State.ERROR, request -> request.template.pkey = 0x8001);
        assertRefused(State.ERROR, request -> request.template.dlid = 0xc001);
        assertThat(new Caller(new Rig(Rig.SDMA_OFF)).submit(0)).isEqualTo(Errno.EINVAL);
    }

    @Test
    void aSlotIsTakenUntilItsRequestEnds() {
        Rig rig = new Rig("sdma_comp_size=2");
        Caller caller = new Caller(rig);
        assertThat(Stream.of(0, 0, 1, 0).map(caller::submit))
                .containsExactly(Errno.OK, Errno.EBADSLT, Errno.OK, Errno.ENOSPC);
        rig.await(() -> caller.sdma.state(1) == State.COMPLETE);
        assertThat(caller.submit(0)).isEqualTo(Errno.OK);
    }

    @Test
    void aHaltedEngineFailsItsRequestsAndRefusesMoreUntilItRestarts() {
        Rig rig = new Rig("num_vls=1", "num_sdma=1");
        Caller caller = new Caller(rig);
        caller.submit(0);
        Hfi1Module.haltEngine(rig.testbed.device(rig.port(0)), 0, Time.MILLISECOND);
        assertThat(caller.submit(1)).isEqualTo(Errno.ECOMM);
        rig.kernel.await(() -> false, 2 * Time.MILLISECOND);
        assertThat(List.of(caller.sdma.state(0), caller.sdma.state(1))).containsOnly(State.ERROR);
        assertThat(caller.submit(0)).isEqualTo(Errno.OK);
        rig.await(() -> caller.sdma.state(0) == State.COMPLETE);
        assertThat(rig.counter(0, "sdma0", Metric.SDMA_BYTES)).isEqualTo(8192);
    }

    @Test
    void aCallerSleepsOnAFullRingOfWhichOneSlotStaysEmpty() {
        Rig rig = new Rig("sdma_descq_cnt=64");
        Caller caller = new Caller(rig);
        caller.request.vectors.setInt(0, 30 * 8192);
        caller.request.packets = 30;
        caller.submit(0);
        assertThat(caller.sdma.isAsleep()).isTrue();
        assertThat(rig.counter(0, "sdma", Metric.SDMA_PEAK_DESCRIPTORS)).isEqualTo(21 * 3);
        rig.await(() -> caller.sdma.state(0) == State.COMPLETE);
        assertThat(rig.counter(0, "sdma", Metric.SDMA_PACKETS)).isEqualTo(30);
        assertThat(rig.kernel.nowPs()).as("woken, not timed out").isLessThan(Time.MILLISECOND);
    }

    private static void assertRefused(State after, Consumer<SdmaRequest> flaw) {
        Caller caller = new Caller(new Rig("num_vls=4"));
        flaw.accept(caller.request);
        assertThat(caller.sdma.submit(caller.request)).isEqualTo(Errno.EINVAL);
        assertThat(caller.sdma.state(0)).isEqualTo(after);
    }

    /** Processes send at random to two hosts on two VLs, through small rings. */
    private static void load(boolean live, long seed, boolean halts) {
        Random random = new Random(seed);
        try (Rig rig = new Rig(
                live,
                Revision.values()[random.nextInt(3)],
                "num_vls=2",
                "num_sdma=" + (2 + random.nextInt(15)),
                "sdma_descq_cnt=" + (64 << random.nextInt(3)),
                "desct_intr=" + (1 + random.nextInt(300)),
                "sdma_comp_size=" + (1 + random.nextInt(8)))) {
            Map<String, Integer> lastPsn = new HashMap<>();
            long[] received = {0};
            List<Streamer> streamers = new ArrayList<>();
            rig.onHosts(() -> {
                Consumer<Packet> check = packet -> {
                    Integer before = lastPsn.put(packet.data()[0] + " " + packet.sl + " " + packet.dlid, packet.psn);
                    assertThat(packet.psn).isGreaterThan(before == null ? -1 : before);
                    received[0] += packet.payloadBytes - 1;
                };
                List<UserProcess> sinks = List.of(rig.sink(1, check), rig.sink(2, check));
                for (int i = random.nextInt(25); i >= 0; i--) {
                    streamers.add(new Streamer(rig.process(0), i, sinks, random));
                }
                for (int i = 0; halts && i < 30; i++) {
                    rig.kernel
                            .hostLoop()
                            .after(
                                    random.nextInt(2000) * Time.MICROSECOND,
                                    () -> Hfi1Module.haltEngine(
                                            rig.testbed.device(rig.port(0)),
                                            random.nextInt(16),
                                            random.nextInt(20) * Time.MICROSECOND));
                }
            });
            rig.await(() -> streamers.stream().allMatch(Streamer::isDone));
            long sentBytes = rig.kernel.query(
                    rig.kernel.hostLoop(),
                    () -> rig.counter(0, "sdma", Metric.SDMA_BYTES) - rig.counter(0, "sdma", Metric.SDMA_PACKETS));
            rig.await(() -> received[0] == sentBytes);
            long completeBytes =
                    streamers.stream().mapToLong(each -> each.completeBytes).sum();
            long askedBytes =
                    streamers.stream().mapToLong(each -> each.askedBytes).sum();
            assertThat(sentBytes).isBetween(completeBytes, askedBytes);
            assertThat(halts || completeBytes == askedBytes).isTrue();
            assertThat(streamers.get(0).process.hfi().packets().inUse()).isZero();
            assertThat(rig.kernel.nowPs()).as("no sleep ran out").isLessThan(live ? Long.MAX_VALUE : Time.SECOND);
        }
    }

    /** Sends one valid request at a time, with no cost. */
    private static final class Caller implements UserSdma.Caller {
        final SdmaRequest request = new SdmaRequest();
        final UserSdma sdma;

        Caller(Rig rig) {
            sdma = new UserSdma(rig.process(0), 0, this);
            Rig.address(request.template, rig.sink(1, packet -> {}), 0);
            request.vectors.addInt(8192);
            request.packets = 1;
            request.fragmentBytes = 8192;
        }

        Errno submit(int slot) {
            request.slot = slot;
            Errno answer = sdma.submit(request);
            woken();
            return answer;
        }

        @Override
        public void ended(int slot) {}

        @Override
        public void woken() {
            while (sdma.isInCall() && !sdma.isAsleep()) {
                sdma.feed();
            }
        }
    }

    private static final class Streamer extends Task implements UserSdma.Caller {
        final UserProcess process;
        long askedBytes;
        long completeBytes;
        private final UserSdma sdma;
        private final SdmaRequest request = new SdmaRequest();
        private final List<UserProcess> sinks;
        private final Random random;
        private final Map<Integer, Integer> bytesBySlot = new HashMap<>();
        private int submitted;

        Streamer(UserProcess process, int number, List<UserProcess> sinks, Random random) {
            super(process.hfi().machine().nextCpu(), Priority.THREAD);
            this.process = process;
            this.sinks = sinks;
            this.random = random;
            sdma = new UserSdma(process, 0, this);
            request.template.payloadBytes = 1;
            request.template.reserveData(1)[0] = (byte) number;
            wake();
        }

        boolean isDone() {
            return submitted == REQUESTS && bytesBySlot.isEmpty();
        }

        @Override
        protected long begin() {
            return Time.MICROSECOND;
        }

        @Override
        protected boolean finish() {
            if (!sdma.isInCall()) {
                return submitted < REQUESTS && bytesBySlot.size() < sdma.slots() && submit();
            }
            if (!sdma.isAsleep()) {
                sdma.feed();
            }
            return !sdma.isAsleep();
        }

        private boolean submit() {
            request.template.psn += request.packets;
            request.vl = random.nextInt(2);
            Rig.address(request.template, sinks.get(random.nextInt(2)), request.vl);
            request.slot = IntStream.range(0, sdma.slots())
                    .filter(slot -> !bytesBySlot.containsKey(slot))
                    .min()
                    .orElseThrow();
            request.vectors.clear();
            random.ints(1 + random.nextInt(8), 1, 20_000).forEach(request.vectors::addInt);
            int bytes = request.vectors.intStream().sum();
            request.fragmentBytes = 2048 << random.nextInt(3);
            request.packets = (bytes + request.fragmentBytes - 1) / request.fragmentBytes;
            Errno answer = sdma.submit(request);
            assertThat(answer).isIn(Errno.OK, Errno.ECOMM);
            if (answer == Errno.OK) {
                submitted++;
                askedBytes += bytes;
                bytesBySlot.put(request.slot, bytes);
            }
            return true;
        }

        @Override
        public void ended(int slot) {
            Integer bytes = bytesBySlot.remove(slot);
            assertThat(bytes).as("an accepted request that had not ended").isNotNull();
            assertThat(sdma.state(slot)).isIn(State.COMPLETE, State.ERROR);
            completeBytes += sdma.state(slot) == State.COMPLETE ? bytes : 0;
            wake();
        }

        @Override
        public void woken() {
            wake();
        }
    }
}
