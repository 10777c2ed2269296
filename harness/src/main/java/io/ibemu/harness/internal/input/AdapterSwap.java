package io.ibemu.harness.internal.input;

import io.ibemu.core.Memo;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import io.ibemu.hfi1.kapi.Hfi1Module;
import io.ibemu.verbs.kapi.device.HostSettings;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Where a scenario chooses a host's device, puts that adapter's ids and MTU in the topology, for the subnet manager to see. */
final class AdapterSwap {
    private static final int TAVOR_DEVICE_ID = 23108;
    private static final int INFINIBAND_MTU_BYTES = 4096;
    private static final int OMNI_PATH_MTU_BYTES = 10240;

    private record Identity(int vendorId, int deviceId, int mtuBytes) {
        static Identity of(DeviceProfile profile) {
            return new Identity(
                    profile.count("adapter.vendor_id", 0, 0xff_ffff),
                    profile.count("adapter.device_id", 0, 0xffff),
                    profile.count("adapter.mtu_bytes", 256, OMNI_PATH_MTU_BYTES));
        }

        Node.Info inPlaceOf(Node.Info old) {
            return new Node.Info(
                    old.kind(),
                    old.guid(),
                    old.systemImageGuid(),
                    vendorId,
                    deviceId,
                    old.description(),
                    old.portCount());
        }

        /** The only id that a subnet manager acts on is Tavor's. */
        boolean looksLike(Node adapter) {
            return mtuBytes == adapter.port(1).mtuCapBytes()
                    && deviceId != TAVOR_DEVICE_ID
                    && adapter.info().deviceId() != TAVOR_DEVICE_ID;
        }
    }

    /** @param driverMtus the most that hfi1 gives each Omni-Path adapter */
    private record Swaps(Topology topology, Map<Node, Identity> swaps, Map<Node, Integer> driverMtus)
            implements TopologyKey {
        Topology build() {
            Topology.Builder copy = topology.edit(node -> {
                Identity swap = swaps.get(node);
                return swap == null ? node.info() : swap.inPlaceOf(node.info());
            });
            for (Port port : topology.ports()) {
                Identity swap = swaps.get(port.node());
                if (swap != null || isOmniPath(port)) {
                    int mtuBytes = swap != null ? swap.mtuBytes() : OMNI_PATH_MTU_BYTES;
                    copy.mtuCap(port, Math.min(mtuBytes, driverMtus.getOrDefault(port.node(), mtuBytes)));
                }
            }
            return copy.build();
        }
    }

    private AdapterSwap() {}

    static Topology apply(Topology topology, Function<Host, HostSettings> settings, Memo memo) {
        Map<Node, Identity> swaps = new HashMap<>();
        Map<Node, Integer> driverMtus = new HashMap<>();
        for (Host host : topology.hosts()) {
            HostSettings own = settings.apply(host);
            DeviceProfile profile = own.profile();
            Identity identity = profile == null ? null : profile.constants(Identity.class, Identity::of);
            for (Node adapter : host.adapters()) {
                if (identity != null && !identity.looksLike(adapter)) {
                    swaps.put(adapter, identity);
                }
                if (isOmniPath(adapter.port(1)) || (identity != null && identity.mtuBytes() > INFINIBAND_MTU_BYTES)) {
                    driverMtus.put(adapter, Hfi1Module.portMtuBytes(own));
                }
            }
        }
        if (swaps.isEmpty() && driverMtus.isEmpty()) {
            return topology;
        }
        Swaps all = new Swaps(topology, swaps, driverMtus);
        return memo.get(all, all::build);
    }

    private static boolean isOmniPath(Port port) {
        return port.isCabled() && port.rate().speed() == LinkSpeed.OPA;
    }
}
