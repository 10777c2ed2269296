package io.ibemu.hfi1.internal.psm;

import io.ibemu.verbs.kapi.profile.DeviceProfile;

/** The library's thresholds and CPU times. The profile topic {@code psm} explains each. */
final class PsmConstants {
    /** A window's list of pages must fit in one SDMA request. */
    private static final int MAX_BURST_BYTES = 4 << 20;

    final int mtuBytes;
    final int pioBytes;
    final int eagerBytes;
    final int windowBytes;
    final int windows;
    final long receivePs;
    final long grantPs;

    PsmConstants(DeviceProfile profile) {
        mtuBytes = profile.count("psm.mtu_bytes", 256, 10_240);
        pioBytes = profile.count("psm.pio_bytes", Header.TINY_BYTES, MAX_BURST_BYTES);
        eagerBytes = profile.count("psm.eager_bytes", 0, MAX_BURST_BYTES);
        windowBytes = profile.count("psm.window_bytes", 4096, MAX_BURST_BYTES);
        windows = profile.count("psm.windows", 1, 1024);
        receivePs = profile.picos("psm.receive_packet");
        grantPs = profile.picos("psm.grant");
    }
}
