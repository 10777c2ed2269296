package io.ibemu.verbs.kapi.device;

import io.ibemu.verbs.SharedReceiveQueue;

/** A shared receive queue that tells how full it is. */
public interface IbSrq extends SharedReceiveQueue {
    /** Receives that no message has taken yet. */
    int posted();
}
