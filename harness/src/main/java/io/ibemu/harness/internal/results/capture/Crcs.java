package io.ibemu.harness.internal.results.capture;

import io.ibemu.core.kapi.packet.Headers;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32;

/** The two CRCs that end a packet. Both go on the wire with their least significant byte first. */
final class Crcs {
    /** x^16 + x^12 + x^3 + x + 1, with its bits reversed. */
    private static final int VCRC_POLYNOMIAL = 0xd008;

    private static final char[] VCRC_TABLE = vcrcTable();
    private static final int NEXT_IS_GRH = 3;
    private static final int GRH_HOP_LIMIT = 7;
    private static final int BTH_RESERVED = 4;

    private Crcs() {}

    /** Fills in the last six bytes of a packet that begins with its LRH. */
    static void seal(byte[] packet, int wireBytes) {
        int icrcAt = wireBytes - Headers.CRC_BYTES;
        int vcrcAt = wireBytes - Headers.VCRC_BYTES;
        ByteBuffer out = ByteBuffer.wrap(packet).order(ByteOrder.LITTLE_ENDIAN);
        out.putInt(icrcAt, invariant(packet, icrcAt));
        out.putChar(vcrcAt, variant(packet, vcrcAt));
    }

    /** Ethernet's CRC-32, with ones in place of what a switch may change or, if there is a GRH, a router. */
    private static int invariant(byte[] packet, int length) {
        boolean global = (packet[1] & NEXT_IS_GRH) == NEXT_IS_GRH;
        int bth = Headers.LRH_BYTES + (global ? Headers.GRH_BYTES : 0);
        byte[] head = Arrays.copyOf(packet, bth + Headers.BTH_BYTES);
        if (global) {
            // The whole LRH, then the traffic class and flow label, which follow four bits of version.
            Arrays.fill(head, 0, Headers.LRH_BYTES, (byte) 0xff);
            head[Headers.LRH_BYTES] |= 0x0f;
            Arrays.fill(head, Headers.LRH_BYTES + 1, Headers.LRH_BYTES + 4, (byte) 0xff);
            head[Headers.LRH_BYTES + GRH_HOP_LIMIT] = (byte) 0xff;
        } else {
            head[0] |= (byte) 0xf0;
        }
        head[bth + BTH_RESERVED] = (byte) 0xff;
        CRC32 crc = new CRC32();
        crc.update(head);
        crc.update(packet, head.length, length - head.length);
        return (int) crc.getValue();
    }

    private static char variant(byte[] packet, int length) {
        int crc = 0xffff;
        for (int i = 0; i < length; i++) {
            crc = crc >>> Byte.SIZE ^ VCRC_TABLE[(crc ^ packet[i]) & 0xff];
        }
        return (char) ~crc;
    }

    private static char[] vcrcTable() {
        char[] table = new char[1 << Byte.SIZE];
        for (int value = 0; value < table.length; value++) {
            int crc = value;
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                crc = crc >>> 1 ^ ((crc & 1) == 0 ? 0 : VCRC_POLYNOMIAL);
            }
            table[value] = (char) crc;
        }
        return table;
    }
}
