package io.ibemu.harness.internal.results.findings;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.core.kapi.module.Revisions;
import io.ibemu.harness.internal.results.FindingKind;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The advice on an interface's rings follows the revision's own parameters. */
class IpoibRulesTest {
    @ParameterizedTest
    @CsvSource({
        "BEFORE, 128, size is fixed in this revision",
        "BEFORE, 128, raise ib_ipoib recvq_size",
        "PATCH, 128, raise ib_ipoib recvq_size (up to 4096)",
        "PATCH, 4096, ib_ipoib recvq_size is at its largest",
        "CURRENT, 4096, raise ib_ipoib recv_queue_size (up to 8192)",
        "CURRENT, 8192, ib_ipoib recv_queue_size is at its largest"
    })
    void dropsAtTheReceiveRingAreALimit(Revision revision, int entries, String advice) {
        assertThat(judge(revision, entries, 30, 0)).singleElement().satisfies(limit -> {
            assertThat(limit.kind()).isEqualTo(FindingKind.RECV_RING);
            assertThat(limit.where()).isEqualTo("node1 ib0");
            assertThat(limit.message()).contains("30 packets", advice);
        });
    }

    @ParameterizedTest
    @CsvSource({"BEFORE, sendq_size", "PATCH, sendq_size", "CURRENT, send_queue_size"})
    void dropsAtTheTransmitQueueAreALimit(Revision revision, String parameter) {
        assertThat(judge(revision, 128, 0, 5)).singleElement().satisfies(limit -> {
            assertThat(limit.kind()).isEqualTo(FindingKind.SEND_RING);
            assertThat(limit.message()).contains("5 packets found it full", "raise ib_ipoib " + parameter);
        });
    }

    @Property
    void anInterfaceThatLostNothingIsNoLimit(
            @ForAll Revision revision, @ForAll @IntRange(min = 2, max = 8192) int entries) {
        assertThat(judge(revision, entries, 0, 0)).isEmpty();
    }

    private static List<Limit> judge(Revision revision, int entries, long ringDrops, long queueDrops) {
        Instrumented host = out -> {
            out.accept(new Readings(Part.CORE, "node1 cpu0")
                    .with(Metric.CORE, 0)
                    .with(Metric.BUSY, 0)
                    .with(Metric.INTERRUPT_BUSY, 0));
            out.accept(new Readings(Part.IPOIB_INTERFACE, "node1 ib0")
                    .with(Metric.IPOIB_ENHANCED_PACKETS, 0)
                    .with(Metric.IPOIB_JOIN_REFUSAL, "")
                    .with(Metric.RECV_RING_SIZE, entries)
                    .with(Metric.SEND_RING_SIZE, entries)
                    .with(Metric.RX_RING_DROPS, ringDrops)
                    .with(Metric.RX_RING_AFTER_DROP, 0)
                    .with(Metric.TX_QUEUE_DROPS, queueDrops)
                    .with(Metric.TX_QUEUE_STOPPED, 0));
        };
        return HostEvidence.judge(host, new Revisions(Map.of(Mechanism.IPOIB_QUEUES, revision)), Time.SECOND);
    }
}
