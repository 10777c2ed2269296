package io.ibemu.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class NotesTest {
    /** Up to 3,000 notes, so that many cases pass the limit for one file. */
    @Property(tries = 50)
    void notesAddedTogetherAreListedAsIfAddedOneByOne(@ForAll long seed) {
        Random random = new Random(seed);
        Notes direct = new Notes();
        Notes first = new Notes();
        Notes second = new Notes();
        int count = random.nextInt(3000);
        int cut = random.nextInt(count + 1);
        for (int i = 0; i < count; i++) {
            int line = random.nextInt(100_000);
            for (Notes notes : List.of(direct, i < cut ? first : second)) {
                if (line % 10 == 0) {
                    notes.add("assumed " + line % 70);
                } else {
                    notes.add(new Origin("file", line), "ignored");
                }
            }
        }
        first.addAll(second);
        assertThat(first.list()).isEqualTo(direct.list());
    }
}
