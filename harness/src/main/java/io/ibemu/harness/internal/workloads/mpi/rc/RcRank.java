package io.ibemu.harness.internal.workloads.mpi.rc;

import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.workloads.mpi.library.Variables;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.Initiators;
import io.ibemu.verbs.kapi.device.PathChoice;
import io.ibemu.verbs.kapi.device.RequestFormat;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import io.ibemu.verbs.kapi.provider.Pcie;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** What one rank's library has settled on: its rails, the order in which it likes them, and its limits. */
final class RcRank {
    static final int LEAST_SEGMENT_BYTES = 256;
    private static final int USUAL_SEGMENT_BYTES = 8192;

    private static final int FULL_MEMBER = 0x8000;

    /** The profile topic {@code mpi} explains each. */
    record Constants(
            long postPs,
            long descriptorPs,
            int zeroCopyBytes,
            long lookUpPs,
            int eagerBytes,
            long rendezvousPs,
            int receiveDepth) {
        static Constants of(DeviceProfile profile) {
            return new Constants(
                    profile.picos("mpi.post"),
                    profile.picos("mpi.descriptor"),
                    profile.count("mpi.zero_copy_bytes", 1, Integer.MAX_VALUE),
                    profile.picos("mpi.look_up"),
                    profile.count("mpi.eager_bytes", 0, 1 << 30),
                    profile.picos("mpi.rendezvous"),
                    profile.count("mpi.receive_depth", 1, 1 << 16));
        }
    }

    final RcSettings settings;

    /** In the host's order. A rail is known by its place here. */
    final List<IbDevice> rails;

    /** The rails, the fastest first. */
    final List<Integer> preference;

    final Constants constants;

    /** That of its work requests on each rail. */
    final List<RequestFormat> formats;

    /** That of its QPs on each rail, or {@link PathChoice#FROM_PATH}. */
    private final int[] sls;

    final int eagerBytes;
    final int segmentBytes;

    /** The first size that is sent from the user's buffer; and the same for a streamed message. */
    final long zeroCopyBytes;

    final long streamedZeroCopyBytes;

    /** @param place where the rank sits among those of its host that have these rails, from 0 up to 1 */
    RcRank(RcSettings settings, List<IbDevice> rails, double place) {
        this.settings = settings;
        this.rails = rails;
        preference = rails.size() == 1 ? List.of(0) : preference(place);
        constants = constantsOf(preference.get(0));
        formats = rails.stream().map(rail -> formatOn(rail, settings)).toList();
        sls = rails.stream().mapToInt(rail -> slOn(rail, settings)).toArray();
        eagerBytes = settings.eagerBytes == RcSettings.UNSET ? constants.eagerBytes() : settings.eagerBytes;
        segmentBytes = settings.segmentBytes == RcSettings.UNSET ? USUAL_SEGMENT_BYTES : settings.segmentBytes;
        zeroCopyBytes = settings.zeroCopyBytes == RcSettings.UNSET ? segmentBytes + 1L : settings.zeroCopyBytes;
        streamedZeroCopyBytes = settings.zeroCopyBytes == RcSettings.UNSET && settings.streamsWithoutCopy
                ? Math.min(constants.zeroCopyBytes(), zeroCopyBytes)
                : zeroCopyBytes;
        if (settings.forOneSegmentOnly != null && eagerBytes > segmentBytes) {
            throw Variables.refusal(
                    settings.forOneSegmentOnly,
                    "is not modelled for eager messages of more than " + segmentBytes
                            + " bytes; remove it, or lower UCX_RNDV_THRESH");
        }
    }

    /** The ports that a library opens, out of those that a rank may use. */
    static List<IbDevice> railsOf(RcSettings settings, List<IbDevice> devices) {
        List<IbDevice> rails = new ArrayList<>(1);
        for (IbDevice device : settings.devices == null ? devices : settings.devices.among(devices)) {
            Port port = device.port();
            long ofAdapter = rails.stream()
                    .filter(rail -> rail.port().node().equals(port.node()))
                    .count();
            if (rails.size() < Math.min(settings.mostDevices, Lanes.MAX_RAILS)
                    && ofAdapter < settings.portsPerAdapter
                    && (settings.portNumber == 0 || settings.portNumber == port.number())) {
                rails.add(device);
            }
        }
        return rails;
    }

    /** Bytes in unit time: those of its link, or of its slot if that is slower. */
    double bandwidth(int rail) {
        IbDevice device = rails.get(rail);
        long slot = device.profile()
                .constants(Pcie.Constants.class, Pcie.Constants::of)
                .byteRate();
        return 1.0
                / Math.max(slot, ByteRate.ofBitsPerSecond(device.port().rate().dataBitsPerSecond()));
    }

    Constants constantsOf(int rail) {
        return rails.get(rail).profile().constants(Constants.class, Constants::of);
    }

    /** The library asks for no PathRecord: without a setting, it takes the MTU that is active on the port. */
    int mtuBytes(int rail) {
        Port port = rails.get(rail).port();
        return settings.mtuBytes != RcSettings.UNSET
                ? settings.mtuBytes
                : Math.min(
                        AdapterKind.of(rails.get(rail)).usualMtuBytes(),
                        Math.min(port.mtuCapBytes(), port.peer().mtuCapBytes()));
    }

    PathChoice pathChoice(int rail, int mtuBytes) {
        return new PathChoice(sls[rail], mtuBytes, pkeyIndex(rails.get(rail)), settings.retries);
    }

    /** The index of a port's first P_Key that fits, a full member's before a limited one's. */
    int pkeyIndex(IbDevice device) {
        List<Integer> pkeys = device.host().sa().pkeys(device.port());
        int found = -1;
        for (int index = 0; index < pkeys.size(); index++) {
            if (settings.pkey == RcSettings.UNSET || settings.pkey == (pkeys.get(index) & RcSettings.PKEY_MASK)) {
                if ((pkeys.get(index) & FULL_MEMBER) != 0) {
                    return index;
                }
                found = found < 0 ? index : found;
            }
        }
        if (found < 0 && settings.pkey != RcSettings.UNSET) {
            throw new VerbsException(
                    VerbsException.Errno.EINVAL,
                    device.name() + " is not in the partition 0x" + Integer.toHexString(settings.pkey)
                            + "; check partitions.conf");
        }
        return Math.max(0, found);
    }

    private static int slOn(IbDevice rail, RcSettings settings) {
        return settings.adaptiveSl != null
                        && settings.drivesMlx5
                        && AdapterKind.of(rail).isMlx5()
                ? settings.adaptiveSl.on(rail)
                : settings.sl;
    }

    private static RequestFormat formatOn(IbDevice rail, RcSettings settings) {
        AdapterKind kind = AdapterKind.of(rail);
        if (settings.dcOnly != null && !kind.isMlx5()) {
            throw Variables.refusal(
                    settings.dcOnly, "leaves only dc, which " + rail.name() + " does not have; allow rc");
        }
        if (!kind.isMlx5() || !settings.drivesMlx5) {
            return RequestFormat.USUAL;
        }
        int initiators = settings.initiators == RcSettings.UNSET ? kind.dcInitiators() : settings.initiators;
        return settings.prefersDc
                ? new RequestFormat(true, kind.dcAddressBytes(), new Initiators(initiators))
                : new RequestFormat(true, 0, null);
    }

    /** Among equals it starts at the nearest. Ranks and adapters are both taken to lie evenly across the host. */
    private List<Integer> preference(double place) {
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, rails.size()).boxed().toList());
        order.sort(Comparator.comparingDouble(rail -> -bandwidth(rail)));
        for (int from = 0, to = 0; from < order.size(); from = to) {
            while (to < order.size() && bandwidth(order.get(to)) == bandwidth(order.get(from))) {
                to++;
            }
            Collections.rotate(order.subList(from, to), -(int) (place * (to - from) + 1e-9));
        }
        return order;
    }
}
