package io.ibemu.harness.internal.cluster.live.verbs;

import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.harness.internal.cluster.live.link.Struct;
import io.ibemu.verbs.kapi.device.IbPd;

/** An {@code ibv_pd}. */
final class UserPd extends Member {
    final IbPd pd;

    /** Its address handles and SRQs, which the device's own count leaves out. */
    int users;

    UserPd(UserContext context) {
        super(context);
        pd = context.port.device.allocateProtectionDomain();
    }

    @Override
    public void destroy(Struct farewell) {
        Refusal.unless(users == 0, Refusal.Errno.EBUSY);
        pd.close();
    }
}
