package io.ibemu.hfi1;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.hfi1.kapi.Hfi1Module;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.MemoryRegion;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.SendRequest;
import io.ibemu.verbs.kapi.device.IbCq;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.IbPd;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The provider's choice of PIO or SDMA. */
class VerbsPathTest {
    private static final int REGION_BYTES = 1 << 16;

    @ParameterizedTest
    @CsvSource({
        "PATCH, piothreshold=256, 256, 1, 0",
        "PATCH, piothreshold=256, 257, 0, 1",
        "PATCH, piothreshold=0, 0, 0, 1",
        "PATCH, piothreshold=65535, 10241, 0, 2",
        "PATCH, " + Rig.SDMA_OFF + ", 10241, 2, 0",
        // The running size starts at half the threshold.
        "CURRENT, piothreshold=256, 385, 1, 0",
        "CURRENT, piothreshold=256, 386, 0, 1"
    })
    void onlySmallWholeMessagesGoByPio(Revision revision, String setting, int bytes, int byPio, int bySdma) {
        Rig rig = new Rig(false, revision, setting);
        Link link = new Link(rig);
        link.send(bytes);
        link.awaitAll();
        assertThat(rig.counter(0, "kernel", Metric.PIO_PACKETS)).isEqualTo(byPio);
        assertThat(rig.counter(0, "sdma", Metric.SDMA_PACKETS)).isEqualTo(bySdma);
        assertThat(rig.counter(1, "ack", Metric.PIO_PACKETS)).isEqualTo(1);
    }

    @Test
    void aDatagramGoesBySdmaHoweverSmall() {
        Rig rig = new Rig();
        IbDevice device = rig.testbed.device(rig.port(0));
        IbPd pd = device.allocateProtectionDomain();
        IbCq cq = device.createCompletionQueue(1);
        QueuePair qp = pd.createQueuePair(QueuePair.Type.UD, cq, 1, cq, 1);
        qp.toInit(Subnet.DEFAULT_PKEY, 7);
        qp.toReadyToReceive();
        qp.toReadyToSend(0);
        SendRequest request = new SendRequest().send(1, pd.registerLengthOnly(8), 0, 8);
        request.dlid = device.lid();
        request.remoteQp = qp.number();
        qp.postSend(request);
        rig.await(() -> cq.size() == 1);
        assertThat(rig.counter(0, "sdma", Metric.SDMA_PACKETS)).isEqualTo(1);
    }

    @Property(tries = 60)
    void theTwoPathsNeverOvertakeEachOther(@ForAll long seed, @ForAll Revision revision) {
        Random random = new Random(seed);
        Rig rig = new Rig(
                false,
                revision,
                "sdma_descq_cnt=64",
                "num_vls=1",
                "num_sdma=1",
                "piothreshold=" + random.nextInt(5000));
        List<Link> links = Stream.generate(() -> new Link(rig))
                .limit(1 + random.nextInt(24))
                .toList();
        for (int i = 0; i < 300; i++) {
            links.get(random.nextInt(links.size())).send(random.nextInt(random.nextInt(4) == 0 ? REGION_BYTES : 300));
            rig.kernel.await(() -> false, Time.MICROSECOND * random.nextInt(2) * random.nextInt(5));
        }
        links.forEach(Link::awaitAll);
        assertThat(rig.counter(0, "", Metric.PACKET_SEQ_ERR) + rig.counter(0, "", Metric.LOCAL_ACK_TIMEOUT_ERR))
                .isZero();
    }

    @Test
    void aConnectionOutlivesAHaltedEngine() {
        Rig rig = new Rig("num_vls=1", "num_sdma=1");
        Link link = new Link(rig);
        for (int i = 0; i < 50; i++) {
            link.send(REGION_BYTES);
        }
        rig.kernel.await(() -> false, 50 * Time.MICROSECOND);
        Hfi1Module.haltEngine(rig.testbed.device(rig.port(0)), 0, Time.MILLISECOND);
        link.awaitAll();
        assertThat(rig.counter(0, "", Metric.PACKET_SEQ_ERR)).isEqualTo(1);
    }

    /** A connection from host 0 to host 1. */
    private static final class Link {
        private final Rig rig;
        private final IbCq[] cqs = new IbCq[2];
        private final MemoryRegion[] regions = new MemoryRegion[2];
        private final QueuePair[] qps = new QueuePair[2];
        private final List<Integer> sizes = new ArrayList<>();

        Link(Rig rig) {
            this.rig = rig;
            IbDevice[] devices = {rig.testbed.device(rig.port(0)), rig.testbed.device(rig.port(1))};
            for (int end = 0; end < 2; end++) {
                IbPd pd = devices[end].allocateProtectionDomain();
                cqs[end] = devices[end].createCompletionQueue(300);
                regions[end] = pd.registerLengthOnly(REGION_BYTES);
                qps[end] = pd.createQueuePair(QueuePair.Type.RC, cqs[end], 300, cqs[end], 300);
            }
            for (int end = 0; end < 2; end++) {
                qps[end].connect(
                        devices[end].pathTo(devices[1 - end].lid()), qps[1 - end].number(), QueuePair.Retries.DEFAULT);
            }
        }

        void send(int bytes) {
            sizes.add(bytes);
            qps[1].postReceive(new ReceiveRequest().into(0, regions[1], 0, REGION_BYTES));
            qps[0].postSend(new SendRequest().send(0, regions[0], 0, bytes));
        }

        void awaitAll() {
            rig.await(() -> cqs[0].size() == sizes.size());
            Completion completion = new Completion();
            for (int bytes : sizes) {
                assertThat(cqs[1].poll(completion)).isTrue();
                assertThat(completion.bytes).isEqualTo(bytes);
            }
        }
    }
}
