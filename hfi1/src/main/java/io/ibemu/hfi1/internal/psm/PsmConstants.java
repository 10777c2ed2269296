package io.ibemu.hfi1.internal.psm;

import io.ibemu.hfi1.kapi.psm.PsmOptions;
import io.ibemu.verbs.kapi.device.PathChoice;
import io.ibemu.verbs.kapi.profile.DeviceProfile;

/** The library's thresholds and CPU times. The profile topic {@code psm} explains each. */
record PsmConstants(
        int pioBytes,
        int nonBlockingPioBytes,
        int eagerBytes,
        int windowBytes,
        boolean usesSdma,
        boolean usesTids,
        Fixed fixed) {
    /** What no variable changes. */
    record Fixed(int mtuBytes, int windows, long sendPs, long receivePs, long grantPs) {}

    static PsmConstants of(DeviceProfile profile) {
        return new PsmConstants(
                pioLimit(profile, "psm.blocking_pio_bytes"),
                pioLimit(profile, "psm.non_blocking_pio_bytes"),
                profile.count("psm.eager_bytes", 0, PsmOptions.MAX_BURST_BYTES),
                profile.count("psm.window_bytes", 4096, PsmOptions.MAX_BURST_BYTES),
                true,
                true,
                new Fixed(
                        profile.count("psm.mtu_bytes", 256, 10_240),
                        profile.count("psm.windows", 1, 1024),
                        profile.picos("psm.send"),
                        profile.picos("psm.receive_packet"),
                        profile.picos("psm.grant")));
    }

    /** As in PSM2, the variable cannot bring the eager limit below one packet. The profile's key can. */
    PsmConstants with(PsmOptions options) {
        int packetBytes =
                options.mtuBytes == PathChoice.FROM_PATH ? fixed.mtuBytes : Math.min(options.mtuBytes, fixed.mtuBytes);
        return new PsmConstants(
                or(options.pioBytes, pioBytes),
                or(options.pioBytes, nonBlockingPioBytes),
                options.eagerBytes == PsmOptions.UNSET ? eagerBytes : Math.max(packetBytes, options.eagerBytes),
                or(options.windowBytes, windowBytes),
                options.usesSdma,
                options.usesTids,
                fixed);
    }

    private static int pioLimit(DeviceProfile profile, String keyOfItsKind) {
        String key = profile.text("psm.pio_bytes").isEmpty() ? keyOfItsKind : "psm.pio_bytes";
        return profile.count(key, Header.TINY_BYTES, PsmOptions.MAX_BURST_BYTES);
    }

    private static int or(int option, int usual) {
        return option == PsmOptions.UNSET ? usual : option;
    }
}
