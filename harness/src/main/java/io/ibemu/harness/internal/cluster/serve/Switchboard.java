package io.ibemu.harness.internal.cluster.serve;

import io.ibemu.core.kapi.mad.ManagementAgents;

/** Decides where the clients' MADs go, and whether a client may manage the subnet. */
interface Switchboard {
    /** Takes a MAD, and returns whether the envelope has become a reply for its sender. */
    boolean carry(Envelope envelope, Client sender);

    /** A client wants to be the subnet manager. Returns whether it now is. */
    default boolean claim(Client client) {
        return false;
    }

    /** A client has left, or has stopped being a subnet manager. */
    default void release(Client client) {}

    /** For a fabric that anyone may read, and nobody change. */
    static Switchboard readOnly(ManagementAgents agents) {
        return (envelope, sender) -> {
            if (envelope.mad.isResponse()) {
                return false;
            }
            envelope.finish(agents.exchange(envelope.mad, sender.port(), envelope.dlid()), agents.lid(sender.port()));
            return true;
        };
    }
}
