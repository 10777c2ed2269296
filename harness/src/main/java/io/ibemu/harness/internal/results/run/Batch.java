package io.ibemu.harness.internal.results.run;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.DoubleConsumer;
import java.util.function.Function;

/** Does many runs on all cores. Each is on its own, so the results do not depend on how they were shared out. */
public final class Batch {
    private Batch() {}

    /**
     * Applies a long job to each input, and keeps their order. The first failure, in that order, ends the batch.
     *
     * @param progress hears the part done, from any thread
     */
    public static <I, O> List<O> map(List<I> inputs, Function<I, O> job, DoubleConsumer progress) {
        return map(inputs, (input, own) -> job.apply(input), Integer.MAX_VALUE, progress);
    }

    /** Likewise, with at most some jobs at once, each of which may report its own part done. */
    public static <I, O> List<O> map(
            List<I> inputs, BiFunction<I, DoubleConsumer, O> job, int atOnce, DoubleConsumer progress) {
        ExecutorService threads = Executors.newFixedThreadPool(
                Math.min(atOnce, Runtime.getRuntime().availableProcessors()));
        Parts parts = new Parts(inputs.size(), progress);
        try {
            List<Future<O>> futures = inputs.stream()
                    .map(input -> threads.submit(() -> {
                        DoubleConsumer own = parts.new Part();
                        O output = job.apply(input, own);
                        own.accept(1);
                        return output;
                    }))
                    .toList();
            List<O> outputs = new ArrayList<>();
            for (Future<O> future : futures) {
                outputs.add(future.get());
            }
            return outputs;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        } finally {
            threads.shutdownNow();
        }
    }

    /** Adds up how far the jobs are. */
    private static final class Parts {
        /** A whole job, in units that add up exactly. */
        private static final long WHOLE = 1L << 40;

        private final AtomicLong sum = new AtomicLong();
        private final int jobs;
        private final DoubleConsumer progress;

        Parts(int jobs, DoubleConsumer progress) {
            this.jobs = jobs;
            this.progress = progress;
        }

        final class Part implements DoubleConsumer {
            private long done;

            @Override
            public void accept(double fraction) {
                long before = done;
                done = (long) (fraction * WHOLE);
                progress.accept((double) sum.addAndGet(done - before) / WHOLE / jobs);
            }
        }
    }
}
