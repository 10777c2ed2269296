package io.ibemu.harness.internal.workloads.fio.jobs;

import io.ibemu.core.kapi.kernel.RandomStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/**
 * The sizes that {@code bs}, {@code bsrange} or {@code bssplit} gives one direction. As in fio, each is rounded down to a
 * multiple of the smallest.
 *
 * @param shares those of a split, rarest first; otherwise none
 */
public record BlockSizes(int smallestBytes, int largestBytes, List<Share> shares) {
    private static final int MAX_BYTES = 64 << 20;
    private static final int MAX_SHARES = 64;

    /** A size of a split. The last takes what the others leave of 100%. */
    public record Share(int bytes, int percent) {}

    public int draw(RandomStream random) {
        if (smallestBytes == largestBytes) {
            return smallestBytes;
        }
        int bytes = 0;
        if (shares.isEmpty()) {
            bytes = smallestBytes + random.nextInt(largestBytes);
        } else {
            int left = random.nextInt(100);
            for (int i = 0; i < shares.size() && left >= 0; i++) {
                bytes = shares.get(i).bytes();
                left -= shares.get(i).percent();
            }
        }
        return rounded(bytes);
    }

    /** The mean of some function of the sizes drawn. A range is taken at a hundred points. */
    double mean(DoubleUnaryOperator figure) {
        double sum = 0;
        int left = 100;
        for (Share share : shares) {
            sum += share.percent() * figure.applyAsDouble(rounded(share.bytes()));
            left -= share.percent();
        }
        for (int i = 0; i < left; i++) {
            sum += figure.applyAsDouble(rounded(
                    shares.isEmpty()
                            ? smallestBytes + (int) ((i + 0.5) / 100 * largestBytes)
                            : shares.get(shares.size() - 1).bytes()));
        }
        return sum / 100;
    }

    /** The relative variance of the bytes that an I/O adds, if such a share of all has these sizes and the others add none. */
    double variance(int percent) {
        double meanBytes = mean(size -> size);
        return percent == 0 ? 0 : mean(size -> size * size) / (meanBytes * meanBytes) * 100 / percent - 1;
    }

    private int rounded(int bytes) {
        return Math.min(bytes - bytes % smallestBytes, largestBytes);
    }

    static BlockSizes of(JobOptions options, boolean write) {
        return options.find(JobOptions.SIZES, write)
                .map(value -> value.setting().key().equals("bssplit") ? split(value) : range(value))
                .orElseGet(() ->
                        only(options.find("bs", write).map(BlockSizes::size).orElse(4096)));
    }

    static BlockSizes only(int bytes) {
        return new BlockSizes(bytes, bytes, List.of());
    }

    private static BlockSizes range(FioValue text) {
        List<FioValue> ends = text.split("[-:]");
        if (ends.size() != 2) {
            throw text.expanded().mustBe("a range such as 4k-64k");
        }
        int one = size(ends.get(0));
        int other = size(ends.get(1));
        return new BlockSizes(Math.min(one, other), Math.max(one, other), List.of());
    }

    /** {@code 4k/50:8k/:64k/}: the sizes without a percentage share what is left. */
    private static BlockSizes split(FioValue text) {
        List<Share> given = new ArrayList<>();
        for (FioValue entry : text.with(text.text().strip()).split(":")) {
            List<FioValue> parts = entry.split("/");
            if (parts.size() > 2 || given.size() == MAX_SHARES) {
                throw notASplit(text);
            }
            if (entry.text().isEmpty() && !given.isEmpty()) {
                break;
            }
            boolean open = parts.size() == 1 || parts.get(1).text().isEmpty();
            given.add(new Share(size(parts.get(0)), open ? 0 : parts.get(1).integer(0, 100)));
        }
        int left = 100 - given.stream().mapToInt(Share::percent).sum();
        int open = (int) given.stream().filter(share -> share.percent() == 0).count();
        if (left < 0) {
            throw notASplit(text);
        }
        List<Share> shares = given.stream()
                .map(share -> share.percent() == 0 ? new Share(share.bytes(), left / open) : share)
                .sorted(Comparator.comparingInt(Share::percent))
                .toList();
        List<Integer> sizes = shares.stream().map(Share::bytes).sorted().toList();
        return new BlockSizes(
                sizes.get(0),
                sizes.get(sizes.size() - 1),
                shares.stream().filter(share -> share.percent() > 0).toList());
    }

    private static RuntimeException notASplit(FioValue text) {
        return text.setting()
                .mustBe("up to " + MAX_SHARES + " sizes whose percentages add up to 100, such as 4k/80:64k/20");
    }

    private static int size(FioValue text) {
        long bytes = text.amount();
        if (bytes < 1 || bytes > MAX_BYTES) {
            throw text.setting().mustBe("from 1 byte to 64m");
        }
        return (int) bytes;
    }
}
