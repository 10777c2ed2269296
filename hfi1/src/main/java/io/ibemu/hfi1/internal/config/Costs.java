package io.ibemu.hfi1.internal.config;

import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.verbs.kapi.profile.DeviceProfile;

/** The times of the chip and of its driver. The profile topic {@code hfi1} explains each. */
public record Costs(
        long sendLatencyPs,
        long receiveLatencyPs,
        long interruptLatencyPs,
        long interruptPs,
        long pioPacketPs,
        long pioByteRate,
        long sdmaCallPs,
        long sdmaPacketPs,
        long sdmaPagePs,
        long sdmaRetirePs,
        long verbsSendPs,
        long verbsReceivePs,
        long verbsCopyByteRate) {
    public static Costs of(DeviceProfile profile) {
        return new Costs(
                profile.picos("hfi1.send_latency"),
                profile.picos("hfi1.receive_latency"),
                profile.picos("hfi1.interrupt_latency"),
                profile.picos("host.interrupt"),
                profile.picos("hfi1.pio_packet"),
                profile.byteRate("hfi1.pio_copy"),
                profile.picos("hfi1.sdma_call"),
                profile.picos("hfi1.sdma_packet"),
                profile.picos("hfi1.sdma_page"),
                profile.picos("hfi1.sdma_retire"),
                profile.picos("hfi1.verbs_send"),
                profile.picos("hfi1.verbs_receive"),
                profile.byteRate("hfi1.verbs_copy"));
    }

    /** The CPU time to copy a packet into a send buffer. */
    public long pioPs(int blocks) {
        return pioPacketPs + ByteRate.picos(pioByteRate, (long) blocks * ChipSize.BLOCK_BYTES);
    }
}
