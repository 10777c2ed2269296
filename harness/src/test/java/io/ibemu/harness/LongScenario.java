package io.ibemu.harness;

import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** Draws a scenario of a few million packets: jobs of all kinds that share links, start apart and meet faults. */
final class LongScenario {
    private static final int HOSTS = 12;

    private final SplittableRandom random;
    private final StringBuilder toml = new StringBuilder();
    private final double linkGbps;
    private final double seconds;

    private LongScenario(long seed, int nudge) {
        random = new SplittableRandom(seed);
        int link = random.nextInt(4);
        linkGbps = List.of(32.0, 54.5, 100.0, 200.0).get(link);
        seconds = between(60, 120) / linkGbps;
        line("seed = %d", seed);
        line("fabric.generate = 'fat-tree:leaves=3,spines=2,hosts_per_leaf=4'");
        line("fabric.link = '4x%s'", List.of("QDR", "FDR", "EDR", "HDR").get(link));
        line("fabric.sweep_delay = '%dms'", any(2, 10));
        line("hosts.cq.moderation = '%s'", any("off", "fixed", "rdma_dim", "blk_dim", "net_dim"));
        line("hosts.ipoib.mode = '%s'", any("datagram", "connected"));
        for (int job = 0, jobs = 1 + random.nextInt(4); job < jobs; job++) {
            line("[[workload]]\nname = 'w%d'", job);
            line("start = '%dus'", (job == 0 ? 0 : micros(between(0, 0.6))) + nudge * (37L + 6L * job));
            workload(seconds * between(0.4, 1));
        }
        for (int faults = any(0, 0, 1, 1, 2); faults > 0; faults--) {
            fault();
        }
    }

    /** @param nudge moves each start by some tens of microseconds, times this */
    static String draw(long seed, int nudge) {
        return new LongScenario(seed, nudge).toml.toString();
    }

    private void workload(double length) {
        double bytes = length * linkGbps * 1e9 / 8;
        int size = any(4096, 65_536, 65_536, 1 << 18);
        switch (random.nextInt(12)) {
            case 0 -> command(3, "ib_%s_bw -s %d -D %.4f -q %d", any("write", "read", "send"), size, length, any(1, 2));
            case 1, 2 -> command(3, "ib_%s_bw -s %d -n %.0f", any("write", "read", "send"), size, bytes / size / 3);
            case 3 -> command(1, "ib_%s_lat -D %.4f", any("write", "read", "send"), length);
            case 4 ->
                command(
                        2,
                        "ib_write_bw -D %.4f --rate_limit=%.0f --rate_limit_type=SW -t 32",
                        length,
                        linkGbps * between(0.1, 0.7));
            case 5 -> command(2, "ib_send_bw -c UD -s 2048 -D %.4f", length / 2);
            case 6 -> {
                line("pattern = '%s'\non = '%s'", any("permutation", "incast", "uniform"), hosts(4, -1));
                line("size = %d\nrounds = %.0f", 4 * size, bytes / size / 16);
            }
            case 7 -> {
                String benchmark = any("allreduce", "alltoall", "bcast", "multi_lat");
                line("command = 'osu_%s -m %d:%d -i %.0f'", benchmark, size, size, bytes / (size + 30_000) / 16);
                line("on = '%s'", hosts(4, -1));
            }
            case 8 -> command(3, "iperf3 -t %.4f -P %d", length, any(1, 2));
            case 9 -> command(2, "iperf3 -u -b %s -t %.4f", any("1G", "3G", "0"), length / 2);
            default ->
                command(
                        2,
                        "fio --name=a --ioengine=libaio --direct=1 --rw=%s --bs=%s --iodepth=%d --numjobs=%d"
                                + " --group_reporting --time_based --runtime=%.0fms",
                        any("randread", "randwrite", "randrw"),
                        any("4k", "64k", "1m"),
                        any(1, 8, 32),
                        any(1, 2),
                        1000 * length);
        }
    }

    /** Servers are few, so that jobs meet. */
    private void command(int mostClients, String format, Object... values) {
        int server = any(0, 0, 1, 4);
        line("command = '" + format + "'", values);
        line("from = '%s'\nto = 'node%d'", hosts(1 + random.nextInt(mostClients), server), server);
    }

    private void fault() {
        String uplink = "leaf" + random.nextInt(3) + "[" + any(5, 6) + "]";
        line("[[fault]]\nat = '%dus'", micros(between(0, 0.7)));
        switch (random.nextInt(3)) {
            case 0 -> line("link = '%s'\naction = 'degrade'\nrate = '%s'", any(uplink, "node0"), any("4xDDR", "1xQDR"));
            case 1 -> line("link = '%s'\naction = 'down'", uplink);
            default ->
                line("link = '%s'\naction = 'corrupt'\nshare = %s", any(uplink, "node0"), any("1e-6", "1e-5", "1e-4"));
        }
        if (random.nextBoolean()) {
            line("for = '%dus'", micros(between(0.1, 0.4)));
        }
    }

    private String hosts(int count, int but) {
        return random.ints(0, HOSTS)
                .filter(host -> host != but)
                .distinct()
                .limit(count)
                .mapToObj(host -> "node" + host)
                .collect(Collectors.joining(","));
    }

    private long micros(double shareOfRun) {
        return Math.round(shareOfRun * seconds * 1e6);
    }

    private double between(double low, double high) {
        return random.nextDouble(low, high);
    }

    @SafeVarargs
    private <T> T any(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private void line(String format, Object... values) {
        toml.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
