package io.ibemu.opensm.internal.rules;

import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.topology.Node;
import io.ibemu.opensm.Bound;
import io.ibemu.opensm.paths.PathQuery;
import io.ibemu.opensm.paths.PathRule;

/** The preference for a 1K MTU on paths that end at an MT23108 "Tavor" adapter, which {@code enable_quirks} turns on. */
public abstract class TavorQuirk implements PathRule {
    private static final int MTU_BYTES = 1024;
    private static final int DEVICE_ID = 23108;
    private static final int MELLANOX = 0x0002C9;
    private static final int TOPSPIN = 0x0005AD;
    private static final int SILVERSTORM = 0x00066A;
    private static final int VOLTAIRE = 0x0008F1;

    /** As the patch of 2006 meant it. */
    public static final class Posted extends TavorQuirk {
        static final String NAME = "tavor_2006";

        @Override
        public String name() {
            return NAME;
        }

        @Override
        boolean insistsOnMore(Bound asked) {
            return switch (asked.selector()) {
                case GREATER_THAN -> asked.value() >= MTU_BYTES;
                case EXACTLY -> asked.value() > MTU_BYTES;
                case LESS_THAN, BEST -> false;
            };
        }
    }

    /** As OpenSM 3.3.23 has it, which caps "greater than 1K" too, and then finds no path. */
    public static final class Current extends TavorQuirk {
        static final String NAME = "tavor";

        @Override
        public String name() {
            return NAME;
        }

        @Override
        boolean insistsOnMore(Bound asked) {
            return switch (asked.selector()) {
                case GREATER_THAN, EXACTLY -> asked.value() > MTU_BYTES;
                case LESS_THAN -> false;
                case BEST -> true;
            };
        }
    }

    private TavorQuirk() {}

    @Override
    public PathRecord adjust(PathQuery query, PathRecord record) {
        Bound asked = query.filter().mtu();
        boolean applies =
                (isTavor(query.source().node()) || isTavor(query.destination().node()))
                        && (asked == null || !insistsOnMore(asked));
        return applies ? record.withMtuBytes(Math.min(record.mtuBytes(), MTU_BYTES)) : record;
    }

    abstract boolean insistsOnMore(Bound asked);

    private static boolean isTavor(Node node) {
        int vendor = node.info().vendorId();
        return node.info().deviceId() == DEVICE_ID
                && (vendor == MELLANOX || vendor == TOPSPIN || vendor == SILVERSTORM || vendor == VOLTAIRE);
    }
}
