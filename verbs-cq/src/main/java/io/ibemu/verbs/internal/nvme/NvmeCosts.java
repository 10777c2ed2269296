package io.ibemu.verbs.internal.nvme;

import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.profile.DeviceProfile;

/** The constants of the {@code nvme} topic. {@code mapRate} is a {@link ByteRate}. */
final class NvmeCosts {
    final long submitPs;
    final long completePs;
    final long sendDonePs;
    final long reapPs;
    final long mapRate;
    final long wakePs;
    final long targetCommandPs;
    final long targetRespondPs;
    final long targetReleasePs;

    static NvmeCosts of(IbDevice device) {
        return device.profile().constants(NvmeCosts.class, NvmeCosts::new);
    }

    private NvmeCosts(DeviceProfile profile) {
        submitPs = profile.picos("nvme.submit");
        completePs = profile.picos("nvme.complete");
        sendDonePs = profile.picos("nvme.send_done");
        reapPs = profile.picos("nvme.reap");
        mapRate = profile.byteRate("nvme.map");
        wakePs = profile.picos("nvme.wake");
        targetCommandPs = profile.picos("nvme.target_command");
        targetRespondPs = profile.picos("nvme.target_respond");
        targetReleasePs = profile.picos("nvme.target_release");
    }
}
