package io.ibemu.core.kapi.packet;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive packets of one QP, which cross an express wire as one: with one route, one credit check and one delivery. The
 * packet that leads them has their address, and their size on the wire.
 */
public final class Train {
    /** Packets that are only listed, and are built if someone needs them one by one. */
    public interface Manifest {
        /** Adds them, and ends the manifest. */
        void buildInto(Train train);

        /** Ends it unbuilt. */
        void discard();
    }

    private final Packet leader;
    private Packet[] cars = new Packet[16];
    private @Nullable Manifest manifest;
    private int length;
    private int longestBytes;

    Train(Packet leader) {
        this.leader = leader;
    }

    /** How many packets it has, built or not. */
    public int length() {
        return length;
    }

    /** The size on the wire of its longest packet. */
    public int longestBytes() {
        return longestBytes;
    }

    /** Null once its packets are built. */
    public @Nullable Manifest manifest() {
        return manifest;
    }

    /**
     * Fills an empty train, whose leader is already addressed.
     *
     * @param payloadBytes of all packets, each padded
     */
    public void load(Manifest listed, int packets, int payloadBytes, int longestPayloadBytes) {
        manifest = listed;
        length = packets;
        leader.payloadBytes = longestPayloadBytes;
        longestBytes = leader.wireBytes();
        leader.payloadBytes = 0;
        leader.payloadBytes = payloadBytes + (packets - 1) * countedBytes(leader);
    }

    /** Takes a packet over. The first gives the train its address. */
    public void couple(Packet car) {
        if (length == 0) {
            leader.copyAddress(car);
            leader.payloadBytes = car.payloadBytes;
        } else {
            leader.payloadBytes += countedBytes(car);
        }
        longestBytes = Math.max(longestBytes, car.wireBytes());
        add(car);
    }

    /** Takes a packet that its manifest had listed. */
    public void add(Packet car) {
        if (length == cars.length) {
            cars = Arrays.copyOf(cars, 2 * length);
        }
        car.slid = leader.slid;
        car.mark(leader.marks & Packet.MAY_BE_EARLY);
        cars[length++] = car;
    }

    /** Makes sure that its packets exist, and returns their number. Some that were listed may have been lost. */
    public int build() {
        Manifest listed = manifest;
        if (listed != null) {
            manifest = null;
            length = 0;
            listed.buildInto(this);
        }
        return length;
    }

    /** A packet that has been built. */
    public Packet car(int index) {
        return cars[index];
    }

    /** Gives a packet to the caller. The train takes as much room as before. */
    public Packet uncouple(int index) {
        Packet car = cars[index];
        System.arraycopy(cars, index + 1, cars, index, --length - index);
        return car;
    }

    /** Lets go of all packets, which the caller has taken over. */
    public void clear() {
        length = 0;
        longestBytes = 0;
    }

    void recycle(PacketPool pool) {
        if (manifest != null) {
            manifest.discard();
            manifest = null;
        } else {
            for (int i = length - 1; i >= 0; i--) {
                pool.recycle(cars[i]);
            }
        }
        clear();
    }

    /** Ports do not count VCRCs. */
    private static int countedBytes(Packet packet) {
        return packet.wireBytes() - Headers.VCRC_BYTES;
    }
}
