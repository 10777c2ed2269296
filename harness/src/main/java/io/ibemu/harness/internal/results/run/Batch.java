package io.ibemu.harness.internal.results.run;

import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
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

/** Runs many scenarios on all cores. Each run is on its own, so the results do not depend on how they were shared out. */
public final class Batch {
    private Batch() {}

    /** The results in the order of the scenarios. {@code progress} hears the part done, from any thread. */
    public static List<RunResult> run(List<Scenario> scenarios, DoubleConsumer progress) {
        return map(scenarios, (scenario, own) -> new Simulation(scenario).run(own), Integer.MAX_VALUE, progress);
    }

    /** Applies a long job to each input. The first failure, in order of the inputs, ends the batch. */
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
