package io.ibemu.verbs.internal.driver;

import io.ibemu.core.Notes;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.kapi.subnet.SaClient;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.verbs.internal.profile.DeviceProfile;

/** An adapter with its driver loaded. */
public interface Adapter {
    /**
     * Where an adapter sits.
     *
     * @param name the host's name, and the adapter's place in it if there are several
     */
    record Slot(
            String name,
            Node node,
            DeviceProfile profile,
            Machine machine,
            Wire wire,
            SaClient administrator,
            Notes notes) {}

    /** Opens a cabled port. It is called once per port. */
    VerbsDevice open(Port port);
}
