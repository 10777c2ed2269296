package io.ibemu.core.subnet;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The virtual lanes of a port's transmitter.
 *
 * @param vlBySl 16 entries; VL 15 means that the SL's packets are dropped
 * @param high the high-priority arbitration table
 * @param low the low-priority arbitration table. With both tables empty, all VLs take turns by packet
 * @param highLimit units of 4 KiB that high-priority VLs may send before a low-priority one gets a turn; 0 is one packet, 255 no limit
 * @param headOfQueueLifePs how long a packet may wait at the head of a switch port's VL; 0 for ever
 * @param vlBySlByInput on a switch, a table in place of {@code vlBySl} for each port that a packet can enter by, from port 0.
 *     Empty if the input makes no difference
 */
public record PortQos(
        List<Integer> vlBySl,
        List<Turn> high,
        List<Turn> low,
        int highLimit,
        long headOfQueueLifePs,
        List<List<Integer>> vlBySlByInput) {
    public static final int SLS = 16;

    /** The VL of subnet management, which no data may use. */
    public static final int VL15 = 15;

    /** Eight VLs that take turns, with SL n on VL n mod 8, and no lifetime. */
    public static final PortQos PLAIN =
            new PortQos(IntStream.range(0, SLS).map(sl -> sl % 8).boxed().toList(), List.of(), List.of(), 0, 0);

    /** An entry of a VL arbitration table: the VL may send this many 64-byte blocks, rounded up to whole packets. */
    public record Turn(int vl, int weightBlocks) {}

    public PortQos {
        vlBySl = checked(vlBySl);
        high = List.copyOf(high);
        low = List.copyOf(low);
        vlBySlByInput = vlBySlByInput.stream().map(PortQos::checked).toList();
    }

    /** The lanes of a port that maps SLs alike, whichever port a packet entered by. */
    public PortQos(List<Integer> vlBySl, List<Turn> high, List<Turn> low, int highLimit, long headOfQueueLifePs) {
        this(vlBySl, high, low, highLimit, headOfQueueLifePs, List.of());
    }

    /** The SL-to-VL table for packets that entered the switch by the port of this number. */
    public List<Integer> vlBySlFrom(int input) {
        return input < vlBySlByInput.size() ? vlBySlByInput.get(input) : vlBySl;
    }

    private static List<Integer> checked(List<Integer> vlBySl) {
        if (vlBySl.size() != SLS) {
            throw new IllegalArgumentException("an SL-to-VL table has " + SLS + " entries, not " + vlBySl.size());
        }
        return List.copyOf(vlBySl);
    }
}
