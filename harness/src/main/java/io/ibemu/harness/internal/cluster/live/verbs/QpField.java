package io.ibemu.harness.internal.cluster.live.verbs;

import java.util.Arrays;

/** The fields of an {@code ibv_qp_attr}, in the order of their bits in its mask. */
public enum QpField {
    STATE(0, 4),
    CUR_STATE(4, 4),
    EN_SQD_ASYNC_NOTIFY(124, 1),
    ACCESS_FLAGS(32, 4),
    PKEY_INDEX(120, 2),
    PORT(129, 1),
    QKEY(16, 4),
    AV(56, 32),
    PATH_MTU(8, 4),
    TIMEOUT(130, 1),
    RETRY_CNT(131, 1),
    RNR_RETRY(132, 1),
    RQ_PSN(20, 4),
    MAX_QP_RD_ATOMIC(126, 1),
    ALT_PATH(88, 32),
    MIN_RNR_TIMER(128, 1),
    SQ_PSN(24, 4),
    MAX_DEST_RD_ATOMIC(127, 1),
    PATH_MIG_STATE(12, 4),
    CAP(36, 20),
    DEST_QPN(28, 4);

    /** Up to the last field that the library passes on. */
    static final int STRUCT_BYTES = 136;

    final int offset;
    final int bytes;

    QpField(int offset, int bytes) {
        this.offset = offset;
        this.bytes = bytes;
    }

    public static int mask(QpField... fields) {
        return Arrays.stream(fields).mapToInt(field -> 1 << field.ordinal()).sum();
    }

    boolean isIn(int mask) {
        return (mask >> ordinal() & 1) != 0;
    }
}
