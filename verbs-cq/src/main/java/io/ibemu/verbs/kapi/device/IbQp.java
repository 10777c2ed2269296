package io.ibemu.verbs.kapi.device;

import io.ibemu.verbs.QueuePair;

/** A QP that tells how full its queues are. */
public interface IbQp extends QueuePair {
    /** How many more sends can be posted. */
    int sendRoom();

    /** Receives of the QP's own queue that no message has taken yet. */
    int postedReceives();
}
