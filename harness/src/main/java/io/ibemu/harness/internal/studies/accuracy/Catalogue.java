package io.ibemu.harness.internal.studies.accuracy;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.harness.internal.results.run.Batch;
import io.ibemu.harness.internal.studies.Monitor;
import io.ibemu.harness.internal.studies.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleConsumer;

/** Every comparison, with its aim. */
public final class Catalogue {
    record Entry(Comparison comparison, Aim aim) {
        String name() {
            return comparison.name();
        }

        Agreement run(DoubleConsumer progress) {
            List<List<Point>> byLine = Batch.map(comparison.table().lines(), comparison.trial(), progress);
            return new Agreement(
                    comparison, aim, byLine.stream().flatMap(List::stream).toList());
        }
    }

    private Catalogue() {}

    /** Runs the comparisons whose names contain one of these, or with none given, all. */
    public static List<Agreement> run(List<String> names, Monitor monitor) {
        List<Agreement> agreements = new ArrayList<>();
        for (Entry entry : chosen(names)) {
            try (Progress progress = monitor.progress(entry.name())) {
                agreements.add(entry.run(progress::update));
            }
        }
        return agreements;
    }

    static List<Entry> all() {
        List<Entry> all = new ArrayList<>();
        add(all, VerbsComparisons.all(), Aim.BENCHMARK);
        add(all, MpiComparisons.all(), Aim.BENCHMARK);
        add(all, OmniPathComparisons.all(), Aim.HOST_BOUND_BENCHMARK);
        add(all, IpoibComparisons.all(), Aim.KERNEL_STACK);
        add(all, NvmeComparisons.moderation(), Aim.EVERY_POINT);
        add(all, NvmeComparisons.others(), Aim.KERNEL_STACK);
        return all;
    }

    private static void add(List<Entry> all, List<Comparison> comparisons, Aim aim) {
        comparisons.forEach(comparison -> all.add(new Entry(comparison, aim)));
    }

    private static List<Entry> chosen(List<String> names) {
        List<Entry> all = all();
        List<String> known = all.stream().map(Entry::name).toList();
        List<String> wanted = names.stream()
                .map(name -> name.toLowerCase(Locale.ROOT).replace('_', '-'))
                .toList();
        for (String name : wanted) {
            if (known.stream().noneMatch(each -> each.contains(name))) {
                throw new InputException(
                        Origin.NONE, "no comparison is named '" + name + "'; " + Spelling.advice(name, known));
            }
        }
        return all.stream()
                .filter(each -> wanted.isEmpty() || wanted.stream().anyMatch(each.name()::contains))
                .toList();
    }
}
