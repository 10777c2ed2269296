package io.ibemu.verbs.kapi.provider;

import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.kapi.wire.EndPort;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.verbs.kapi.device.IbHost;
import io.ibemu.verbs.kapi.profile.DeviceProfile;

/** An adapter with its driver loaded. */
@FunctionalInterface
public interface Adapter {
    /**
     * Where an adapter sits.
     *
     * @param name the host's name, and the adapter's place in it if there are several
     */
    record Slot(IbHost host, Node node, String name, DeviceProfile profile) {
        public Machine machine() {
            return host.machine();
        }

        /** The adapter's name, and the port's number if it has several. */
        public String nameOf(Port port) {
            return node.cabledPorts().size() > 1 ? name + "/" + port.number() : name;
        }
    }

    /** Opens a cabled port, once, on the host loop. The host builds its verbs device on the provider. */
    Provider open(EndPort end);
}
