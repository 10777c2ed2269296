package io.ibemu.verbs.internal.cm;

import io.ibemu.core.subnet.PathRecord;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.cm.ConnectionParameters;
import io.ibemu.verbs.kapi.cm.QpSetup;
import org.jspecify.annotations.Nullable;

/** What one end of a connection offers, and what that and its peer's answer mean for its QP. */
final class Terms {
    /** Linux gives every managed QP this code, whose wait is the longest: 655 ms. */
    private static final int MIN_RNR_TIMER = 0;

    private static final int MAX_TIMEOUT = 31;
    private static final int UNDRAWN = -1;

    private final CmAgent agent;
    private int receivePsn = UNDRAWN;

    /** Null until this end has made its offer. */
    private @Nullable ConnectionParameters own;

    Terms(CmAgent agent) {
        this.agent = agent;
    }

    /** Checks the parameters, and returns the request or the reply. */
    Message offer(Message.Kind kind, int qpNumber, ConnectionParameters parameters) {
        int reads = Math.max(parameters.initiatorDepth(), parameters.responderResources());
        int mostReads = agent.device.limits().maxReadsInFlight();
        if (reads > mostReads) {
            throw new VerbsException(
                    VerbsException.Errno.EINVAL,
                    "a QP of " + agent.device.name() + " has up to " + mostReads + " reads in flight, not " + reads);
        }
        Message message = Message.offering(kind, parameters, new Message.Offer(qpNumber, receivePsn(), agent.ackDelay));
        own = parameters;
        return message;
    }

    /** @param peer its reply, or its request, which this end is taken to match until it has answered */
    QpSetup setup(PathRecord path, Message peer) {
        boolean accepts = peer.kind() == Message.Kind.REQUEST;
        ConnectionParameters mine = own == null ? peer.parameters() : own;
        ConnectionParameters reads = accepts ? mine : peer.parameters();
        QueuePair.Retries retries = new QueuePair.Retries(
                mine.ackTimeout().orElse(ackTimeout(peer.offer().ackDelay(), path.packetLife())),
                (accepts ? peer.parameters() : mine).retryCount(),
                peer.parameters().rnrRetryCount(),
                MIN_RNR_TIMER);
        return new QpSetup(
                path,
                peer.offer().qpNumber(),
                receivePsn(),
                peer.offer().receivePsn(),
                retries,
                reads.initiatorDepth(),
                reads.responderResources());
    }

    /** The exponent of a round trip plus the peer's delay. It is the larger one's, or one more if the two are close. */
    static int ackTimeout(int ackDelay, int packetLife) {
        int roundTrip = packetLife + 1;
        return Math.min(MAX_TIMEOUT, Math.max(roundTrip, ackDelay) + (Math.abs(roundTrip - ackDelay) <= 1 ? 1 : 0));
    }

    private int receivePsn() {
        if (receivePsn == UNDRAWN) {
            receivePsn = agent.drawPsn();
        }
        return receivePsn;
    }
}
