package io.ibemu.harness.internal.cluster.live.verbs;

import io.ibemu.core.kapi.mad.Codes;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.harness.internal.cluster.live.link.Struct;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.QueuePair.State;
import io.ibemu.verbs.kapi.device.IbQp;
import io.ibemu.verbs.kapi.device.QpAttributes;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** {@code ibv_modify_qp} and {@code ibv_query_qp} of one QP. A change that is refused changes nothing. */
public final class QpSettings {
    /** By {@code enum ibv_qp_state}, without SQD and SQE. */
    private static final Map<Integer, State> STATES =
            Map.of(0, State.RESET, 1, State.INIT, 2, State.RTR, 3, State.RTS, 6, State.ERROR);

    private static final int SQD = 4;
    private static final int RATE_LIMIT = 1 << 25;

    private final IbQp qp;
    private final QueuePair.Type type;
    private QpAttr current = new QpAttr();

    QpSettings(IbQp qp, QueuePair.Type type) {
        this.qp = qp;
        this.type = type;
    }

    /** The state of a code. */
    public static State state(int code) {
        Refusal.unlessSupported(code != SQD);
        Refusal.unlessValid(STATES.containsKey(code));
        return Objects.requireNonNull(STATES.get(code));
    }

    /** Returns the state that was asked for. */
    State modify(QpAttr given, int mask) {
        Refusal.unlessSupported(!QpField.ALT_PATH.isIn(mask) && (mask & RATE_LIMIT) == 0);
        State from = qp.state();
        State to = QpField.STATE.isIn(mask) ? state(given.get(QpField.STATE)) : from;
        Refusal.unlessValid(
                Transition.of(type, from, to).filter(rule -> rule.allows(mask)).isPresent());
        QpAttr next = to == State.RESET ? new QpAttr() : current.with(given, mask);
        switch (to) {
            case RESET -> qp.reset();
            case ERROR -> qp.toError();
            default -> advance(from, to, next);
        }
        current = next;
        return to;
    }

    void query(Struct into) {
        QueuePair.Attributes now = qp.query();
        QpAttr shown = current.with(current, 0);
        STATES.forEach((code, state) -> {
            if (state == now.state()) {
                shown.set(QpField.STATE, code);
                shown.set(QpField.CUR_STATE, code);
            }
        });
        if (now.state() == State.RTS) {
            shown.set(QpField.SQ_PSN, now.sendPsn());
            shown.set(QpField.RQ_PSN, now.receivePsn());
        }
        shown.set(QpField.CAP, write(now.capabilities(), new Struct()));
        shown.writeTo(into);
    }

    /** As an {@code ibv_qp_cap}. */
    static Struct write(QueuePair.Capabilities granted, Struct into) {
        return into.u32(granted.sendDepth())
                .u32(granted.receiveDepth())
                .u32(granted.maxSendSegments())
                .u32(granted.maxReceiveSegments())
                .u32(granted.maxInlineBytes());
    }

    private void advance(State from, State to, QpAttr attr) {
        List<Integer> pkeys = qp.device().queryPort().pkeys();
        int reads = attr.get(QpField.MAX_QP_RD_ATOMIC);
        int peersReads = attr.get(QpField.MAX_DEST_RD_ATOMIC);
        Refusal.unlessValid(attr.get(QpField.PORT) == OpenPort.NUMBER
                && attr.get(QpField.PKEY_INDEX) < pkeys.size()
                && Math.max(reads, peersReads) <= qp.device().limits().maxReadsInFlight());
        int pkey = pkeys.get(attr.get(QpField.PKEY_INDEX));
        QueuePair.Retries retries = new QueuePair.Retries(
                attr.get(QpField.TIMEOUT),
                attr.get(QpField.RETRY_CNT),
                attr.get(QpField.RNR_RETRY),
                attr.get(QpField.MIN_RNR_TIMER));
        if (from == State.RESET) {
            qp.toInit(pkey, 0);
        } else if (to == State.RTR) {
            toReadyToReceive(attr, pkey, retries);
        }
        qp.setKeys(pkey, attr.get(QpField.QKEY));
        qp.allow(UserMr.access(attr.get(QpField.ACCESS_FLAGS)));
        if (type == QueuePair.Type.RC && from != State.RTS) {
            qp.limitReads(reads, peersReads);
        }
        if (type == QueuePair.Type.RC) {
            qp.set(retries);
        }
        if (from == State.RTR) {
            qp.toReadyToSend(attr.get(QpField.SQ_PSN));
        }
    }

    private void toReadyToReceive(QpAttr attr, int pkey, QueuePair.Retries retries) {
        if (type == QueuePair.Type.UD) {
            qp.toReadyToReceive();
            return;
        }
        AddressVector peer = AddressVector.read(attr.struct(QpField.AV));
        int mtu = attr.get(QpField.PATH_MTU);
        Refusal.unlessValid(mtu >= 1 && mtu <= Codes.LARGEST_INFINIBAND_MTU);
        double portGbps = qp.device().port().rate().nominalGbps();
        qp.toReadyToReceive(
                new PathRecord(qp.device().lid(), peer.dlid(), Codes.mtuBytes(mtu), portGbps, peer.sl(), pkey, 0),
                attr.get(QpField.DEST_QPN) & UserQp.NUMBER_MASK,
                attr.get(QpField.RQ_PSN),
                retries);
        qp.set(new QpAttributes(
                QpAttributes.MAX_READS, peer.rateGbps() < portGbps ? peer.rateGbps() : 0, peer.global()));
    }
}
