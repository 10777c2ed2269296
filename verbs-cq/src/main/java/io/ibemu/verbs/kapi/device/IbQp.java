package io.ibemu.verbs.kapi.device;

import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.verbs.QueuePair;
import org.jspecify.annotations.Nullable;

/** A QP that tells how full its queues are, and has the attributes that only some programs set. */
public interface IbQp extends QueuePair {
    IbDevice device();

    /** How many more sends can be posted. */
    int sendRoom();

    /** Receives of the QP's own queue that no message has taken yet. */
    int postedReceives();

    /** For a QP that has not yet sent anything. */
    void set(QpAttributes attributes);

    /** Changes the keys that {@link #toInit} gave. */
    void setKeys(int pkey, int qkey);

    /** Changes the retries of an RC QP, which {@code ibv_modify_qp} gives only in part on the way to RTR. */
    void set(Retries retries);

    /** For a UD QP that has not yet sent anything. */
    void offload(DatagramOffloads offloads);

    /** For a QP that has not yet sent anything: how its program hands over work requests. */
    void set(RequestFormat format);

    /** As when its program exits in mid-transfer: the QP is reset, and what is still on its way to it counts as no drop. */
    void abandon();

    /** Has a trace show its own receive queue on a track of the driver's, and not under the QP's number. */
    void showReceivesOn(@Nullable Track track);
}
