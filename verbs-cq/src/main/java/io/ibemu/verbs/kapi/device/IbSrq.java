package io.ibemu.verbs.kapi.device;

import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.verbs.SharedReceiveQueue;
import org.jspecify.annotations.Nullable;

/** A shared receive queue that tells how full it is. */
public interface IbSrq extends SharedReceiveQueue {
    /** Receives that no message has taken yet. */
    int posted();

    /** How many more can be posted. */
    int room();

    /** Has a trace show it on a track of the driver's. */
    void showOn(@Nullable Track track);
}
