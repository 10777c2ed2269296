package io.ibemu.core.kapi.mad;

import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Port;
import java.nio.ByteBuffer;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/** The agents of all the nodes of a fabric. Not thread-safe. */
public interface ManagementAgents {
    /**
     * What a subnet manager has set up.
     *
     * @param smPort where it runs
     * @param isActive whether it has brought a port up
     * @param dataVls those in operation on every link: 1, 2, 4 or 8
     * @param subnetTimeout the exponent n of 4.096 us * 2^n
     */
    record Setup(Subnet subnet, Port smPort, Predicate<Port> isActive, int dataVls, int subnetTimeout) {}

    Port smPort();

    /**
     * Asks a node's SMA by a direct call, and returns the status.
     *
     * @param arrival the port that a MAD would enter the node by
     * @param data zeroed, and large enough for the attribute
     */
    int get(SmpAttribute attribute, int modifier, Port arrival, ByteBuffer data);

    /** Puts the subnet administrator at the manager's port. It fills in each answer, and returns the status. */
    void attachSa(ToIntFunction<Mad> sa);

    /**
     * Carries a request from a port over the fabric's cables and tables, and turns it into its agent's response.
     *
     * @return false if it reaches no agent
     */
    boolean exchange(Mad mad, Port from, int dlid);
}
