package io.ibemu.ipoib.internal.driver;

import io.ibemu.verbs.QueuePair;
import java.util.List;

/** Counts the packets and requests that an interface holds, and checks that its rings' books agree. */
final class Accounts {
    private final NetDevice net;

    Accounts(NetDevice net) {
        this.net = net;
    }

    /** The packet buffers that the driver holds. */
    int heldPackets() {
        return (int) net.channels.sum(Channel::heldPackets)
                + connectedSends()
                + net.neighbours.held()
                + net.group.held();
    }

    /** Adds what is wrong with the books of the rings. Nothing should be, between any two events. */
    void audit(List<String> faults) {
        net.channels.open.forEach(channel -> audit(channel, faults));
        long receives = net.channels.sum(channel -> channel.receives.outstanding());
        if (net.state() == NetDevice.State.DOWN && heldPackets() + receives > 0) {
            faults.add("it is down, with " + heldPackets() + " packets and " + receives + " receives");
        }
        if (net.connections != null) {
            auditFull(net.connections.receives, "shared receives", faults);
        }
    }

    private void audit(Channel channel, List<String> faults) {
        channel.queue.audit(faults);
        int posted = channel.sends.outstanding() + connectedSends();
        if (posted != channel.queue.outstanding()) {
            faults.add("the rings hold " + posted + " sends, and " + channel.queue.outstanding() + " are outstanding");
        }
        if (net.state() == NetDevice.State.UP && channel.qp.state() == QueuePair.State.RTS) {
            auditFull(channel.receives, "receives", faults);
        }
    }

    private static void auditFull(ReceiveRing ring, String what, List<String> faults) {
        if (ring.outstanding() != ring.entries()) {
            faults.add(ring.outstanding() + " of " + ring.entries() + " " + what + " are posted");
        }
    }

    private int connectedSends() {
        return net.connections == null ? 0 : net.connections.outstandingSends();
    }
}
