package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.harness.internal.workloads.fio.jobs.FioJob;
import io.ibemu.harness.internal.workloads.skipping.Skip;

/** Decides what a thread does next and when: its mix, its sizes, its rates, its pauses, its flushes and its checks. */
final class IoSource {
    /** So many I/Os give their blend precisely. */
    private static final long MANY_IOS = 1 << 30;

    /** A skip ends so many I/Os early, since its parts are rounded. */
    private static final int MARGIN_IOS = 2;

    private final FioJob job;
    private final RandomStream random;
    private final Cycles cycles;
    private final Blend blend = new Blend();
    private final long limitBytes;
    private final long startPs;
    private final Pace readPace;
    private final Pace writePace;
    private long issuedBytes;
    private long issuedIos;
    private long rampIos;
    private long reapedIos;
    private long issuedWrites;
    private long reapedWrites;
    private long verifiedWrites;
    private long verifiesOwed;
    private long writesSinceFlush;
    private long bytesInPass;
    private boolean flushOwed;
    private boolean flushIsRoutine;
    private boolean lastFlushOwed;
    private long blocksAtPause;
    private long pauseEndPs;

    IoSource(FioJob job, int clone, RandomStream random, Cycles cycles, long startPs) {
        this.job = job;
        this.random = random;
        this.cycles = cycles;
        this.startPs = startPs;
        limitBytes = job.timing().extent().bytesOf(clone);
        lastFlushOwed = job.load().flushing().atEnd();
        readPace = new Pace(job.load().mix().reads(), job.load().mix().poisson(), startPs);
        writePace = new Pace(job.load().mix().writes(), job.load().mix().poisson(), startPs);
        pauseEndPs = startPs;
    }

    Cycles cycles() {
        return cycles;
    }

    long startPs() {
        return startPs;
    }

    /** The time between the I/Os of its slower direction, if a rate sets that; otherwise 0. */
    long periodPs() {
        FioJob.Mix mix = job.load().mix();
        return Math.max(mix.hasReads() ? readPace.periodPs : 0, mix.hasWrites() ? writePace.periodPs : 0);
    }

    void endRamp() {
        rampIos = issuedIos;
    }

    boolean hasMore() {
        return isWithinLimits() || flushOwed || canVerify();
    }

    /** Fills in the next I/O, and returns when its rate allows it. */
    long choose(Io io, long nowPs) {
        if (flushOwed) {
            flushOwed = false;
            flush(io, flushIsRoutine);
            return nowPs;
        }
        if (canVerify() && (verifiesOwed > 0 || !isWithinLimits())) {
            verifiesOwed--;
            verifiedWrites++;
            if (verifiesOwed == 0 && !cycles.isWhole(Cycles.Kind.CHECK)) {
                cycles.changed();
            }
            io.write = false;
            io.verifies = true;
            io.bytes = job.load().mix().writes().sizes().draw(random);
            return nowPs;
        }
        return chooseFromMix(io, nowPs);
    }

    /** Whether a flush is left for the end. If so, it is no longer. */
    boolean takeLastFlush() {
        boolean owed = lastFlushOwed;
        lastFlushOwed = false;
        return owed;
    }

    static void flush(Io io, boolean routine) {
        io.routine = routine;
        io.write = true;
        io.verifies = false;
        io.bytes = 0;
    }

    void reaped(Io io) {
        if (!io.isFlush()) {
            reapedIos++;
            reapedWrites += io.write ? 1 : 0;
            blend.add(io, io.verifies && job.load().mix().hasWrites());
        }
    }

    /** Whether to pause now, which the caller must then do. */
    boolean takePause(long nowPs) {
        FioJob.Thinking thinking = job.timing().thinking();
        if (thinking.pausePs() == 0
                || (blocks() - blocksAtPause < thinking.afterBlocks() && nowPs - pauseEndPs < thinking.afterPs())) {
            return false;
        }
        blocksAtPause = blocks();
        pauseEndPs = nowPs + thinking.pausePs();
        if (thinking.outsideRate()) {
            readPace.putOff(thinking.pausePs());
            writePace.putOff(thinking.pausePs());
        }
        restart(Cycles.Kind.PAUSE, nowPs);
        return true;
    }

    /** When the clock calls for the next pause, if ever. */
    long pauseDuePs() {
        FioJob.Thinking thinking = job.timing().thinking();
        return thinking.pausePs() == 0 || thinking.afterPs() == FioJob.UNLIMITED
                ? FioJob.UNLIMITED
                : pauseEndPs + thinking.afterPs();
    }

    /** A window begins. */
    void mark(long nowPs) {
        blend.clear();
        readPace.mark(nowPs);
        writePace.mark(nowPs);
    }

    /** The I/Os that may be skipped before a limit, or the end of a cycle that is taken apart. */
    long left(long nowPs) {
        Blend.Parts many = blend.split(MANY_IOS, cycles.isWhole(Cycles.Kind.CHECK));
        FioJob.Extent extent = job.timing().extent();
        long bytes = many.reads().bytes() + many.writes().bytes();
        long ios = many.reads().ios() + many.writes().ios();
        long left =
                Math.min(iosFor(limitBytes - issuedBytes, bytes), iosFor(extent.ios() - (issuedIos - rampIos), ios));
        FioJob.Thinking thinking = job.timing().thinking();
        if (thinking.pausePs() > 0 && !cycles.isWhole(Cycles.Kind.PAUSE)) {
            left = Math.min(left, iosFor(thinking.afterBlocks() - (blocks() - blocksAtPause), blocksIn(many)));
        }
        long afterWrites = job.load().flushing().afterWrites();
        if (afterWrites > 0 && !cycles.isWhole(Cycles.Kind.FLUSH)) {
            left = Math.min(
                    left, iosFor(afterWrites - writesSinceFlush, many.writes().ios()));
        }
        if (job.cachesWrites() && !cycles.isWhole(Cycles.Kind.PASS)) {
            left = Math.min(left, iosFor(extent.regionBytes() - bytesInPass, bytes));
        }
        if (job.load().data().backlog() > 0 && !cycles.isWhole(Cycles.Kind.CHECK)) {
            left = Math.min(left, leftInCheckCycle(many));
        }
        return Math.min(left, Math.min(readPace.left(nowPs, blend.ios()), writePace.left(nowPs, blend.ios())));
    }

    /** Counts what a skip that has just ended holds, and returns that. */
    Blend.Parts skip(long nowPs, Skip skip) {
        Blend.Parts parts = blend.split(skip.operations(), cycles.isWhole(Cycles.Kind.CHECK));
        long bytes = parts.reads().bytes() + parts.writes().bytes();
        issuedBytes += bytes;
        issuedIos += parts.reads().ios() + parts.writes().ios();
        reapedIos += parts.ios();
        issuedWrites += parts.writes().ios();
        reapedWrites += parts.writes().ios();
        verifiedWrites += parts.checks().ios();
        if (cycles.isWhole(Cycles.Kind.PAUSE)) {
            blocksAtPause += blocksIn(parts);
            pauseEndPs += skip.lengthPs();
        }
        writesSinceFlush +=
                cycles.isWhole(Cycles.Kind.FLUSH) ? 0 : parts.writes().ios();
        bytesInPass += cycles.isWhole(Cycles.Kind.PASS) ? 0 : bytes;
        verifiesOwed -= cycles.isWhole(Cycles.Kind.CHECK) ? 0 : parts.checks().ios();
        readPace.skip(nowPs, skip);
        writePace.skip(nowPs, skip);
        return parts;
    }

    private long leftInCheckCycle(Blend.Parts many) {
        long unverified = reapedWrites - verifiedWrites;
        if (!isWithinLimits() || verifiesOwed > 0) {
            return iosFor(isWithinLimits() ? Math.min(verifiesOwed, unverified) : unverified, MANY_IOS);
        }
        return iosFor(
                job.load().data().backlog() - (issuedWrites - verifiedWrites),
                many.writes().ios());
    }

    /** The I/Os that use up some room, of which {@link #MANY_IOS} take so much. */
    private static long iosFor(long room, long takenByMany) {
        return takenByMany == 0
                ? FioJob.UNLIMITED
                : Math.max(0, (long) ((double) room / (double) takenByMany * MANY_IOS) - MARGIN_IOS);
    }

    private long blocks() {
        return job.timing().thinking().countsIssues() ? issuedIos : reapedIos;
    }

    private long blocksIn(Blend.Parts parts) {
        return parts.ios()
                - (job.timing().thinking().countsIssues() ? parts.checks().ios() : 0);
    }

    private void restart(Cycles.Kind kind, long nowPs) {
        FioJob.Extent extent = job.timing().extent();
        double byAmount =
                Math.max((double) issuedBytes / (double) limitBytes, (double) issuedIos / (double) extent.ios());
        cycles.restart(kind, Math.max(byAmount, (double) (nowPs - startPs) / (double) extent.runtimePs()));
    }

    private boolean isWithinLimits() {
        return issuedBytes < limitBytes
                && issuedIos - rampIos < job.timing().extent().ios();
    }

    private boolean canVerify() {
        return job.load().data().backlog() > 0 && verifiedWrites < reapedWrites;
    }

    /** As in fio, a direction that its rate holds back gives way to the other, whatever the mix. */
    private long chooseFromMix(Io io, long nowPs) {
        FioJob.Mix mix = job.load().mix();
        boolean mixed = mix.hasReads() && mix.hasWrites();
        io.write = mixed ? random.nextInt(100) >= mix.readPercent() : mix.hasWrites();
        if (mixed && (io.write ? writePace : readPace).holdsBack(nowPs)) {
            io.write = writePace.duePs() < readPace.duePs();
        }
        FioJob.Direction direction = io.write ? mix.writes() : mix.reads();
        io.bytes = direction.sizes().draw(random);
        io.verifies = !mix.hasWrites();
        issuedBytes += io.bytes;
        issuedIos++;
        long intervalPs = direction.intervalPs(io.bytes);
        if (mix.poisson()) {
            intervalPs = Math.min(random.nextExponential(intervalPs), FioJob.UNLIMITED / 4);
        }
        Pace pace = io.write ? writePace : readPace;
        long duePs = pace.duePs();
        if (pace.holdsBack(nowPs)) {
            restart(Cycles.Kind.PACE, nowPs);
        }
        pace.putOff(intervalPs);
        if (io.write) {
            countWrite(nowPs);
        }
        bytesInPass += io.bytes;
        if (!isWithinLimits()) {
            cycles.changed();
        } else if (job.cachesWrites() && bytesInPass >= job.timing().extent().regionBytes()) {
            bytesInPass %= job.timing().extent().regionBytes();
            oweFlush(Cycles.Kind.PASS, nowPs);
        }
        return duePs;
    }

    private void countWrite(long nowPs) {
        FioJob.Data data = job.load().data();
        long afterWrites = job.load().flushing().afterWrites();
        issuedWrites++;
        if (afterWrites > 0 && ++writesSinceFlush >= afterWrites) {
            writesSinceFlush = 0;
            oweFlush(Cycles.Kind.FLUSH, nowPs);
        }
        if (data.backlog() > 0 && verifiesOwed <= 0 && issuedWrites - verifiedWrites >= data.backlog()) {
            verifiesOwed = Math.min(data.backlogBatch(), issuedWrites - verifiedWrites);
            restart(Cycles.Kind.CHECK, nowPs);
        }
    }

    private void oweFlush(Cycles.Kind cause, long nowPs) {
        restart(cause, nowPs);
        flushOwed = true;
        flushIsRoutine = cycles.isWhole(cause);
    }
}
