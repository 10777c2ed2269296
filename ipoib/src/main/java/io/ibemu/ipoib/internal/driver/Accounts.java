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
        return net.queue.waiting() + postedSends() + net.neighbours.held() + net.group.held();
    }

    /** Adds what is wrong with the books of the rings. Nothing should be, between any two events. */
    void audit(List<String> faults) {
        net.queue.audit(faults);
        if (postedSends() != net.queue.outstanding()) {
            faults.add(
                    "the rings hold " + postedSends() + " sends, and " + net.queue.outstanding() + " are outstanding");
        }
        if (net.state() == NetDevice.State.DOWN && heldPackets() + net.queues.receives.outstanding() > 0) {
            faults.add("it is down, with " + heldPackets() + " packets and " + net.queues.receives.outstanding()
                    + " receives");
        }
        if (net.state() == NetDevice.State.UP
                && net.queues.qp.state() == QueuePair.State.RTS
                && net.queues.receives.outstanding() != net.queues.receives.entries()) {
            faults.add(net.queues.receives.outstanding() + " of " + net.queues.receives.entries()
                    + " receives are posted");
        }
        if (net.connections != null && net.connections.receives.outstanding() != net.connections.receives.entries()) {
            faults.add(net.connections.receives.outstanding() + " of " + net.queues.receives.entries()
                    + " shared receives are posted");
        }
    }

    private int postedSends() {
        return net.queues.sends.outstanding() + (net.connections == null ? 0 : net.connections.outstandingSends());
    }
}
