package io.ibemu.hfi1;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.verbs.Access;
import io.ibemu.verbs.AsyncEvent;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.MemoryRegion;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.SendRequest;
import io.ibemu.verbs.Status;
import io.ibemu.verbs.kapi.device.IbCq;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.IbPd;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Large reads and writes between two hosts with real bytes, with the second host as the responder. */
class TidRdmaTest {
    private static final String ON = "cap_mask=0x4c09a09cbba";
    private static final int PAGE = 4096;
    private static final int SEGMENT = 256 << 10;
    private static final int REGION_BYTES = 8 * SEGMENT;
    private static final int DEPTH = 16;
    /** A time-out of 1 ms. */
    private static final QueuePair.Retries QUICK = new QueuePair.Retries(8, 7, 7, 1);

    private enum Kind {
        WRITE,
        READ,
        SEND,
        WRITE_WITH_IMMEDIATE
    }

    private record Request(Kind kind, int offset, int bytes) {}

    @Provide
    Arbitrary<List<Request>> requests() {
        return Combinators.combine(
                        Arbitraries.of(Kind.WRITE, Kind.READ, Kind.SEND),
                        Arbitraries.of(0, PAGE, 0, SEGMENT, 8),
                        Arbitraries.of(SEGMENT, SEGMENT + PAGE, 7 * SEGMENT, 100, SEGMENT + 4))
                .as(Request::new)
                .list()
                .ofMaxSize(12);
    }

    @Property(tries = 20)
    void requestsTakeEffectInOrderThroughLosses(
            @ForAll("requests") List<Request> requests, @ForAll boolean lossy, @ForAll boolean jumbo) {
        play(new Rig(ON), requests, lossy ? 0.01 : 0, jumbo ? 2 * PAGE : PAGE, QUICK);
    }

    @Test
    void likewiseOnTheLiveKernel() {
        List<Request> requests = List.of(
                new Request(Kind.WRITE, 0, 7 * SEGMENT),
                new Request(Kind.WRITE, PAGE, SEGMENT + PAGE),
                new Request(Kind.SEND, 8, 100),
                new Request(Kind.READ, SEGMENT, 7 * SEGMENT),
                new Request(Kind.WRITE, 8, SEGMENT));
        try (Rig rig = new Rig(true, Revision.CURRENT, ON)) {
            play(rig, requests, 0.002, PAGE, QueuePair.Retries.DEFAULT);
            assertThat(rig.kernel.query(rig.kernel.hostLoop(), () -> segments(rig)))
                    .isEqualTo(7 + 2 + 7);
        }
    }

    @ParameterizedTest
    @CsvSource({
        ON + ", WRITE, 4096, 262144, 4096, 1",
        ON + ", WRITE, 0, 528384, 8192, 3",
        ON + ", READ, 0, 528384, 4096, 3",
        ON + ", WRITE, 0, 258048, 4096, 0",
        ON + ", WRITE, 0, 262148, 4096, 0",
        ON + ", WRITE, 8, 262144, 4096, 0",
        ON + ", READ, 8, 262144, 4096, 0",
        ON + ", WRITE, 0, 262144, 2048, 0",
        ON + ", WRITE_WITH_IMMEDIATE, 0, 262144, 4096, 0",
        ON + ", SEND, 0, 262144, 4096, 0",
        "cap_mask=0x4c09008cbba, WRITE, 0, 262144, 4096, 0",
        "cap_mask=0x4c09a09cbb8, READ, 0, 262144, 4096, 1"
    })
    void onlyLargeAlignedReadsAndWritesQualify(
            String mask, Kind kind, int offset, int bytes, int mtuBytes, int segments) {
        Rig rig = new Rig(mask);
        play(rig, List.of(new Request(kind, offset, bytes)), 0, mtuBytes, QUICK);
        assertThat(segments(rig)).isEqualTo(segments);
        assertThat(rig.counter(0, "", Metric.LOCAL_ACK_TIMEOUT_ERR)).isZero();
    }

    @Test
    void aPeerThatCannotDoItGetsPlainRdma() {
        Rig rig = new Rig(false, Revision.CURRENT, host -> host == 0 ? new String[] {ON} : new String[0]);
        play(rig, List.of(new Request(Kind.WRITE, 0, SEGMENT), new Request(Kind.READ, 0, SEGMENT)), 0, PAGE, QUICK);
        assertThat(segments(rig)).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "WRITE, 1, 0, REMOTE_ACCESS_ERROR",
        "READ, 1, 0, REMOTE_ACCESS_ERROR",
        "WRITE, 0, 4096, REMOTE_ACCESS_ERROR"
    })
    void aBadTargetFailsAndStoresNothing(Kind kind, int keyError, int pastTheEnd, Status status) {
        Link link = new Link(new Rig(ON), PAGE, QUICK);
        byte[] before = link.fill(1, 1);
        link.fill(0, 2);
        SendRequest bad = link.request(0, new Request(kind, 0, REGION_BYTES));
        link.qps[0].postSend(bad.remote(bad.remoteAddress + pastTheEnd, bad.rkey + keyError));
        link.qps[0].postSend(link.request(1, new Request(Kind.WRITE, 0, SEGMENT)));
        assertThat(link.await(2)).containsExactly(status, Status.FLUSHED);
        assertThat(link.bytes(1)).isEqualTo(before);
    }

    @Test
    void badLocalMemoryFailsInItsTurn() {
        Link link = new Link(new Rig(ON), PAGE, QUICK);
        link.qps[0].postSend(link.request(0, new Request(Kind.WRITE, 0, SEGMENT)));
        link.qps[0].postSend(link.request(1, new Request(Kind.WRITE, SEGMENT, REGION_BYTES)));
        assertThat(link.await(2)).containsExactly(Status.SUCCESS, Status.LOCAL_PROTECTION_ERROR);
    }

    /** One receive context has 32 flows. */
    @ParameterizedTest
    @CsvSource({"WRITE", "READ"})
    void moreQpsThanFlowsTakeTurns(Kind kind) {
        Rig rig = new Rig(ON, "krcvqs=1");
        List<Link> links = Stream.generate(() -> new Link(rig, PAGE, QueuePair.Retries.DEFAULT))
                .limit(40)
                .toList();
        links.forEach(link -> link.qps[0].postSend(link.request(0, new Request(kind, 0, SEGMENT))));
        long[] mostOpen = {0};
        rig.await(() -> {
            long done = links.stream().filter(link -> link.cqs[0].size() > 0).count();
            mostOpen[0] = done == 0 ? segments(rig) : mostOpen[0];
            return done == links.size();
        });
        assertThat(mostOpen[0]).isBetween(32L, 33L);
        assertThat(segments(rig)).isEqualTo(40);
    }

    /** The requesters vanish with all of the flows granted to them, and one more write waits for longer than its retries last. */
    @Test
    void aResponderTakesItsSegmentsBackFromSilentRequesters() {
        Rig rig = new Rig(ON, "krcvqs=1");
        List<Link> lost =
                Stream.generate(() -> new Link(rig, PAGE, QUICK)).limit(32).toList();
        lost.forEach(link -> link.qps[0].postSend(link.request(0, new Request(Kind.WRITE, 0, REGION_BYTES))));
        rig.await(() -> segments(rig) >= 32 * 4);
        lost.forEach(link -> link.qps[0].toError());

        Link late = new Link(rig, PAGE, QUICK);
        late.qps[0].postSend(late.request(0, new Request(Kind.WRITE, 0, SEGMENT)));
        assertThat(late.await(1)).containsExactly(Status.SUCCESS);
        assertThat(rig.counter(0, "", Metric.LOCAL_ACK_TIMEOUT_ERR)).isGreaterThan(QUICK.retryCount());
        assertThat(rig.testbed.device(rig.port(1)).pollEvent().map(AsyncEvent::type))
                .contains(AsyncEvent.Type.QP_FATAL);
    }

    @ParameterizedTest
    @CsvSource({"WRITE, 0", "WRITE, 2", "READ, 2"})
    void aDeadPeerExhaustsTheRetries(Kind kind, int segmentsBefore) {
        Rig rig = new Rig(ON);
        Link link = new Link(rig, PAGE, QUICK);
        link.qps[0].postSend(link.request(0, new Request(kind, 0, REGION_BYTES)));
        rig.await(() -> segments(rig) >= segmentsBefore);
        link.qps[1].reset();
        assertThat(link.await(1)).containsExactly(Status.RETRY_EXCEEDED);
    }

    /** Each request has a slot of its own at the requester. What follows a read is fenced, so that the order decides all. */
    private static void play(
            Rig rig, List<Request> requests, double lossShare, int mtuBytes, QueuePair.Retries retries) {
        Link link = new Link(rig, mtuBytes, retries, Math.max(1, requests.size()));
        byte[] near = link.fill(0, 1);
        byte[] far = link.fill(1, 2);
        rig.kernel.command(
                rig.kernel.deviceLoop(), () -> rig.testbed.wire().faults().setCorruption(rig.port(0), lossShare));
        for (int i = 0; i < requests.size(); i++) {
            Request each = requests.get(i);
            int slot = i * REGION_BYTES + each.offset;
            if (each.kind == Kind.READ) {
                System.arraycopy(far, each.offset, near, slot, each.bytes);
            } else {
                System.arraycopy(near, slot, far, each.offset, each.bytes);
            }
            if (each.kind == Kind.SEND || each.kind == Kind.WRITE_WITH_IMMEDIATE) {
                link.qps[1].postReceive(new ReceiveRequest().into(i, link.regions[1], each.offset, each.bytes));
            }
            link.qps[0].postSend(link.request(i, each));
        }
        assertThat(link.await(requests.size())).allMatch(Status.SUCCESS::equals);
        assertThat(Arrays.mismatch(link.bytes(0), near)).isEqualTo(-1);
        assertThat(Arrays.mismatch(link.bytes(1), far)).isEqualTo(-1);
    }

    private static long segments(Rig rig) {
        return rig.counter(0, "", Metric.TID_RECEIVES) + rig.counter(1, "", Metric.TID_RECEIVES);
    }

    /** A connection from host 0 to host 1. */
    private static final class Link {
        final IbCq[] cqs = new IbCq[2];
        final MemoryRegion[] regions = new MemoryRegion[2];
        final QueuePair[] qps = new QueuePair[2];
        private final Rig rig;
        private final int slots;

        Link(Rig rig, int mtuBytes, QueuePair.Retries retries) {
            this(rig, mtuBytes, retries, 1);
        }

        Link(Rig rig, int mtuBytes, QueuePair.Retries retries, int slots) {
            this.rig = rig;
            this.slots = slots;
            IbDevice[] devices = {rig.testbed.device(rig.port(0)), rig.testbed.device(rig.port(1))};
            for (int end = 0; end < 2; end++) {
                IbPd pd = devices[end].allocateProtectionDomain();
                cqs[end] = devices[end].createCompletionQueue(DEPTH);
                regions[end] = pd.registerMemory((end == 0 ? slots : 1) * REGION_BYTES, Access.values());
                qps[end] = pd.createQueuePair(QueuePair.Type.RC, cqs[end], DEPTH, cqs[end], DEPTH);
            }
            for (int end = 0; end < 2; end++) {
                PathRecord path = devices[end].pathTo(devices[1 - end].lid());
                path = new PathRecord(
                        path.slid(), path.dlid(), mtuBytes, path.rateGbps(), path.sl(), path.pkey(), path.packetLife());
                qps[end].connect(path, qps[1 - end].number(), retries);
            }
        }

        SendRequest request(int id, Request asked) {
            SendRequest request = new SendRequest();
            int at = id % slots * REGION_BYTES + asked.offset;
            switch (asked.kind) {
                case READ -> request.read(id, regions[0], at, asked.bytes);
                case SEND -> request.send(id, regions[0], at, asked.bytes);
                case WRITE, WRITE_WITH_IMMEDIATE -> request.write(id, regions[0], at, asked.bytes);
            }
            request.hasImmediate = asked.kind == Kind.WRITE_WITH_IMMEDIATE;
            request.fence = asked.kind != Kind.READ;
            return request.remote(regions[1].address() + asked.offset, regions[1].rkey());
        }

        byte[] fill(int end, long seed) {
            byte[] bytes = new byte[(int) regions[end].length()];
            new SplittableRandom(seed).nextBytes(bytes);
            regions[end].buffer().put(0, bytes);
            return bytes;
        }

        byte[] bytes(int end) {
            byte[] bytes = new byte[(int) regions[end].length()];
            regions[end].buffer().get(0, bytes);
            return bytes;
        }

        /** The outcomes of so many requests, which must come in the order of their ids. */
        List<Status> await(int count) {
            rig.await(() -> cqs[0].size() == count);
            List<Status> outcomes = new ArrayList<>();
            for (Completion completion = new Completion(); cqs[0].poll(completion); ) {
                assertThat(completion.id).isEqualTo(outcomes.size());
                outcomes.add(completion.status);
            }
            return outcomes;
        }
    }
}
