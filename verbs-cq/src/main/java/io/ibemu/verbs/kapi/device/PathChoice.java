package io.ibemu.verbs.kapi.device;

import io.ibemu.core.kapi.subnet.SaClient;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.Service;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.VerbsException;
import java.util.List;
import java.util.Optional;

/**
 * How a program sets up its QPs. What it leaves open comes from the PathRecord.
 *
 * @param sl the service level, or {@link #FROM_PATH}
 * @param mtuBytes the MTU, or {@link #FROM_PATH}
 * @param pkeyIndex which of the sending port's partitions to use
 */
public record PathChoice(int sl, int mtuBytes, int pkeyIndex, QueuePair.Retries retries) {
    public static final int FROM_PATH = -1;
    public static final PathChoice DEFAULT = new PathChoice(FROM_PATH, FROM_PATH, 0, QueuePair.Retries.DEFAULT);

    /** The default, but for an SL and an MTU. */
    public static PathChoice of(int sl, int mtuBytes) {
        return new PathChoice(sl, mtuBytes, 0, QueuePair.Retries.DEFAULT);
    }

    /**
     * The path that a QP gets, resolved before the clock starts. A program that has its own SL asks for none, so no QoS policy
     * bears on it.
     *
     * @throws VerbsException EHOSTUNREACH if there is none
     */
    public PathRecord path(IbDevice from, IbDevice to) {
        int pkey = pkeyOf(from);
        SaClient sa = from.host().sa();
        return chosen(
                from,
                to,
                pkey,
                sl == FROM_PATH
                        ? sa.knownPath(from.lid(), to.lid(), pkey)
                        : sa.pathWithoutPolicy(from.lid(), to.lid(), pkey));
    }

    /** The same for a connection of rdma_cm. */
    public PathRecord path(IbDevice from, IbDevice to, Service service) {
        int pkey = pkeyOf(from);
        return chosen(from, to, pkey, from.host().sa().knownPath(from.lid(), to.lid(), pkey, service));
    }

    private PathRecord chosen(IbDevice from, IbDevice to, int pkey, Optional<PathRecord> answer) {
        PathRecord found = answer.orElseThrow(() -> new VerbsException(
                VerbsException.Errno.EHOSTUNREACH,
                "no path from " + from.name() + " to " + to.name()
                        + (from.host()
                                        .sa()
                                        .pathWithoutPolicy(from.lid(), to.lid(), pkey)
                                        .isPresent()
                                ? " under the QoS policy; see the sl and pkey of the level that it gets, in both directions"
                                : "; 'ibemu check' tells why")));
        int portMtuBytes = Math.min(from.port().mtuCapBytes(), to.port().mtuCapBytes());
        if (mtuBytes > portMtuBytes) {
            from.host()
                    .notes()
                    .add("an MTU of " + mtuBytes + " is more than the ports allow; " + portMtuBytes + " is used");
        }
        return new PathRecord(
                found.slid(),
                found.dlid(),
                mtuBytes == FROM_PATH ? found.mtuBytes() : Math.min(mtuBytes, portMtuBytes),
                found.rateGbps(),
                sl == FROM_PATH ? found.sl() : sl,
                pkey,
                found.packetLife());
    }

    /** Takes two new RC QPs to RTS, each with the other as its peer, and returns their MTU. */
    public int connect(IbDevice a, QueuePair qpA, IbDevice b, QueuePair qpB) {
        PathRecord there = path(a, b);
        PathRecord back = path(b, a);
        int commonMtuBytes = Math.min(there.mtuBytes(), back.mtuBytes());
        qpA.connect(there.withMtuBytes(commonMtuBytes), qpB.number(), retries);
        qpB.connect(back.withMtuBytes(commonMtuBytes), qpA.number(), retries);
        return commonMtuBytes;
    }

    private int pkeyOf(IbDevice device) {

        List<Integer> pkeys = device.host().sa().pkeys(device.port());
        if (pkeyIndex >= pkeys.size()) {
            throw new VerbsException(
                    VerbsException.Errno.EHOSTUNREACH,
                    device.name() + " has no P_Key at index " + pkeyIndex
                            + "; check partitions.conf and the port's cable");
        }
        return pkeys.get(pkeyIndex);
    }
}
