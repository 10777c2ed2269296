package io.ibemu.harness.internal.results.run;

import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleConsumer;
import java.util.function.Function;

/** Runs many scenarios on all cores. Each run is on its own, so the results do not depend on how they were shared out. */
public final class Batch {
    private Batch() {}

    /** The results in the order of the scenarios. {@code progress} hears the part done, from any thread. */
    public static List<RunResult> run(List<Scenario> scenarios, DoubleConsumer progress) {
        return map(scenarios, Simulation::run, progress);
    }

    /** Applies a long job to each input. The first failure, in order of the inputs, ends the batch. */
    public static <I, O> List<O> map(List<I> inputs, Function<I, O> job, DoubleConsumer progress) {
        return map(inputs, job, Integer.MAX_VALUE, progress);
    }

    /** Likewise, with at most some jobs at once. */
    public static <I, O> List<O> map(List<I> inputs, Function<I, O> job, int atOnce, DoubleConsumer progress) {
        ExecutorService threads = Executors.newFixedThreadPool(
                Math.min(atOnce, Runtime.getRuntime().availableProcessors()));
        AtomicInteger done = new AtomicInteger();
        try {
            List<Future<O>> futures = inputs.stream()
                    .map(input -> threads.submit(() -> {
                        O output = job.apply(input);
                        progress.accept((double) done.incrementAndGet() / inputs.size());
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
}
