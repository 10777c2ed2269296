package io.ibemu.harness.internal.cluster.serve;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.mad.Mad;
import io.ibemu.core.kapi.mad.SmpAttribute;
import io.ibemu.core.subnet.Join;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.Service;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.opensm.Bound;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What a host asks of the subnet administrator, as it is on the wire.
 *
 * @param lid that of the asking port
 * @param mask a bit for each component of the record that counts
 */
record SaRequest(int lid, int method, int attribute, long mask, ByteBuffer record) {
    private static final int CLASS_VERSION = 2;
    private static final int COMPONENT_MASK = 48;
    private static final int DATA = 56;

    private static final int MULTICAST_TABLE_RECORD = 0x17;
    private static final int PATH_RECORD = 0x35;
    private static final int MEMBER_RECORD = 0x38;

    private static final long DLID_SLID_AND_PKEY = 1 << 4 | 1 << 5 | 1 << 13;
    private static final long SERVICE_ID_AND_REVERSIBLE = 1 | 1 << 1 | 1 << 11;
    private static final long QOS_CLASS = 1 << 14;
    private static final long GIDS_PKEY_AND_JOIN_STATE = 1 | 1 << 1 | 1 << 7 | 1 << 16;
    private static final long LID_POSITION_AND_BLOCK = 1 | 1 << 1 | 1 << 3;

    private static final byte REVERSIBLE = (byte) 0x80;
    private static final int FULL_MEMBER = 0x8000;

    /** A capability in ClassPortInfo. */
    private static final int UD_MULTICAST = 1 << 9;

    /** What is left of an MTU, a rate or a packet life without its selector. */
    private static final int CODE = 0x3F;

    static SaRequest classPortInfo(int lid) {
        return new SaRequest(lid, Mad.GET, Mad.CLASS_PORT_INFO, 0, blank());
    }

    static SaRequest path(int slid, int dlid, int pkey, @Nullable Service service) {
        ByteBuffer record =
                blank().putShort(40, (short) dlid).putShort(42, (short) slid).putShort(50, (short) pkey);
        long mask = DLID_SLID_AND_PKEY;
        if (service != null) {
            record.putLong(0, service.id()).put(49, REVERSIBLE).putShort(52, (short)
                    (service.qosClass().orElse(0) << 4));
            mask |= SERVICE_ID_AND_REVERSIBLE | (service.qosClass().isPresent() ? QOS_CLASS : 0);
        }
        return new SaRequest(slid, Mad.GET, PATH_RECORD, mask, record);
    }

    /** Joins the IPoIB broadcast group of a partition as a full member, as Linux does. */
    static SaRequest join(int lid, long gidPrefix, long portGuid, int pkey) {
        ByteBuffer record = blank().putInt(0, 0xff12_401b)
                .putShort(4, (short) (pkey | FULL_MEMBER))
                .putInt(12, -1)
                .putLong(16, gidPrefix)
                .putLong(24, portGuid)
                .putShort(40, (short) (pkey | FULL_MEMBER))
                .put(48, (byte) 1);
        return new SaRequest(lid, Mad.SET, MEMBER_RECORD, GIDS_PKEY_AND_JOIN_STATE, record);
    }

    /** Asks what the manager means a block of a switch's multicast table to hold, for one group of 16 ports. */
    static SaRequest multicastBlock(int lid, int switchLid, int block, int portGroup) {
        ByteBuffer record = blank().putShort(0, (short) switchLid).putShort(2, (short) (portGroup << 12 | block));
        return new SaRequest(lid, Mad.GET, MULTICAST_TABLE_RECORD, LID_POSITION_AND_BLOCK, record);
    }

    static int status(Mad answer) {
        return answer.body().getChar(4);
    }

    /** Reads the answer to {@link #classPortInfo}. */
    static boolean routesMulticast(Mad answer) {
        return (recordOf(answer).getChar(2) & UD_MULTICAST) != 0;
    }

    static PathRecord pathOf(Mad answer) {
        ByteBuffer record = recordOf(answer);
        return new PathRecord(
                record.getChar(42),
                record.getChar(40),
                mtuBytes(record.get(54)),
                rateGbps(record.get(55)),
                record.get(53) & 0xF,
                record.getChar(50),
                record.get(56) & CODE);
    }

    static Join.Member memberOf(Mad answer) {
        ByteBuffer record = recordOf(answer);
        if (record.getChar(36) < Subnet.FIRST_MULTICAST_LID) {
            throw undefined("MLID", record.getChar(36));
        }
        return new Join.Member(
                record.getChar(36),
                record.getInt(32),
                record.getChar(40),
                record.get(44) >> 4 & 0xF,
                mtuBytes(record.get(38)),
                rateGbps(record.get(42)));
    }

    static ByteBuffer multicastBlockOf(Mad answer) {
        return recordOf(answer).slice(8, SmpAttribute.BYTES);
    }

    /** Fills in a MAD of zeros. */
    void write(Mad mad) {
        mad.body()
                .put(0, new byte[] {1, Mad.SUBNET_ADMINISTRATION, CLASS_VERSION, (byte) method})
                .putShort(16, (short) attribute)
                .putLong(COMPONENT_MASK, mask)
                .put(DATA, record, 0, record.capacity());
    }

    private static ByteBuffer blank() {
        return ByteBuffer.allocate(Mad.BYTES - DATA);
    }

    private static ByteBuffer recordOf(Mad answer) {
        return answer.body().slice(DATA, Mad.BYTES - DATA);
    }

    private static int mtuBytes(byte field) {
        return (int) Bound.ofMtuByte(field)
                .orElseThrow(() -> undefined("MTU", field & CODE))
                .value();
    }

    private static double rateGbps(byte field) {
        return Bound.ofRateByte(field)
                .orElseThrow(() -> undefined("rate", field & CODE))
                .value();
    }

    private static InputException undefined(String field, int code) {
        return new InputException(
                Origin.NONE, "the subnet manager answered with the undefined " + field + " " + code + "; see its log");
    }
}
