package io.ibemu.verbs.internal.host;

import io.ibemu.core.Notes;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.subnet.SaClient;
import io.ibemu.core.kapi.wire.EndPort;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.verbs.internal.driver.VerbsDevice;
import io.ibemu.verbs.internal.transport.PortTransport;
import io.ibemu.verbs.internal.transport.Spreading;
import io.ibemu.verbs.kapi.device.HostSettings;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import io.ibemu.verbs.kapi.profile.DeviceProfiles;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What all the hosts of a cluster share. */
public final class Site {
    final Kernel kernel;
    final Wire wire;
    final SaClient sa;
    final long seed;
    final Notes notes;

    /** The cards that have been probed, by the index of their first adapter. */
    final HostStack.@Nullable Probed[] cards;

    /** The ports that have been opened, by index. */
    final @Nullable VerbsDevice[] devices;

    /** What faults have done to PCIe links, by the same index as the cards. */
    private final Map<Integer, Long> slotLimits = new HashMap<>();

    private final DeviceProfiles profiles = new DeviceProfiles();
    private final Set<DeviceProfile> profilesInUse = new HashSet<>();

    private final Function<Host, HostSettings> settings;

    /** The LIDs whose adapters take packets out of order. Found when first needed, and never changed. */
    private @Nullable BitSet reordering;

    public Site(Kernel kernel, Wire wire, Function<Host, HostSettings> settings, long seed, Notes notes) {
        this.kernel = kernel;
        this.wire = wire;
        this.settings = settings;
        this.seed = seed;
        this.notes = notes;
        sa = new SaClient(kernel, wire, seed);
        cards = new HostStack.Probed[wire.topology().nodes().size()];
        devices = new VerbsDevice[wire.topology().ports().size()];
    }

    /** The profile of the card that an adapter is on. */
    public DeviceProfile profileOfCard(Node adapter, Host host) {
        return profileOf(adapter.card().adapters().get(0), settings.apply(host));
    }

    /** Limits the PCIe link of an adapter's card, now or when the card is probed. */
    public void limitSlot(Node adapter, long byteRate) {
        int first = adapter.card().adapters().get(0).index();
        slotLimits.put(first, byteRate);
        applySlotLimit(first);
    }

    void applySlotLimit(int first) {
        HostStack.Probed card = cards[first];
        Long byteRate = slotLimits.get(first);
        if (card != null && byteRate != null) {
            kernel.command(kernel.deviceLoop(), () -> card.adapter().pcie().limitTo(byteRate));
        }
    }

    /** The device of a port, if it has been opened. */
    public @Nullable VerbsDevice opened(Port port) {
        return devices[port.index()];
    }

    DeviceProfile profileOf(Node adapter, HostSettings settings) {
        return profileOf(adapter, settings, notes);
    }

    private DeviceProfile profileOf(Node adapter, HostSettings own, Notes guesses) {
        return own.profile() != null ? own.profile() : profiles.of(adapter, guesses);
    }

    /** Switches may reorder what a port sends if both it and its peer can take packets out of order. */
    Spreading spreadingFrom(EndPort end) {
        int sls = kernel.query(kernel.deviceLoop(), end::adaptiveSls);
        if (sls == 0) {
            return Spreading.NOWHERE;
        }
        BitSet lids = reordering != null ? reordering : findReordering();
        reordering = lids;
        if (!lids.get(end.lid())) {
            notes.add("adaptive routing: some adapters take no packets out of order (adapter.reorder_packets is 0), so"
                    + " traffic to and from them keeps its static routes");
            return Spreading.NOWHERE;
        }
        String rule = kernel.query(
                kernel.deviceLoop(),
                () -> wire.subnet()
                        .adaptiveRouting()
                        .map(each -> each.choice().name())
                        .orElse(""));
        notes.add(
                "adaptive routing: the vendor's rule for choosing a port is not published, and no measurement of it is known."
                        + " This result rests on the rule " + rule + " (port_choice), which is an estimate");
        return (dlid, sl) -> (sls >> sl & 1) != 0 && lids.get(dlid);
    }

    private BitSet findReordering() {
        List<Port> ports = new ArrayList<>();
        Notes ofUnused = new Notes();
        for (Host host : wire.topology().hosts()) {
            HostSettings own = settings.apply(host);
            for (Node adapter : host.adapters()) {
                DeviceProfile profile = profileOf(adapter.card().adapters().get(0), own, ofUnused);
                if (profile.constants(PortTransport.Constants.class, PortTransport.Constants::of)
                                .reorderPackets()
                        > 0) {
                    ports.addAll(adapter.cabledPorts());
                }
            }
        }
        return kernel.query(kernel.deviceLoop(), () -> {
            BitSet lids = new BitSet();
            Subnet subnet = wire.subnet();
            ports.forEach(port -> lids.set(subnet.lid(port), subnet.lid(port) + (1 << subnet.lmc(port))));
            return lids;
        });
    }

    /** A result that rests on estimates says so. */
    void noteUseOf(DeviceProfile profile) {
        if (profilesInUse.add(profile) && !profile.text("profile.caveat").isEmpty()) {
            notes.add("device " + profile.name() + ": " + profile.text("profile.caveat"));
        }
    }
}
