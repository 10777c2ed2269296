package io.ibemu.ipoib.kapi.net;

import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.List;
import java.util.function.Consumer;

/** An IPoIB interface with its IP stack. */
public interface NetInterface {
    /** The largest IP MTU, which is that of connected mode. */
    int CONNECTED_MTU_BYTES = 65_520;

    /** The largest ring of Enhanced IPoIB. */
    int MAX_ENHANCED_RING_ENTRIES = 8192;

    IbDevice device();

    /** Its IPv4 address. */
    int address();

    boolean hasCarrier();

    /** Opens the interface, and calls back once: when the carrier is up, or with the reason why the join failed. */
    void bringUp(Runnable onCarrier, Consumer<String> onRefusal);

    /** Enters a peer in the ARP table, as a static entry would. */
    void addNeighbour(NetInterface peer);

    /** Likewise, and has its path too, as after earlier traffic. */
    void recall(NetInterface peer);

    /** The core for a new program: not the one that takes the interrupts, if there is another. */
    Cpu nextCpu();

    /** A free ephemeral port. */
    int nextPort();

    /** The largest IP packet that goes to a peer in one piece. It is final once the carrier is up. */
    int mtuBytesTo(NetInterface peer);

    /** The data in a full TCP segment to a peer. */
    int segmentBytesTo(NetInterface peer);

    /** Whether packets to a peer leave as datagrams, with no look-up first. Nothing then comes of one that is lost. */
    boolean sendsStraightTo(NetInterface peer);

    /** Whether a past moment came after its last drop for want of a receive, yet counts as stalled by that. */
    boolean isAftermath(long ps);

    /** When a receive ring was last more than half full, or a transmit queue overflowed; or -1. */
    long lastCrowdedPs();

    /** Binds a UDP socket. A datagram's mark travels in the first 8 bytes of its data. */
    DatagramSocket openUdp(
            Cpu cpu, int port, NetInterface peer, int peerPort, int bufferBytes, DatagramSocket.User user);

    /** Binds a socket that sends echo requests and takes their replies. The mark is the 16-bit sequence number. */
    DatagramSocket openPing(Cpu cpu, NetInterface peer, DatagramSocket.User user);

    /** A fault: stops the interface whatever it is doing, and opens it again some time after it is down. */
    void bounce(long downPs);

    /** What is wrong with the accounts of buffers, rings and checksums. Between any two events, nothing should be. */
    List<String> audit();
}
