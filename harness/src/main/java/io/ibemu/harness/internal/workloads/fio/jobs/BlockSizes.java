package io.ibemu.harness.internal.workloads.fio.jobs;

import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The sizes that {@code bs}, {@code bsrange} or {@code bssplit} gives one direction. */
public record BlockSizes(List<Share> shares) {
    private static final int MAX_BYTES = 64 << 20;
    private static final int MAX_SHARES = 64;

    /** A range in steps of its smallest size, and its weight among the others. */
    public record Share(int minBytes, int maxBytes, double weight) {}

    public int largestBytes() {
        return shares.stream().mapToInt(Share::maxBytes).max().orElseThrow();
    }

    public int draw(RandomStream random) {
        Share chosen = shares.get(0);
        if (shares.size() > 1) {
            double left = 100 * random.nextDouble();
            for (int i = 0; i < shares.size() && left >= 0; i++) {
                chosen = shares.get(i);
                left -= chosen.weight();
            }
        }
        int steps = chosen.maxBytes() / chosen.minBytes();
        return chosen.minBytes() * (steps == 1 ? 1 : 1 + random.nextInt(steps));
    }

    /** {@code 4k} or {@code 4k-512k}. */
    static BlockSizes range(Setting text, FioValues values) {
        List<Setting> ends = FioValues.split(text, "[-:]");
        if (ends.size() > 2) {
            throw text.mustBe("a size such as 4k, or a range such as 4k-64k");
        }
        int one = size(ends.get(0), values);
        int other = size(ends.get(ends.size() - 1), values);
        return new BlockSizes(List.of(new Share(Math.min(one, other), Math.max(one, other), 100)));
    }

    /** {@code 4k/50:8k/:64k/}: the sizes without a percentage share what is left. */
    static BlockSizes split(Setting text, FioValues values) {
        List<List<Setting>> parts = FioValues.split(text, ":").stream()
                .map(part -> FioValues.split(part, "/"))
                .toList();
        Predicate<List<Setting>> isOpen =
                part -> part.size() == 1 || part.get(1).text().isEmpty();
        long open = parts.stream().filter(isOpen).count();
        long given = parts.stream()
                .filter(isOpen.negate())
                .mapToLong(part -> part.get(1).integer(0, 100))
                .sum();
        if (parts.size() > MAX_SHARES
                || parts.stream().anyMatch(part -> part.size() > 2)
                || given > 100
                || (open == 0 && given < 100)) {
            throw text.mustBe("up to " + MAX_SHARES + " sizes whose percentages add up to 100, such as 4k/80:64k/20");
        }
        List<Share> shares = new ArrayList<>();
        for (List<Setting> part : parts) {
            int bytes = size(part.get(0), values);
            double weight = isOpen.test(part)
                    ? (double) (100 - given) / (double) open
                    : (double) part.get(1).integer(0, 100);
            shares.add(new Share(bytes, bytes, weight));
        }
        return new BlockSizes(List.copyOf(shares));
    }

    private static int size(Setting text, FioValues values) {
        long bytes = values.amount(text);
        if (bytes < 1 || bytes > MAX_BYTES) {
            throw text.mustBe("from 1 byte to 64m");
        }
        return (int) bytes;
    }
}
