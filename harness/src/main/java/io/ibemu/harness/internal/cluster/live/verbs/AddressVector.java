package io.ibemu.harness.internal.cluster.live.verbs;

import io.ibemu.core.kapi.mad.Codes;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.harness.internal.cluster.live.link.Struct;

/**
 * What the model takes of an {@code ibv_ah_attr}.
 *
 * @param rateGbps the static rate; 0 for none
 */
record AddressVector(int dlid, int sl, double rateGbps, boolean global) {
    private static final int GID_AND_FLOW_LABEL_BYTES = 20;

    static AddressVector read(Struct attr) {
        int sgidIndex = attr.skip(GID_AND_FLOW_LABEL_BYTES).u8();
        int dlid = attr.skip(3).u16();
        int sl = attr.u8();
        int rate = attr.skip(1).u8();
        boolean global = attr.u8() != 0;
        boolean hasRate = rate >= Codes.FIRST_RATE && rate <= Codes.LAST_RATE;
        Refusal.unlessValid(attr.u8() == OpenPort.NUMBER && sl < PortQos.SLS && (hasRate || rate == 0));
        Refusal.unless(!global || sgidIndex == 0, Refusal.Errno.ENODATA);
        return new AddressVector(dlid, sl, hasRate ? Codes.rateGbps(rate) : 0, global);
    }
}
