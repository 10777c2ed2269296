package io.ibemu.harness.internal.cluster.live.cm;

import io.ibemu.harness.internal.cluster.live.link.Struct;
import io.ibemu.verbs.cm.ConnectionParameters;
import java.util.Arrays;

/** A {@code rdma_ucm_conn_param}: what one side of a connection tells the other. */
@SuppressWarnings("ArrayRecordComponent") // it is never compared
record Offer(
        int qpNumber,
        byte[] privateData,
        int responderResources,
        int initiatorDepth,
        int retryCount,
        int rnrRetryCount,
        boolean valid) {
    private static final int ROOM_BYTES = 256;
    private static final int MAX_RETRIES = 7;

    static Offer read(Struct from) {
        int qpNumber = from.u32();
        byte[] room = from.skip(Integer.BYTES).bytes(ROOM_BYTES);
        byte[] privateData = Arrays.copyOf(room, from.u8());
        return new Offer(
                qpNumber,
                privateData,
                from.skip(1).u8(),
                from.u8(),
                from.skip(1).u8(),
                from.u8(),
                from.u8() != 0);
    }

    static void write(int qpNumber, ConnectionParameters peers, Struct into) {
        writePrivateData(peers.privateData(), into.u32(qpNumber).u32(0));
        into.u8(0).u8(peers.responderResources()).u8(peers.initiatorDepth());
        into.u8(0).u8(peers.retryCount()).u8(peers.rnrRetryCount());
    }

    /** Its room, and then its length. */
    static void writePrivateData(byte[] data, Struct into) {
        into.bytes(Arrays.copyOf(data, ROOM_BYTES)).u8(data.length);
    }

    ConnectionParameters parameters() {
        return ConnectionParameters.DEFAULT
                .withPrivateData(privateData)
                .withReads(initiatorDepth, responderResources)
                .withRetries(Math.min(retryCount, MAX_RETRIES), Math.min(rnrRetryCount, MAX_RETRIES));
    }
}
