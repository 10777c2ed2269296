package io.ibemu.harness.internal.cluster.live.verbs;

import io.ibemu.harness.internal.cluster.live.link.Resource;
import io.ibemu.verbs.ReceiveRequest;

/** A QP or an SRQ, to which receives are posted. */
interface Receiver extends Resource {
    /** Returns false if the queue is full. */
    boolean post(ReceiveRequest request);
}
