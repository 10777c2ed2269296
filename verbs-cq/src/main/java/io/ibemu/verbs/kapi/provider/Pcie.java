package io.ibemu.verbs.kapi.provider;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import java.util.function.Consumer;

/** An adapter's PCIe link, shared by its ports. Each direction carries one transfer at a time. */
public final class Pcie implements Instrumented {
    /**
     * A link's constants.
     *
     * @param maxReadBytes the most that one read request asks for
     * @param latencyPs one way: a doorbell, or a write to memory
     * @param readLatencyPs a read of memory, there and back
     * @param interruptStallPs for how long an MSI-X write holds up the writes behind it
     */
    public record Constants(
            long byteRate,
            int maxPayloadBytes,
            int maxReadBytes,
            int tlpOverheadBytes,
            long latencyPs,
            long readLatencyPs,
            long interruptStallPs) {
        public static Constants of(DeviceProfile profile) {
            return new Constants(
                    profile.byteRate("pcie.rate"),
                    profile.count("pcie.max_payload_bytes", 64, 4096),
                    profile.count("pcie.max_read_bytes", 64, 4096),
                    profile.count("pcie.tlp_overhead_bytes", 0, 256),
                    profile.picos("pcie.latency"),
                    profile.picos("pcie.read_latency"),
                    profile.picos("pcie.interrupt_stall"));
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

    private static final int EVENT_ENTRY_BYTES = 64;
    private static final int MSI_BYTES = 4;
    private static final int DOORBELL_BYTES = 8;
    private static final int LINE_BYTES = 64;

    private final Adapter.Slot slot;
    private final Constants healthy;
    private Constants constants;
    private long toDeviceFreePs;
    private long toHostFreePs;
    private long toDeviceBusyPs;
    private long toHostBusyPs;
    private long interruptsBusyPs;
    private long smallBusyPs;
    private long storesFreePs;
    private long storesBusyPs;
    private long storesDonePs;
    private long storesIdlePs;

    public Pcie(Adapter.Slot slot) {
        this.slot = slot;
        healthy = slot.profile().constants(Constants.class, Constants::of);
        constants = healthy;
    }

    /** A fault: later transfers go no faster than a {@link ByteRate}. With {@link ByteRate#UNLIMITED} it is healthy again. */
    public void limitTo(long byteRate) {
        constants = new Constants(
                Math.max(byteRate, healthy.byteRate),
                healthy.maxPayloadBytes,
                healthy.maxReadBytes,
                healthy.tlpOverheadBytes,
                healthy.latencyPs,
                healthy.readLatencyPs,
                healthy.interruptStallPs);
    }

    public Constants constants() {
        return constants;
    }

    /** Reads its first field and its last, which may lie in two cache lines. */
    public int readAhead() {
        return (int) toDeviceFreePs + constants.maxReadBytes();
    }

    /** Books a transfer from memory, and returns when it ends, latency aside. */
    public long toDevice(long earliestPs, int bytes) {
        long lengthPs = constants.transferPs(bytes);
        smallBusyPs += bytes <= LINE_BYTES ? lengthPs : 0;
        return holdToDevice(earliestPs, lengthPs);
    }

    /** Likewise for a core's write-combined stores. The host passes on one cache line every {@code linePs}, and each is a packet of its own. */
    public long store(long earliestPs, int lines, long linePs) {
        storesBusyPs += lines * linePs;
        storesFreePs = Math.max(storesFreePs, earliestPs) + lines * linePs;
        storesIdlePs += Math.max(0, earliestPs - storesDonePs);
        storesDonePs = Math.max(storesFreePs, holdToDevice(earliestPs, lines * constants.transferPs(LINE_BYTES)));
        return storesDonePs;
    }

    /** The time for which no store was on its way, up to the latest. */
    public long storesIdlePs() {
        return storesIdlePs;
    }

    /** A write to memory takes {@code linePs} for each of its cache lines from the host's time for stores. */
    public void delayStores(int bytes, long linePs) {
        long lengthPs = Constants.pieces(bytes, LINE_BYTES) * linePs;
        storesBusyPs += lengthPs;
        storesFreePs += lengthPs;
    }

    private long holdToDevice(long earliestPs, long lengthPs) {
        toDeviceBusyPs += lengthPs;
        toDeviceFreePs = Math.max(toDeviceFreePs, earliestPs) + lengthPs;
        return toDeviceFreePs;
    }

    /** Books the requests for a read of memory. They travel towards the host, and take their time from its writes. */
    public void requestRead(long earliestPs, int bytes) {
        holdToHost(earliestPs, constants.readRequestsPs(bytes));
    }

    /** Books a transfer to memory, and returns when it ends, latency aside. */
    public long toHost(long earliestPs, int bytes) {
        return holdToHost(earliestPs, constants.transferPs(bytes));
    }

    /**
     * Books an interrupt: an event entry, and then an MSI-X write, during which the host takes no other write. They follow their
     * completion at once, so it is the later transfers that wait. Two doorbells go the other way: one has armed the CQ, and
     * one gives the entry back.
     */
    public void interrupt(long nowPs) {
        toDevice(nowPs, DOORBELL_BYTES);
        toDevice(nowPs, DOORBELL_BYTES);
        long lengthPs =
                constants.transferPs(EVENT_ENTRY_BYTES) + constants.transferPs(MSI_BYTES) + constants.interruptStallPs;
        interruptsBusyPs += lengthPs;
        holdToHost(nowPs, lengthPs);
    }

    private long holdToHost(long earliestPs, long lengthPs) {
        toHostBusyPs += lengthPs;
        toHostFreePs = Math.max(toHostFreePs, earliestPs) + lengthPs;
        return toHostFreePs;
    }

    @Override
    public void counters(Consumer<Readings> out) {
        out.accept(new Readings(Part.PCIE, slot.name())
                .of(slot.node())
                .with(Metric.PCIE_TO_DEVICE_BUSY, toDeviceBusyPs)
                .with(Metric.PCIE_TO_HOST_BUSY, toHostBusyPs)
                .with(Metric.PCIE_SMALL_BUSY, smallBusyPs)
                .with(Metric.PCIE_STORES_BUSY, storesBusyPs)
                .with(Metric.PCIE_INTERRUPTS_BUSY, interruptsBusyPs));
    }

    @Override
    public long longestBusyPs() {
        return Math.max(storesBusyPs, Math.max(toDeviceBusyPs, toHostBusyPs));
    }
}
