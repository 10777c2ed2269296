package io.ibemu.harness.internal.results.findings;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topologies;
import io.ibemu.harness.internal.workloads.Workload;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Workloads start, add flows and end at random. The running sums must say what a look at all of them would. */
class OverlapTest {
    private static final Port PORT = Topologies.generate("star:hosts=1", new LinkRate(4, LinkSpeed.EDR))
            .ports()
            .get(1);
    private static final Workload.Flow FLOW = new Workload.Flow(PORT, PORT);

    @Property(tries = 50)
    void aPortAndAHostKnowWhoUsedThemWhen(@ForAll long seed) {
        Random random = new Random(seed);
        Crossings crossings = new Crossings(1);
        HostTime host = new HostTime();
        List<Span> spans = new ArrayList<>();
        List<Way> ways = new ArrayList<>();
        for (int now = 1; now < 200; now += random.nextInt(2)) {
            if (spans.isEmpty() || random.nextInt(6) == 0) {
                spans.add(new Span(null, spans.size(), now));
            }
            Span span = spans.get(random.nextInt(spans.size()));
            if (random.nextInt(4) == 0) {
                Way way = new Way(span, FLOW, ways.size());
                way.exits = new int[] {0};
                ways.add(way);
                crossings.add(way, 0);
                host.add(span);
            } else if (!span.hasEnded()) {
                span.endPs = Math.max(span.startPs, now - random.nextInt(3));
                Set<Way> beside = new HashSet<>();
                BitSet active = new BitSet();
                for (Way way : ways) {
                    active.set((int) way.span.startPs, (int) Math.min(now, way.span.endPs));
                    if (way.span == span || way.span.endPs > span.startPs) {
                        beside.add(way);
                    }
                }
                assertThat(crossings.at(0, span, now).stream().map(crossing -> crossing.way))
                        .containsExactlyInAnyOrderElementsOf(beside);
                assertThat(host.activePs(now)).isEqualTo(active.cardinality());
            }
        }
    }
}
