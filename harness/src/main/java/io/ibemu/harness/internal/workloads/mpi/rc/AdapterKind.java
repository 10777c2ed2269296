package io.ibemu.harness.internal.workloads.mpi.rc;

import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import java.util.Set;

/**
 * What a library makes of an adapter's make.
 *
 * @param usualMtuBytes the largest MTU that it takes unasked
 */
record AdapterKind(boolean isMlx5, int dcAddressBytes, int dcInitiators, int usualMtuBytes) {
    /** UCX holds ConnectX-3 and its Pro, and their virtual functions, to this MTU. */
    private static final int CONNECTX_3_MTU_BYTES = 2048;

    private static final Set<Integer> CONNECTX_3_IDS = Set.of(4099, 4100, 4103, 4104);

    static AdapterKind of(IbDevice device) {
        return device.profile().constants(AdapterKind.class, AdapterKind::read);
    }

    private static AdapterKind read(DeviceProfile profile) {
        int id = profile.count("adapter.device_id", 0, 0xffff);
        return new AdapterKind(
                profile.text("adapter.module").equals("mlx5_core"),
                profile.count("mpi.dc_address_bytes", 0, 128),
                profile.count("mpi.dc_initiators", 1, Integer.MAX_VALUE),
                CONNECTX_3_IDS.contains(id) ? CONNECTX_3_MTU_BYTES : Integer.MAX_VALUE);
    }
}
