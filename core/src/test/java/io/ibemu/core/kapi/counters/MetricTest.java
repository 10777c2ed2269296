package io.ibemu.core.kapi.counters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.stream.Stream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MetricTest {
    /** Users' scripts look counters up by these names. */
    private static final String RELEASED = """
            busy_ns cq_completions cq_interrupts cq_moderation_changes cq_runs ip_checksum_errors
            ip_reassembly_failures ipoib_connection_failures ipoib_interrupts local_ack_timeout_err moderation_count
            moderation_period_us out_of_buffer packet_seq_err pcie_to_device_busy_ns pcie_to_host_busy_ns
            pio_blocks_in_use pio_bytes pio_credit_returns pio_credits pio_packets pio_peak_blocks
            pio_return_threshold pio_stall_ns pio_stalls port_rcv_errors port_xmit_bytes port_xmit_discards
            port_xmit_packets port_xmit_wait_ns rcv_packets rcv_queue_full recv_ring_filled rnr_nak_received rx_bytes
            rx_dropped rx_packets rx_ring_drops sdma_busy_ns sdma_bytes sdma_descriptors sdma_halts sdma_interrupts
            sdma_packets sdma_peak_descriptors sdma_ring_full_ns sdma_shared_ns sdma_vl_wait_ns send_ring_outstanding
            slow_packets socket_buffer_drops tcp_retransmitted_segments tcp_timeouts tx_bytes tx_dropped tx_errors
            tx_packets tx_queue_drops tx_queue_packets tx_queue_stops tx_timeouts""";

    @Test
    void releasedCountersAndGaugesKeepTheirNames() {
        assertThat(Stream.of(Metric.values())
                        .filter(metric -> metric.role() != Metric.Role.EVIDENCE)
                        .map(Metric::label))
                .contains(RELEASED.split("\\s+", -1));
    }

    @Property
    void aPartGivesBackWhatItReportedAndNothingElse(@ForAll Metric metric, @ForAll Metric other, @ForAll long value) {
        Assume.that(metric != other);
        Readings part = new Readings(Part.CORE, "here");
        switch (metric.unit()) {
            case FLAG, TEXT -> assertThatIllegalArgumentException().isThrownBy(() -> part.with(metric, value));
            default -> assertThat(part.with(metric, value).get(metric)).isEqualTo(value);
        }
        assertThatIllegalArgumentException().isThrownBy(() -> part.get(other));
    }
}
