package io.ibemu.harness.internal.cluster.live.verbs;

import static io.ibemu.harness.internal.cluster.live.verbs.QpField.ACCESS_FLAGS;
import static io.ibemu.harness.internal.cluster.live.verbs.QpField.AV;
import static io.ibemu.harness.internal.cluster.live.verbs.QpField.CUR_STATE;
import static io.ibemu.harness.internal.cluster.live.verbs.QpField.DEST_QPN;
import static io.ibemu.harness.internal.cluster.live.verbs.QpField.MAX_DEST_RD_ATOMIC;
import static io.ibemu.harness.internal.cluster.live.verbs.QpField.MAX_QP_RD_ATOMIC;
import static io.ibemu.harness.internal.cluster.live.verbs.QpField.MIN_RNR_TIMER;
import static io.ibemu.harness.internal.cluster.live.verbs.QpField.PATH_MIG_STATE;
import static io.ibemu.harness.internal.cluster.live.verbs.QpField.PATH_MTU;
import static io.ibemu.harness.internal.cluster.live.verbs.QpField.PKEY_INDEX;
import static io.ibemu.harness.internal.cluster.live.verbs.QpField.PORT;
import static io.ibemu.harness.internal.cluster.live.verbs.QpField.QKEY;
import static io.ibemu.harness.internal.cluster.live.verbs.QpField.RETRY_CNT;
import static io.ibemu.harness.internal.cluster.live.verbs.QpField.RNR_RETRY;
import static io.ibemu.harness.internal.cluster.live.verbs.QpField.RQ_PSN;
import static io.ibemu.harness.internal.cluster.live.verbs.QpField.SQ_PSN;
import static io.ibemu.harness.internal.cluster.live.verbs.QpField.STATE;
import static io.ibemu.harness.internal.cluster.live.verbs.QpField.TIMEOUT;
import static io.ibemu.harness.internal.cluster.live.verbs.QpField.mask;

import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.QueuePair.State;
import java.util.Optional;

/** The masks of the fields that a change of a QP's state needs and allows, by the specification's table. */
public record Transition(int required, int optional) {
    private static final int UD_FIELDS = mask(STATE, CUR_STATE, PKEY_INDEX, PORT, QKEY, SQ_PSN);

    private static final int RELIABILITY =
            mask(MAX_DEST_RD_ATOMIC, MAX_QP_RD_ATOMIC, MIN_RNR_TIMER, TIMEOUT, RETRY_CNT, RNR_RETRY);

    /** Empty if the one state cannot follow the other. */
    public static Optional<Transition> of(QueuePair.Type type, State from, State to) {
        int keys = mask(PKEY_INDEX, QKEY, ACCESS_FLAGS);
        int whileSending = mask(CUR_STATE, QKEY, ACCESS_FLAGS, MIN_RNR_TIMER, PATH_MIG_STATE);
        Transition ofAnyType = switch (to) {
            case RESET -> new Transition(0, 0);
            case ERROR -> from == State.RESET ? null : new Transition(0, 0);
            case INIT ->
                from == State.RESET
                        ? new Transition(keys | mask(PORT), 0)
                        : from == State.INIT ? new Transition(0, keys | mask(PORT)) : null;
            case RTR ->
                from == State.INIT
                        ? new Transition(mask(AV, PATH_MTU, DEST_QPN, RQ_PSN, MAX_DEST_RD_ATOMIC, MIN_RNR_TIMER), keys)
                        : null;
            case RTS ->
                from == State.RTR
                        ? new Transition(mask(SQ_PSN, TIMEOUT, RETRY_CNT, RNR_RETRY, MAX_QP_RD_ATOMIC), whileSending)
                        : from == State.RTS ? new Transition(0, whileSending) : null;
        };
        int own = switch (type) {
            case RC -> ~mask(QKEY);
            case UC -> ~mask(QKEY) & ~RELIABILITY;
            case UD -> UD_FIELDS;
        };
        return Optional.ofNullable(ofAnyType).map(any -> new Transition(any.required & own, any.optional & own));
    }

    boolean allows(int given) {
        return (given & required) == required && (given & ~(required | optional | mask(STATE))) == 0;
    }
}
