package io.ibemu.core.kapi.mad;

import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Port;
import java.util.List;

/**
 * The nodes of a fabric, for a subnet manager that programs them by MADs. Cabled ports start in Init, with any LID that the
 * topology records, and switches with empty tables. Not thread-safe.
 */
public interface BareFabric {
    /** The agents as anyone meets them: they refuse an SMP that is a Set. */
    ManagementAgents agents();

    /**
     * As {@link ManagementAgents#exchange}, and a Set takes effect: all of it or, if any part is malformed, none.
     *
     * @throws io.ibemu.core.InputException with nothing changed, for a sound Set whose effect on traffic is not modelled
     */
    boolean program(Mad mad, Port from, int dlid);

    /** How many Sets have changed something. */
    long changes();

    /** The cabled ports that a manager at a port can reach, the nearest first. */
    List<Port> portsReachedFrom(Port smPort);

    PortState state(Port port);

    /** What a manager at a port has written, for a wire to be built on. It holds only while no more is written. */
    Subnet subnet(Port smPort, Administrator administrator);
}
