package io.ibemu.harness.internal.workload.mpi.psm;

import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.profile.DeviceProfile;

/** The library's thresholds and CPU times. The profile topic {@code psm} explains each. */
record PsmConstants(
        int mtuBytes, int pioBytes, int eagerBytes, int windowBytes, int windows, long receivePs, long grantPs) {
    /** A window's list of pages must fit in one SDMA request. */
    private static final int MAX_BURST_BYTES = 4 << 20;

    static PsmConstants of(IbDevice device) {
        return device.profile().constants(PsmConstants.class, PsmConstants::read);
    }

    private static PsmConstants read(DeviceProfile profile) {
        return new PsmConstants(
                profile.count("psm.mtu_bytes", 256, 10_240),
                profile.count("psm.pio_bytes", Header.TINY_BYTES, MAX_BURST_BYTES),
                profile.count("psm.eager_bytes", 0, MAX_BURST_BYTES),
                profile.count("psm.window_bytes", 4096, MAX_BURST_BYTES),
                profile.count("psm.windows", 1, 1024),
                profile.picos("psm.receive_packet"),
                profile.picos("psm.grant"));
    }
}
