package io.ibemu.harness.internal.workloads.mpi.rank;

import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.verbs.kapi.profile.DeviceProfile;

/** The CPU time of the library on one host, whatever the transport. The profile topic {@code mpi} explains each. */
public final class MpiCosts {
    public final long sendPs;
    public final long receivePs;
    public final long matchPs;
    public final long copyByteRate;
    public final long blockPs;
    public final long reduceByteRate;
    public final long sharedLinePs;
    public final int sharedEagerBytes;
    public final long sharedAttachPs;

    MpiCosts(DeviceProfile profile) {
        sendPs = profile.picos("mpi.send");
        receivePs = profile.picos("mpi.receive");
        matchPs = profile.picos("mpi.match");
        copyByteRate = profile.byteRate("mpi.copy");
        blockPs = profile.picos("mpi.block");
        reduceByteRate = profile.byteRate("mpi.reduce");
        sharedLinePs = profile.picos("mpi.shared_line");
        sharedEagerBytes = profile.count("mpi.shared_eager_bytes", 0, Integer.MAX_VALUE);
        sharedAttachPs = profile.picos("mpi.shared_attach");
    }

    public long copyPs(long bytes) {
        return ByteRate.picos(copyByteRate, bytes);
    }

    public long reducePs(long bytes) {
        return ByteRate.picos(reduceByteRate, bytes);
    }
}
