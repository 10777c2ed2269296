package io.ibemu.opensm;

import org.jspecify.annotations.Nullable;

/**
 * The components of a PathRecord or MultiPathRecord query, other than its ends. Null is a component that the mask leaves out.
 *
 * @param reversible whether there must also be such a path in the other direction
 * @param serviceId unsigned. This and the QoS class matter only to a QoS policy
 */
public record PathFilter(
        @Nullable Bound mtu,
        @Nullable Bound rate,
        @Nullable Bound packetLife,
        @Nullable Integer pkey,
        @Nullable Integer sl,
        boolean reversible,
        @Nullable Long serviceId,
        @Nullable Integer qosClass) {
    /** Asks for nothing. */
    public static final PathFilter ANY = new PathFilter(null, null, null, null, null, false);

    /** With no service ID and no QoS class. */
    public PathFilter(
            @Nullable Bound mtu,
            @Nullable Bound rate,
            @Nullable Bound packetLife,
            @Nullable Integer pkey,
            @Nullable Integer sl,
            boolean reversible) {
        this(mtu, rate, packetLife, pkey, sl, reversible, null, null);
    }

    public PathFilter withMtu(Bound asked) {
        return new PathFilter(asked, rate, packetLife, pkey, sl, reversible, serviceId, qosClass);
    }

    public PathFilter withRate(Bound asked) {
        return new PathFilter(mtu, asked, packetLife, pkey, sl, reversible, serviceId, qosClass);
    }

    public PathFilter withPacketLife(Bound asked) {
        return new PathFilter(mtu, rate, asked, pkey, sl, reversible, serviceId, qosClass);
    }

    public PathFilter withPkey(int asked) {
        return new PathFilter(mtu, rate, packetLife, asked, sl, reversible, serviceId, qosClass);
    }

    public PathFilter withSl(int asked) {
        return new PathFilter(mtu, rate, packetLife, pkey, asked, reversible, serviceId, qosClass);
    }

    public PathFilter withReversible() {
        return new PathFilter(mtu, rate, packetLife, pkey, sl, true, serviceId, qosClass);
    }

    public PathFilter withServiceId(long asked) {
        return new PathFilter(mtu, rate, packetLife, pkey, sl, reversible, asked, qosClass);
    }

    public PathFilter withQosClass(int asked) {
        return new PathFilter(mtu, rate, packetLife, pkey, sl, reversible, serviceId, asked);
    }
}
