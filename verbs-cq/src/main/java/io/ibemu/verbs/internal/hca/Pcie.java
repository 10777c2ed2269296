package io.ibemu.verbs.internal.hca;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Limit;
import io.ibemu.verbs.internal.profile.DeviceProfile;
import java.util.function.Consumer;

/** An adapter's PCIe link, shared by its ports. Each direction carries one transfer at a time. */
public final class Pcie implements Instrumented {
    /**
     * A link's constants.
     *
     * @param maxReadBytes the most that one read request asks for
     * @param latencyPs one way: a doorbell, or a write to memory
     * @param readLatencyPs a read of memory, there and back
     */
    public record Constants(
            long byteRate,
            int maxPayloadBytes,
            int maxReadBytes,
            int tlpOverheadBytes,
            long latencyPs,
            long readLatencyPs) {
        public static Constants of(DeviceProfile profile) {
            return new Constants(
                    profile.byteRate("pcie.rate"),
                    profile.count("pcie.max_payload_bytes", 64, 4096),
                    profile.count("pcie.max_read_bytes", 64, 4096),
                    profile.count("pcie.tlp_overhead_bytes", 0, 256),
                    profile.picos("pcie.latency"),
                    profile.picos("pcie.read_latency"));
        }

        long transferPs(int bytes) {
            int tlps = pieces(bytes, maxPayloadBytes);
            return ByteRate.picos(byteRate, bytes + (long) tlps * tlpOverheadBytes);
        }

        long readRequestsPs(int bytes) {
            int requests = pieces(bytes, maxReadBytes);
            return ByteRate.picos(byteRate, (long) requests * tlpOverheadBytes);
        }

        /** Small transfers are the frequent ones, and are spared the division. */
        private static int pieces(int bytes, int pieceBytes) {
            return bytes <= pieceBytes ? Integer.signum(bytes) : (bytes + pieceBytes - 1) / pieceBytes;
        }
    }

    private final String where;
    private final Constants constants;
    private long toDeviceFreePs;
    private long toHostFreePs;
    private long toDeviceBusyPs;
    private long toHostBusyPs;

    public Pcie(String where, Constants constants) {
        this.where = where;
        this.constants = constants;
    }

    public Constants constants() {
        return constants;
    }

    /** Books a transfer from memory, and returns when it ends, latency aside. */
    public long toDevice(long earliestPs, int bytes) {
        long lengthPs = constants.transferPs(bytes);
        toDeviceBusyPs += lengthPs;
        toDeviceFreePs = Math.max(toDeviceFreePs, earliestPs) + lengthPs;
        return toDeviceFreePs;
    }

    /** Books the requests for a read of memory. They travel towards the host, and take their time from its writes. */
    public void requestRead(long earliestPs, int bytes) {
        long lengthPs = constants.readRequestsPs(bytes);
        toHostBusyPs += lengthPs;
        toHostFreePs = Math.max(toHostFreePs, earliestPs) + lengthPs;
    }

    /** Books a transfer to memory, and returns when it ends, latency aside. */
    public long toHost(long earliestPs, int bytes) {
        long lengthPs = constants.transferPs(bytes);
        toHostBusyPs += lengthPs;
        toHostFreePs = Math.max(toHostFreePs, earliestPs) + lengthPs;
        return toHostFreePs;
    }

    @Override
    public void counters(Readings out) {
        out.add(where, "pcie_to_device_busy_ns", toDeviceBusyPs / Time.NANOSECOND);
        out.add(where, "pcie_to_host_busy_ns", toHostBusyPs / Time.NANOSECOND);
    }

    @Override
    public void limits(long elapsedPs, Consumer<Limit> out) {
        long busyPs = Math.max(toDeviceBusyPs, toHostBusyPs);
        if (Limit.isNotable(busyPs, elapsedPs)) {
            out.accept(new Limit(
                    "pcie",
                    where,
                    Limit.share(busyPs, elapsedPs),
                    "this adapter's PCIe link was busy " + Limit.percent(busyPs, elapsedPs) + " of the time "
                            + (toDeviceBusyPs > toHostBusyPs ? "reading" : "writing")
                            + " memory; its ports share it, so only a faster slot or a second adapter helps"));
        }
    }
}
