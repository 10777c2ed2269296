package io.ibemu.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class MemoTest {
    private record Name(String name, long size) implements Memo.Key<String> {
        @Override
        public long bytes(String value) {
            return size;
        }
    }

    private final Memo memo = new Memo(100);
    private final List<String> made = new ArrayList<>();

    private void ask(Memo of, long size, String... names) {
        for (String name : names) {
            assertThat(of.get(new Name(name, size), () -> {
                        made.add(name);
                        return name;
                    }))
                    .isEqualTo(name);
        }
    }

    @Test
    void dropsWhatHasBeenUnusedTheLongest() {
        ask(memo, 50, "a", "b", "c", "a", "d", "a", "c", "d", "b");
        assertThat(made).containsExactly("a", "b", "c", "d", "b");
    }

    @Test
    void keepsTheNewestValueHoweverLarge() {
        ask(memo, 50, "topology");
        ask(memo, 1000, "routes");
        ask(memo, 50, "topology");
        ask(memo, 1000, "routes", "other routes", "routes");
        assertThat(made).containsExactly("topology", "routes", "other routes", "routes");
    }

    @Test
    void noneKeepsNothing() {
        ask(Memo.NONE, 0, "a", "a");
        assertThat(made).containsExactly("a", "a");
    }

    @Test
    void triesAgainAfterAFailure() {
        assertThatThrownBy(() -> memo.get(new Name("a", 1), () -> {
                    throw new InputException(Origin.NONE, "bad");
                }))
                .hasMessage("bad");
        ask(memo, 1, "a", "a");
        assertThat(made).containsExactly("a");
    }

    @Test
    @Timeout(60)
    void aThreadWaitsOnlyForTheValueThatItNeeds() throws Exception {
        FutureTask<String> same = new FutureTask<>(() -> memo.get(new Name("a", 1), () -> "second"));
        memo.get(new Name("a", 1), () -> {
            Thread waiter = new Thread(same);
            waiter.start();
            while (waiter.getState() != Thread.State.BLOCKED && !same.isDone()) {
                Thread.onSpinWait();
            }
            return CompletableFuture.supplyAsync(() -> memo.get(new Name("b", 1), () -> "first"))
                    .join();
        });
        assertThat(same.get()).isEqualTo("first");
    }
}
