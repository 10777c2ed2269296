package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.harness.internal.workloads.fio.jobs.FioJob;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who waits for whom among the jobs between two stonewalls, and who is reported with whom. */
final class Schedule {
    /** A job, or the pass that verifies its writes. */
    static final class Entry {
        final FioJob job;

        /** fio's number for its first clone. */
        final int firstThread;

        /** That which {@code new_group} and {@code exitall} mean. */
        final int group;

        /** The job whose writes it verifies. */
        final @Nullable Entry writer;

        final Latencies latencies = new Latencies();
        final List<Entry> followers = new ArrayList<>();

        /** One for each host, in their order. */
        final List<JobRun> runs = new ArrayList<>();

        final double expectedPs;

        /** What takes over from it while the runtime lasts: the pass that verifies, or its writes again. */
        @Nullable
        Entry next;

        int awaited;

        /** Those done on all hosts, with its ramp. */
        private long ios;

        private long bytes;

        private Entry(FioJob job, int firstThread, int group, @Nullable Entry writer) {
            this.job = job;
            this.firstThread = firstThread;
            this.group = group;
            this.writer = writer;
            expectedPs = writer == null ? job.expectedPs() : 0;
        }

        void count(long moreIos, long moreBytes) {
            ios += moreIos;
            bytes += moreBytes;
        }

        long ios() {
            return ios;
        }

        /** The part of its time, its bytes or its count that it has done, with what it verifies. */
        double progress(long nowPs) {
            FioJob.Extent extent = job.timing().extent();
            FioJob.Data data = job.load().data();
            double byTime = (double) Math.max(0, nowPs - runs.get(0).startPs()) / (double) extent.longestPs();
            double byAmount = Math.max(
                    (double) (bytes + (next == null ? 0 : next.bytes)) / (double) extent.bytesOf(0),
                    (double) (ios + (next == null ? 0 : next.ios)) / (double) extent.ios());
            double passes = (double) runs.size() * job.threads().clones() * (data.rereads() ? 2 : 1);
            return Math.min(1, Math.max(byTime, data.alternates() ? 0 : byAmount / passes));
        }
    }

    private final List<Entry> entries = new ArrayList<>();
    private final List<List<Entry>> reports = new ArrayList<>();

    /** {@code threadsBefore} counts the clones of earlier jobs. */
    Schedule(List<FioJob> jobs, int threadsBefore) {
        int group = 0;
        int thread = threadsBefore;
        for (FioJob job : jobs) {
            group += job.reporting().newGroup() ? 1 : 0;
            Entry entry = new Entry(job, thread, group, null);
            add(entry);
            if (job.load().data().readsBack()) {
                Entry verifier = new Entry(job.readBack(), thread, group, entry);
                entry.next = verifier;
                verifier.next = job.load().data().alternates() ? entry : null;
                add(verifier);
            }
            thread += job.threads().clones();
        }
        for (Entry entry : entries) {
            for (Entry other : entries) {
                if (waits(entry, other)) {
                    other.followers.add(entry);
                    entry.awaited++;
                }
            }
        }
    }

    List<Entry> entries() {
        return entries;
    }

    /** The entries that share their rows. */
    List<List<Entry>> reports() {
        return reports;
    }

    private void add(Entry entry) {
        entries.add(entry);
        if (!entry.job.reporting().shown()) {
            return;
        }
        boolean joins = entry.writer != null
                || (entry.job.reporting().grouped()
                        && !reports.isEmpty()
                        && reports.get(reports.size() - 1).get(0).group == entry.group);
        if (!joins) {
            reports.add(new ArrayList<>());
        }
        reports.get(reports.size() - 1).add(entry);
    }

    private static boolean waits(Entry entry, Entry other) {
        return entry.writer == null
                && other.writer == null
                && other.job.name().equals(entry.job.timing().start().awaited())
                && other.firstThread < entry.firstThread;
    }
}
