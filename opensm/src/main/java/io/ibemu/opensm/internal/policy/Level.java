package io.ibemu.opensm.internal.policy;

import io.ibemu.core.topology.Port;
import io.ibemu.opensm.internal.partitions.Partitions;
import org.jspecify.annotations.Nullable;

/** What a policy gives the paths of one kind. */
public final class Level {
    /** A limit or a packet life that the level leaves open. */
    static final int OPEN = -1;

    private final int sl;
    private final int mtuLimitBytes;
    private final double rateLimitGbps;
    private final int packetLife;
    private final Ranges pkeys;

    Level(int sl, int mtuLimitBytes, double rateLimitGbps, int packetLife, Ranges pkeys) {
        this.sl = sl;
        this.mtuLimitBytes = mtuLimitBytes;
        this.rateLimitGbps = rateLimitGbps;
        this.packetLife = packetLife;
        this.pkeys = pkeys;
    }

    static Level of(int sl) {
        return new Level(sl, OPEN, OPEN, OPEN, Ranges.NONE);
    }

    public int sl() {
        return sl;
    }

    public int mtuLimitBytes(int otherwise) {
        return mtuLimitBytes == OPEN ? otherwise : mtuLimitBytes;
    }

    public double rateLimitGbps(double otherwise) {
        return rateLimitGbps == OPEN ? otherwise : rateLimitGbps;
    }

    public int packetLife(int otherwise) {
        return packetLife == OPEN ? otherwise : packetLife;
    }

    /**
     * As {@link Partitions#sharedPkey}, among the level's own partitions if it names any. Unasked, OpenSM then gives the lowest
     * key that will do, without its membership bit.
     */
    public int sharedPkey(Partitions partitions, Port source, Port destination, @Nullable Integer asked) {
        if (pkeys.isEmpty()) {
            return partitions.sharedPkey(source, destination, asked);
        }
        if (asked != null) {
            return pkeys.containsPkey(asked) ? partitions.sharedPkey(source, destination, asked) : 0;
        }
        return partitions
                .keys()
                .filter(key -> pkeys.contains(key) && partitions.sharedPkey(source, destination, key) != 0)
                .min()
                .orElse(0);
    }
}
