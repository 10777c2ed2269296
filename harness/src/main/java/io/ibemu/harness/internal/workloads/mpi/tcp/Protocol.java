package io.ibemu.harness.internal.workloads.mpi.tcp;

import io.ibemu.harness.internal.workloads.mpi.library.Sizes;
import io.ibemu.harness.internal.workloads.mpi.rank.Message;
import io.ibemu.harness.internal.workloads.mpi.rank.MpiJob;
import io.ibemu.verbs.kapi.profile.DeviceProfile;

/**
 * What one rank's library writes, and what that costs it besides its system calls. The profile topic {@code mpi} explains each.
 *
 * @param confirms whether the sender of a rendezvous waits to hear that its data has arrived
 */
record Protocol(int eagerBytes, int headerBytes, int controlBytes, boolean confirms, long framePs, long pollPs) {
    static Protocol of(SocketSettings settings, DeviceProfile profile) {
        String prefix = "mpi.tcp_" + settings.topic;
        return new Protocol(
                settings.eagerBytes == Sizes.UNSET
                        ? profile.count(prefix + "_eager_bytes", 0, Integer.MAX_VALUE)
                        : settings.eagerBytes,
                profile.count(prefix + "_header_bytes", 1, 1 << 10),
                profile.count("mpi.tcp_control_bytes", 1, 1 << 10),
                settings.confirms,
                profile.picos("mpi.tcp_frame"),
                profile.picos("mpi.tcp_poll"));
    }

    boolean isEager(Message message) {
        return message.bytes() <= eagerBytes;
    }

    /** The length of a frame of a job. */
    long bytes(long word, MpiJob job) {
        Frame frame = Frame.of(word);
        return frame == Frame.EAGER || frame == Frame.DATA
                ? (long) headerBytes + job.message(Frame.messageId(word)).bytes()
                : controlBytes;
    }
}
