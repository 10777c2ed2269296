package io.ibemu.harness.internal.studies.reproduce;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.harness.internal.results.run.Batch;
import io.ibemu.harness.internal.studies.reproduce.ModerationBench.Load;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Prints the tables of lean_dim in docs/lean-dim.md. It takes minutes, so it runs only when asked for by name. */
class LeanDimReport {
    private static final List<Integer> DEPTHS = List.of(1, 2, 3, 4, 7, 12, 20, 64, 256);

    /** The policy was not tuned on any of these. */
    private static final List<IntFunction<Load>> SHAPES = List.of(
            depth -> new Load(depth, 1, "512"),
            depth -> new Load(depth, 2, "32k"),
            depth -> new Load(depth, 4, "2k"),
            depth -> new Load(depth, 7, "12k"),
            depth -> new Load(depth, 13, "6k"),
            depth -> new Load(depth, 16, "1k"),
            depth -> new Load(depth, 3, "64k", "write"),
            depth -> new Load(depth, 11, "8k", "write"));

    private static final List<Load> STEP_ENDS = List.of(
            new Load(2, 1, "512"),
            new Load(4, 1, "12k", "write"),
            new Load(20, 2, "32k"),
            new Load(256, 1, "512"),
            new Load(7, 4, "2k"),
            new Load(64, 13, "6k"));

    private static final List<Load> LIGHT =
            List.of(new Load(1, 1, "512"), new Load(1, 5, "48k"), new Load(1, 1, "24k", "write"));
    private static final List<String> POLICIES = List.of("lean_dim", "rdma_dim");

    private record Step(Load from, Load to) {}

    @ParameterizedTest
    @ValueSource(doubles = {1, 0.5, 2})
    void leanDimBeatsRdmaDim(double interruptScale) {
        ModerationBench bench = new ModerationBench(interruptScale);
        List<Load> loads = DEPTHS.stream()
                .flatMap(depth -> SHAPES.stream().map(shape -> shape.apply(depth)))
                .toList();
        Map<Load, Double> best = each(
                Stream.of(loads, STEP_ENDS, LIGHT)
                        .flatMap(List::stream)
                        .distinct()
                        .toList(),
                bench::bestFixedIops);
        List<Step> steps =
                steps(Stream.concat(STEP_ENDS.stream(), LIGHT.stream().limit(1)).toList(), STEP_ENDS);
        List<Step> falls = steps(STEP_ENDS, LIGHT);
        Map<Step, Double> offP99Ns = each(falls, fall -> bench.p99NsAfter("off", fall.from, fall.to));
        Map<String, Double> worstShares = new HashMap<>();
        for (String policy : POLICIES) {
            String title = policy + ", costs x" + interruptScale + ": ";
            Map<Load, Double> shares = each(loads, load -> bench.iops(policy, load) / best.get(load));
            print(title + "steady IOPS of the best fixed", shares, share -> share < 0.95);
            print(
                    title + "IOPS after a step",
                    each(steps, step -> bench.iopsAfter(policy, step.from, step.to) / best.get(step.to)),
                    share -> share < 0.95);
            print(
                    title + "p99 after a fall, of off's",
                    each(falls, fall -> bench.p99NsAfter(policy, fall.from, fall.to) / offP99Ns.get(fall)),
                    share -> share > 1.15);
            worstShares.put(policy, Collections.min(shares.values()));
        }
        assertThat(worstShares.get("lean_dim")).isGreaterThan(worstShares.get("rdma_dim"));
    }

    private static List<Step> steps(List<Load> from, List<Load> to) {
        return from.stream()
                .flatMap(one -> to.stream().filter(other -> !other.equals(one)).map(other -> new Step(one, other)))
                .toList();
    }

    private static <T> Map<T, Double> each(List<T> inputs, Function<T, Double> job) {
        Iterator<Double> outputs = Batch.map(inputs, job, done -> {}).iterator();
        Map<T, Double> all = new LinkedHashMap<>();
        inputs.forEach(input -> all.put(input, outputs.next()));
        return all;
    }

    private static void print(String title, Map<?, Double> shares, DoublePredicate misses) {
        DoubleSummaryStatistics all =
                shares.values().stream().mapToDouble(share -> share).summaryStatistics();
        List<String> missed = shares.entrySet().stream()
                .filter(each -> misses.test(each.getValue()))
                .map(each -> String.format(Locale.ROOT, "%s %.3f", each.getKey(), each.getValue()))
                .toList();
        System.out.printf(
                Locale.ROOT,
                "%s: mean %.3f, %.3f to %.3f; %d of %d miss the aim%n",
                title,
                all.getAverage(),
                all.getMin(),
                all.getMax(),
                missed.size(),
                shares.size());
        if (title.startsWith("lean_dim")) {
            missed.forEach(each -> System.out.println("    " + each));
        }
    }
}
