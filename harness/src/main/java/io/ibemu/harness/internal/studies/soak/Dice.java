package io.ibemu.harness.internal.studies.soak;

import io.ibemu.core.kapi.kernel.RandomStream;
import java.util.List;

/** The draws that make up a round. */
final class Dice {
    private final RandomStream random;

    Dice(long seed, String purpose) {
        random = new RandomStream(seed, purpose);
    }

    /** Both bounds are included. */
    int between(int low, int high) {
        return low + random.nextInt(high - low + 1);
    }

    boolean flip() {
        return random.nextInt(2) == 0;
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    String oneOf(String... choices) {
        return oneOf(List.of(choices));
    }
}
