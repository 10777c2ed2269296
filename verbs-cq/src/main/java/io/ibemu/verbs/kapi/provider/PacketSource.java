package io.ibemu.verbs.kapi.provider;

import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.kapi.device.Initiators;
import io.ibemu.verbs.kapi.device.RequestFormat;
import org.jspecify.annotations.Nullable;

/** One direction of a QP's output. Its packets are cut as they are asked for, and must reach the wire in that order. */
public abstract class PacketSource {
    /** For the provider: whether it has this source in a queue. */
    public boolean queued;

    /** For the provider: the next source in that queue. */
    public @Nullable PacketSource nextQueued;

    /** For the provider: when the latest packet will reach the port. */
    public long latestReadyPs;

    /** For the provider: its ticket for one of its format's initiators. */
    public long initiator = Initiators.NEVER;

    /** That of the work requests from which its packets are cut. */
    public RequestFormat format = RequestFormat.USUAL;

    /** Whether the latest packet's payload came with its work request. */
    protected boolean inline;

    public abstract boolean hasPacket();

    /** The SL of the next packet, which must exist. */
    public abstract int sl();

    public abstract int qpNumber();

    /** The next packet, or null if there is none after all. */
    public abstract @Nullable Packet nextPacket();

    /** Whether its packets all go to one QP and need no notice of having left, so that they can form a train. */
    public boolean formsTrains() {
        return false;
    }

    /** The leader of a train of at most so many bytes, if what comes next can be listed without being built. */
    public @Nullable Packet nextListedTrain(int sourceLid, int maxBytes) {
        return null;
    }

    /** Reads ahead for {@link #nextPacket}. */
    public int readAhead() {
        return 0;
    }

    public final boolean wasInline() {
        return inline;
    }
}
