package io.ibemu.verbs.kapi.provider;

import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.kapi.wire.EndPort;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.verbs.kapi.device.IbHost;
import io.ibemu.verbs.kapi.profile.DeviceProfile;

/** A card with its driver loaded. */
public interface Adapter {
    /**
     * Where a card sits.
     *
     * @param node the first of the card's adapters
     */
    record Slot(IbHost host, Node node, DeviceProfile profile) {
        public Machine machine() {
            return host.machine();
        }

        /** The name of the card's first adapter. */
        public String name() {
            return nameOf(node);
        }

        /** The name of the port's adapter, and the port's number if that has several. */
        public String nameOf(Port port) {
            String name = nameOf(port.node());
            return port.node().cabledPorts().size() > 1 ? name + "/" + port.number() : name;
        }

        /** The host's name, and the adapter's place in it if there are several. */
        private String nameOf(Node adapter) {
            Host computer = host.topologyHost();
            return computer.adapters().size() == 1
                    ? computer.name()
                    : computer.name() + ":" + (computer.adapters().indexOf(adapter) + 1);
        }
    }

    /** Opens a cabled port, once, on the host loop. The host builds its verbs device on the provider. */
    Provider open(EndPort end);

    /** Its link to the host, which belongs to the device loop. */
    Pcie pcie();
}
