package io.ibemu.harness.internal.workload.mpi.rank;

import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.verbs.kapi.profile.DeviceProfile;

/** The CPU time of the library on one host, whatever the transport. The profile topic {@code mpi} explains each. */
public record MpiCosts(
        long sendPs,
        long receivePs,
        long matchPs,
        long copyByteRate,
        long reduceByteRate,
        long sharedLinePs,
        int sharedEagerBytes,
        long sharedAttachPs) {
    static MpiCosts of(DeviceProfile profile) {
        return new MpiCosts(
                profile.picos("mpi.send"),
                profile.picos("mpi.receive"),
                profile.picos("mpi.match"),
                profile.byteRate("mpi.copy"),
                profile.byteRate("mpi.reduce"),
                profile.picos("mpi.shared_line"),
                profile.count("mpi.shared_eager_bytes", 0, Integer.MAX_VALUE),
                profile.picos("mpi.shared_attach"));
    }

    public long copyPs(long bytes) {
        return ByteRate.picos(copyByteRate, bytes);
    }

    public long reducePs(long bytes) {
        return ByteRate.picos(reduceByteRate, bytes);
    }
}
