package io.ibemu.harness.internal.studies.fit;

import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The links that an adapter may have, for telling from a throughput which one a run had. */
final class Links {
    /** The payload of a full link lies between these shares of its data rate. */
    private static final double FULL_FROM = 0.93;

    private static final double FULL_TO = 1.01;

    /** Adapters serve in fabrics of up to two generations before their own. */
    private static final double OLDEST_SHARE = 0.25;

    private Links() {}

    /** The slowest link that carries so much. */
    static Optional<LinkRate> carrying(double payloadGbps, Base base) {
        return all(base).filter(link -> gbps(link) * FULL_TO >= payloadGbps).findFirst();
    }

    /** Those below the base's that so much just fills. */
    static List<LinkRate> filledBy(double payloadGbps, Base base) {
        return all(base)
                .filter(link -> mayFallTo(base.link(), link)
                        && payloadGbps > FULL_FROM * gbps(link)
                        && payloadGbps < FULL_TO * gbps(link))
                .toList();
    }

    /** Whether healthy clusters give such an adapter that link: by a splitter cable from HDR on, or on an older switch. */
    static boolean isUsual(LinkRate link, Base base) {
        return (link.width() == 4
                        || (link.width() == 2 && link.speed().compareTo(LinkSpeed.HDR) >= 0 && !base.isOmniPath()))
                && gbps(link) >= OLDEST_SHARE * gbps(base.link());
    }

    static double gbps(LinkRate link) {
        return link.dataBitsPerSecond() / 1e9;
    }

    /** The slowest first, and among equals the nearest to the base's own. */
    private static Stream<LinkRate> all(Base base) {
        return Stream.of(LinkSpeed.values())
                .filter(speed -> speed != LinkSpeed.UNLIMITED && (speed == LinkSpeed.OPA) == base.isOmniPath())
                .flatMap(speed -> IntStream.of(4, 2, 1)
                        .filter(width -> width != 2 || speed.compareTo(LinkSpeed.EDR) >= 0)
                        .mapToObj(width -> new LinkRate(width, speed)))
                .sorted(Comparator.comparingDouble(Links::gbps)
                        .thenComparing(link -> link.speed() != base.link().speed()));
    }

    /** A link loses lanes or speed, and seldom both. */
    private static boolean mayFallTo(LinkRate link, LinkRate slower) {
        return gbps(slower) < gbps(link)
                && (slower.speed() == link.speed() || slower.width() == link.width() || slower.width() == 4);
    }
}
