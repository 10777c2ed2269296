package io.ibemu.harness.internal.cluster.live.cm;

import io.ibemu.core.kapi.mad.Codes;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.harness.internal.cluster.live.link.Struct;
import io.ibemu.harness.internal.cluster.live.verbs.OpenPort;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.kapi.cm.QpSetup;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The structures in which the kernel tells librdmacm of a path. */
final class KernelStructs {
    static final int PATH_BYTES = 64;

    private static final int GRH_BYTES = 24;
    private static final int AH_ATTR_BYTES = 32;
    private static final int CAPABILITIES_BYTES = 20;
    private static final int EXACTLY = 2;

    private KernelStructs() {}

    /** An {@code ib_user_path_rec}, which holds only the GIDs and the P_Key while there is no path. */
    static void path(OpenPort from, long targetGuid, int pkey, @Nullable PathRecord path, Struct into) {
        from.writeGid(targetGuid, into);
        from.writeGid(from.device.port().guid(), into);
        if (path == null) {
            into.skip(20).be16(pkey).skip(10);
            return;
        }
        into.be16(path.dlid())
                .be16(path.slid())
                .u32(0)
                .u32(0)
                .u32(1)
                .u32(Codes.infinibandMtuCode(path.mtuBytes()))
                .be16(pkey);
        into.u8(0).u8(0).u8(1).u8(path.sl()); // hop_limit, traffic_class, numb_path, sl
        into.u8(EXACTLY)
                .u8(EXACTLY)
                .u8(Codes.rateCode(path.rateGbps()))
                .u8(EXACTLY)
                .u8(path.packetLife())
                .u8(0);
    }

    /** An {@code ib_uverbs_ah_attr}. */
    static void addressVector(PathRecord path, Struct into) {
        into.skip(GRH_BYTES).u16(path.dlid()).u8(path.sl()).u8(0).u8(Codes.rateCode(path.rateGbps()));
        into.u8(0).u8(OpenPort.NUMBER).u8(0);
    }

    /** An {@code ib_uverbs_qp_attr} after its mask and its state, for a QP that has no peer yet or never has one. */
    static void qpAttributes(int pkeyIndex, int qkey, Struct into) {
        into.skip(3 * Integer.BYTES).u32(qkey).skip(4 * Integer.BYTES + 2 * AH_ATTR_BYTES + CAPABILITIES_BYTES);
        into.u16(pkeyIndex).u16(0).skip(5).u8(OpenPort.NUMBER);
    }

    /** The same for a QP that has one. */
    static void qpAttributes(int pkeyIndex, QpSetup setup, int ackTimeout, Struct into) {
        QueuePair.Retries retries = setup.retries();
        into.u32(0).u32(Codes.infinibandMtuCode(setup.path().mtuBytes())).u32(0).u32(0); // cur_qp_state to qkey
        into.u32(setup.receivePsn()).u32(setup.sendPsn()).u32(setup.remoteQp());
        into.u32(Arrays.stream(setup.access())
                .mapToInt(right -> 1 << right.ordinal())
                .sum());
        addressVector(setup.path(), into);
        into.skip(AH_ATTR_BYTES + CAPABILITIES_BYTES).u16(pkeyIndex).u16(0).skip(2);
        into.u8(setup.readsAsRequester())
                .u8(setup.readsAsResponder())
                .u8(retries.minRnrTimer())
                .u8(OpenPort.NUMBER);
        into.u8(ackTimeout).u8(retries.retryCount()).u8(retries.rnrRetry());
    }
}
