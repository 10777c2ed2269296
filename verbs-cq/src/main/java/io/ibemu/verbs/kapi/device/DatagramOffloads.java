package io.ibemu.verbs.kapi.device;

import io.ibemu.core.kapi.packet.Packet;

/**
 * What an adapter knows of the protocols inside a UD QP's datagrams. It is called on the device's loop.
 *
 * <p>A send on such a QP with an {@code immediate} above 0 and without {@code hasImmediate} is a large send, as with
 * {@code IB_WR_LSO}. It leaves as datagrams that each have a copy of its headers and at most that many bytes of the rest,
 * and has one completion.
 */
public interface DatagramOffloads {
    /** The length of the headers of a large send. */
    int headerBytes();

    /** Makes a copy of the headers fit its datagram, which is the one with that index in its send. */
    void finishSegment(Packet datagram, int index, int segmentBytes, boolean last);

    /** Receive-side scaling: the number of the UD QP whose receives take a datagram that was sent to this one. */
    int steer(Packet datagram, int ownNumber);
}
