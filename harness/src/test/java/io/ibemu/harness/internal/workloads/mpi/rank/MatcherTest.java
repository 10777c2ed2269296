package io.ibemu.harness.internal.workloads.mpi.rank;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class MatcherTest {
    private record Receive(int source, int tag, int cookie) {
        boolean fits(Message message) {
            return (source == Rank.ANY || source == message.source) && (tag == Rank.ANY || tag == message.tag);
        }
    }

    /** The reference is the MPI standard's rule, as a search of two lists. Matched messages are reused, as in a job. */
    @Property(tries = 300)
    void theOldestThatFitsIsMatched(@ForAll long seed, @ForAll boolean wildcards) {
        Random random = new Random(seed);
        Matcher matcher = new Matcher(0, wildcards);
        List<Receive> posted = new ArrayList<>();
        List<Message> unexpected = new ArrayList<>();
        ArrayDeque<Message> spare = new ArrayDeque<>();
        int least = wildcards ? Rank.ANY : 0;
        for (int step = 0; step < 200; step++) {
            if (random.nextBoolean()) {
                Message message = spare.isEmpty() ? new Message(step) : spare.pop();
                message.source = random.nextInt(3);
                message.tag = random.nextInt(3);
                Optional<Receive> oldest =
                        posted.stream().filter(each -> each.fits(message)).findFirst();
                assertThat(matcher.arrive(message))
                        .isEqualTo(oldest.map(Receive::cookie).orElse(Matcher.NO_RECEIVE));
                oldest.ifPresentOrElse(posted::remove, () -> unexpected.add(message));
            } else {
                Receive receive = new Receive(random.nextInt(least, 3), random.nextInt(least, 3), step);
                Optional<Message> oldest =
                        unexpected.stream().filter(receive::fits).findFirst();
                assertThat(matcher.post(receive.source(), receive.tag(), step)).isSameAs(oldest.orElse(null));
                oldest.ifPresent(spare::push);
                oldest.ifPresentOrElse(unexpected::remove, () -> posted.add(receive));
            }
        }
    }
}
