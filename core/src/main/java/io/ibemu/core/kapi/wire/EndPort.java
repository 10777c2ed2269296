package io.ibemu.core.kapi.wire;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.mad.PortState;
import io.ibemu.core.kapi.mad.SubnetInfo;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.PacketPool;
import io.ibemu.core.subnet.CongestionControl;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Port;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where an adapter's port meets the wire. It is all that a device sees of the fabric. A sweep can change its LID and tables. */
public interface EndPort {
    Port port();

    int lid();

    int lmc();

    PortState state();

    /** Sets who is told when the port becomes active, or stops being so. */
    void onActiveChange(Consumer<Boolean> listener);

    /** At which its cable last trained. */
    LinkRate rate();

    SubnetInfo subnetInfo();

    /** With the membership bit. A packet of any other partition is dropped on arrival. */
    List<Integer> pkeys();

    /** The port's SL-to-VL table. */
    int vlOf(int sl);

    /** A bit for each SL on which switches spread the packets that may be reordered. */
    int adaptiveSls();

    /** How it is to answer BECNs; null without congestion control. */
    CongestionControl.@Nullable Throttling throttling();

    EventLoop loop();

    /** The pool that packets to send come from, and that received ones go back to. */
    PacketPool packets();

    /** See {@link WireSettings#express}. */
    boolean isExpress();

    /** The longest {@link Train} that the wire takes; 0 if it takes none. */
    int maxTrainBytes();

    PortCounters counters();

    void attach(Endpoint device);

    /**
     * Takes a packet over, and queues it for the link, or loops it back if it is for this port. The port takes any number: it is for the
     * device to hold back until earlier ones are {@link Endpoint#sent}.
     *
     * @param input which of the device's engines it comes from; the inputs of a VL take turns by packet
     */
    void send(Packet packet, int input);

    /** The same for a packet that will be whole at the port only at a later time. Packets of equal times keep their order. */
    void sendAt(Packet packet, int input, long readyPs);

    /** Says when a received packet will have left the port's buffer, so that its credits go back. */
    void freeBuffer(Packet packet, long atPs);
}
