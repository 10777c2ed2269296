package io.ibemu.harness.internal.cluster.live.verbs;

import io.ibemu.harness.internal.cluster.live.link.Struct;

/** An {@code ibv_ah}. */
final class UserAh extends Member {
    final AddressVector address;

    private final UserPd pd;

    UserAh(UserPd pd, AddressVector address) {
        super(pd.context);
        this.pd = pd;
        this.address = address;
        pd.users++;
    }

    @Override
    public void destroy(Struct farewell) {
        pd.users--;
    }
}
