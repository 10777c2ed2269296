package io.ibemu.verbs.internal.cm;

import io.ibemu.core.subnet.PathRecord;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.kapi.cm.QpSetup;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.IbQp;
import io.ibemu.verbs.kapi.device.QpAttributes;

/** A QP that its connection sets up, and fails when it ends. */
final class ManagedQp {
    private final IbQp qp;
    private boolean failed;

    ManagedQp(QueuePair given, IbDevice device) {
        qp = fit(given, device);
    }

    static IbQp fit(QueuePair given, IbDevice device) {
        QueuePair.Attributes attributes = given.query();
        if (!(given instanceof IbQp qp) || attributes.type() != QueuePair.Type.RC) {
            throw invalid("the connection manager takes only RC QPs");
        }
        if (qp.device() != device) {
            throw invalid("QP " + qp.number() + " belongs to another device");
        }
        QueuePair.State state = attributes.state();
        if (state != QueuePair.State.RESET && state != QueuePair.State.INIT) {
            throw invalid("QP " + qp.number() + " is in " + state + "; reset it for a new connection");
        }
        return qp;
    }

    void toInit(int pkey) {
        if (qp.state() == QueuePair.State.RESET) {
            qp.toInit(pkey, 0);
        }
    }

    void toReadyToSend(QpSetup setup) {
        PathRecord path = setup.path();
        boolean slowerPath = path.rateGbps() < qp.device().port().rate().nominalGbps();
        qp.set(new QpAttributes(QpAttributes.MAX_READS, slowerPath ? path.rateGbps() : 0, false));
        qp.limitReads(setup.readsAsRequester(), setup.readsAsResponder());
        qp.allow(setup.access());
        qp.toReadyToReceive(path, setup.remoteQp(), setup.receivePsn(), setup.retries());
        qp.toReadyToSend(setup.sendPsn());
    }

    /** Acts only once, since the QP's owner may then reset it for another connection. */
    void toError() {
        if (failed) {
            return;
        }
        failed = true;
        try {
            qp.toError();
        } catch (VerbsException closed) {
            // Its owner may close a QP before its connection, and then there is nothing left to flush.
        }
    }

    private static VerbsException invalid(String why) {
        return new VerbsException(VerbsException.Errno.EINVAL, why);
    }
}
