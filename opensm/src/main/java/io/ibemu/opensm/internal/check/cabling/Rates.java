package io.ibemu.opensm.internal.check.cabling;

import io.ibemu.core.topology.LinkRate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rates of a set of links. Add them all before asking. */
final class Rates {
    /** A rate is usual if one link in this many reaches it. */
    private static final int USUAL_SHARE = 4;

    private final List<LinkRate> all = new ArrayList<>(2);
    private @Nullable LinkRate usual;
    private int atUsual;

    void add(LinkRate rate) {
        all.add(rate);
    }

    LinkRate usual() {
        if (usual == null) {
            all.sort((a, b) -> Double.compare(b.dataBitsPerSecond(), a.dataBitsPerSecond()));
            usual = all.get((all.size() - 1) / USUAL_SHARE);
        }
        return usual;
    }

    /** Whether at least half of the links, and at least so many, run at the usual rate. */
    boolean isClear(int fewest) {
        if (atUsual == 0) {
            atUsual = Collections.frequency(all, usual());
        }
        return atUsual >= Math.max(fewest, (all.size() + 1) / 2);
    }
}
