package io.ibemu.verbs.internal.hca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.kapi.provider.PacketSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class TurnsTest {
    private static final class Source extends PacketSource {
        private final int number;

        Source(int number) {
            this.number = number;
        }

        @Override
        public boolean hasPacket() {
            return true;
        }

        @Override
        public int sl() {
            return 0;
        }

        @Override
        public int qpNumber() {
            return number;
        }

        @Override
        public Packet nextPacket() {
            return null;
        }
    }

    @Property(tries = 100)
    void whatIsAddedIsTakenOnce(
            @ForAll @IntRange(min = 1, max = 6) int places, @ForAll List<Boolean> adds, @ForAll long seed) {
        Turns turns = turns(places, seed);
        Set<PacketSource> inside = new HashSet<>();
        for (boolean add : adds) {
            if (add || inside.isEmpty()) {
                Source source = new Source(0);
                turns.add(source);
                inside.add(source);
            } else {
                assertThat(inside.remove(turns.take())).isTrue();
            }
        }
        while (turns.peek() != null) {
            assertThat(inside.remove(turns.take())).isTrue();
        }
        assertThat(inside).isEmpty();
    }

    @Property(tries = 30)
    void aFewQpsGoInStrictRotation(@ForAll @IntRange(min = 1, max = 4) int qps, @ForAll long seed) {
        assertThat(order(turns(4, seed), qps, 40))
                .isEqualTo(IntStream.range(0, 40).mapToObj(turn -> turn % qps).toList());
    }

    @Property(tries = 10)
    void manyGetEqualSharesInNoFixedOrder(@ForAll @IntRange(min = 8, max = 24) int qps, @ForAll long seed) {
        List<Integer> order = order(turns(4, seed), qps, 2000 * qps);
        assertThat(IntStream.range(0, qps).map(qp -> Collections.frequency(order, qp)))
                .allSatisfy(share -> assertThat(share).isCloseTo(2000, withinPercentage(12)));
        assertThat(order.subList(qps, 4 * qps)).isNotEqualTo(order.subList(0, 3 * qps));
    }

    private static Turns turns(int places, long seed) {
        return new Turns(places, () -> new RandomStream(seed, "test"));
    }

    /** Who sends when, if all have always more to send. */
    private static List<Integer> order(Turns turns, int qps, int packets) {
        IntStream.range(0, qps).forEach(qp -> turns.add(new Source(qp)));
        List<Integer> order = new ArrayList<>();
        while (order.size() < packets) {
            PacketSource source = turns.take();
            order.add(source.qpNumber());
            turns.add(source);
        }
        return order;
    }
}
