package io.ibemu.verbs.kapi.cm;

import io.ibemu.core.subnet.PathRecord;
import io.ibemu.verbs.Access;
import io.ibemu.verbs.QueuePair;

/** How the QP of a connection is to be set up, from the path and from what the two ends have told each other. */
public record QpSetup(
        PathRecord path,
        int remoteQp,
        int receivePsn,
        int sendPsn,
        QueuePair.Retries retries,
        int readsAsRequester,
        int readsAsResponder) {

    /** What the peer may do. */
    public Access[] access() {
        return readsAsResponder > 0
                ? new Access[] {Access.REMOTE_WRITE, Access.REMOTE_READ, Access.REMOTE_ATOMIC}
                : new Access[] {Access.REMOTE_WRITE};
    }
}
