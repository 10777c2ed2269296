package io.ibemu.harness.internal.workloads.mpi.rc;

import io.ibemu.verbs.kapi.device.IbQp;
import org.agrona.collections.IntArrayQueue;
import org.jspecify.annotations.Nullable;

/** One rank's QP to another, and the posts that wait for room in it. */
final class Connection {
    final int peer;
    final IbQp qp;
    int unsignalled;

    /** Whether it is in its channel's list of connections with a backlog to try. */
    boolean listed;

    private @Nullable IntArrayQueue backlog;

    Connection(int peer, IbQp qp) {
        this.peer = peer;
        this.qp = qp;
    }

    boolean hasBacklog() {
        return backlog != null && !backlog.isEmpty();
    }

    IntArrayQueue backlog() {
        if (backlog == null) {
            backlog = new IntArrayQueue(-1);
        }
        return backlog;
    }
}
