package io.ibemu.core.kapi.packet;

import io.ibemu.core.kapi.event.Event;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.subnet.Subnet;
import java.util.Arrays;
import java.util.Objects;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/** A packet with its headers as fields; {@link Headers} turns them into bytes. It has one owner at a time. */
public final class Packet extends Event {
    /** Credits count blocks of this size. */
    public static final int BLOCK_BYTES = 64;

    /** The {@link #creditor} of a packet that fills no buffer. */
    public static final int NO_CREDITOR = 0;

    // The bits of its marks, for congestion control and adaptive routing.

    /** Its receiver has sent packets that met congestion. */
    public static final int BECN = 1;

    /** It has met congestion. */
    public static final int FECN = 2;

    /** A switch may send it by any port of a group. */
    public static final int SPREAD = 4;

    /** It may pass earlier packets of its QP, so a gap before it need not be a loss. */
    public static final int MAY_BE_EARLY = 8;

    /** Those that the specification has a place for. How adapters tell each other of the rest is not published. */
    static final int MARKS_IN_BTH = BECN | FECN;

    private static final int FULL_MEMBER = 0x8000;
    private static final byte[] NO_DATA = {};

    public int dlid;
    public byte sl;
    public int slid;
    public Opcode opcode = Opcode.SEND_ONLY;
    public int pkey;
    public int destinationQp;
    public int psn;
    public boolean ackRequest;
    public boolean solicited;

    /** Whether a unicast packet has a GRH, as every multicast packet does. */
    public boolean global;

    public byte marks;

    public int qkey;
    public int sourceQp;

    public long remoteAddress;
    public int rkey;
    public int dmaBytes;

    /** In an atomic request, what to swap in or to add. In its response, what the memory held. */
    public long atomicValue;

    public long atomicCompare;
    public int syndrome;
    public int msn;

    public int immediate;

    public int payloadBytes;

    /** How much of the payload, from its start, is really in {@link #data()}. The rest is only a length. */
    public int dataBytes;

    private byte[] data = NO_DATA;

    /** For the wire: the VL whose credits a received packet holds, until its device frees the buffer. */
    public int creditor;

    /** Made when it first leads a train, and kept for the next. */
    private @Nullable Train train;

    boolean leadsTrain;

    /** What it reaches when it next fires. */
    private @Nullable Stage stage;

    @Nullable
    Packet nextSpare;

    Packet() {}

    /** The credits that so many bytes on the wire take. */
    public static int blocks(int wireBytes) {
        return (wireBytes + BLOCK_BYTES - 1) / BLOCK_BYTES;
    }

    public byte[] data() {
        return data;
    }

    /** Makes this much of the payload real, and returns where to write it. Bytes already there are kept. */
    public byte[] reserveData(int bytes) {
        if (data.length < bytes) {
            data = Arrays.copyOf(data, BitUtil.findNextPositivePowerOfTwo(bytes));
        }
        dataBytes = bytes;
        return data;
    }

    /** The packets that it stands for; null for an ordinary packet. */
    public @Nullable Train train() {
        return leadsTrain ? train : null;
    }

    /** How many packets it is, or stands for. */
    public int count() {
        return leadsTrain ? Objects.requireNonNull(train).length() : 1;
    }

    /** Makes an empty packet the leader of a train from a port. */
    public Train startTrain(int sourceLid) {
        slid = sourceLid;
        if (train == null) {
            train = new Train(this);
        }
        leadsTrain = true;
        return train;
    }

    /** Whether it has one of some marks. */
    public boolean has(int mark) {
        return (marks & mark) != 0;
    }

    public void mark(int mark) {
        marks |= (byte) mark;
    }

    public boolean isMulticast() {
        return dlid >= Subnet.FIRST_MULTICAST_LID;
    }

    /** Whether a receiver with this P_Key is in its partition. Two limited members may not talk. */
    public boolean matchesPkey(int own) {
        return ((pkey ^ own) & ~FULL_MEMBER) == 0 && ((pkey | own) & FULL_MEMBER) != 0;
    }

    public boolean hasGrh() {
        return global || isMulticast();
    }

    /** The size from the LRH to the VCRC. */
    public int wireBytes() {
        return Headers.bytes(this) + BitUtil.align(payloadBytes, Integer.BYTES) + Headers.CRC_BYTES;
    }

    /** Has the packet reach a stage at a later time. */
    public void travel(EventLoop loop, Stage to, long arrivalPs) {
        stage = to;
        loop.schedule(this, arrivalPs);
    }

    @Override
    protected void fire() {
        Objects.requireNonNull(stage).accept(this);
    }

    /** Takes what the wire and the adapters go by. */
    void copyAddress(Packet other) {
        dlid = other.dlid;
        sl = other.sl;
        opcode = other.opcode;
        pkey = other.pkey;
        destinationQp = other.destinationQp;
        global = other.global;
        marks = other.marks;
    }

    /** Takes the headers and payload of another packet. */
    public void copyFrom(Packet other) {
        copyAddress(other);
        slid = other.slid;
        psn = other.psn;
        ackRequest = other.ackRequest;
        solicited = other.solicited;
        qkey = other.qkey;
        sourceQp = other.sourceQp;
        remoteAddress = other.remoteAddress;
        rkey = other.rkey;
        dmaBytes = other.dmaBytes;
        atomicValue = other.atomicValue;
        atomicCompare = other.atomicCompare;
        syndrome = other.syndrome;
        msn = other.msn;
        immediate = other.immediate;
        payloadBytes = other.payloadBytes;
        System.arraycopy(other.data, 0, reserveData(other.dataBytes), 0, other.dataBytes);
    }
}
