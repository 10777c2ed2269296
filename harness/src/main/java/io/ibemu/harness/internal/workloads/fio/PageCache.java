package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.harness.internal.workloads.fio.jobs.FioJob;
import io.ibemu.verbs.kapi.nvme.NvmeQueue;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Buffered I/O, one at a time, to blocks that the cache has not seen. A random read fetches just itself. Sequential reads
 * fetch windows that grow, and entering one window fetches the next. A write stays in memory until a sync, which writes
 * back all that is dirty and then flushes the device.
 *
 * <p>As a task, it is the rest of a system call that goes on after its first commands: a long read, or a sync.
 */
final class PageCache extends Task implements IoPath {
    /** A read is fetched and copied in pieces of this size. */
    private static final int PIECE_BYTES = FioJob.MAX_COMMAND_BYTES;

    private final NvmeQueue queue;
    private final FioCosts costs;
    private final boolean sequential;
    private final boolean syncsEachWrite;
    private final WriteBack writeBack;
    private final Runnable onIdle;
    private final ArrayDeque<Io> spare = new ArrayDeque<>();
    private final ArrayDeque<Io> planned = new ArrayDeque<>();
    private @Nullable Io waiting;
    private int inFlight;

    /** What is left of the read in progress, beyond the piece that is being fetched. */
    private int unreadBytes;

    private int windowBytes;

    /** Positions in the stream of all that is read. A read that passes the mark fetches the next window. */
    private long readBytes;

    private long markBytes;
    private long askedBytes;
    private long cachedBytes;

    PageCache(Cpu cpu, NvmeQueue queue, FioCosts costs, FioJob job, WriteBack writeBack, Runnable onIdle) {
        super(cpu, Priority.THREAD);
        this.queue = queue;
        this.costs = costs;
        this.onIdle = onIdle;
        sequential = job.load().mix().sequential();
        syncsEachWrite = job.load().flushing().eachWrite();
        this.writeBack = writeBack;
    }

    /** Also plans the commands that {@link #submit} then sends. */
    @Override
    public long submitPs(Io io) {
        if (!io.write) {
            unreadBytes = io.bytes;
            return planPiece();
        }
        writeBack.dirty(io.isFlush() ? 0 : 1, io.bytes);
        long costPs = ByteRate.picos(costs.cachePagesRate, io.bytes);
        if (io.isFlush() || syncsEachWrite) {
            writeBack.startSync();
            costPs += planWriteBack();
        }
        return costPs;
    }

    @Override
    public void submit(Io io) {
        waiting = io;
        finish();
    }

    /** A long read has copied all but its last piece. */
    @Override
    public long reapPs(Io io) {
        int bytes = io.write ? io.bytes : (io.bytes - 1) % PIECE_BYTES + 1;
        return queue.reapPs() + ByteRate.picos(costs.cacheCopyRate, bytes);
    }

    @Override
    public int movedBytes(Io io) {
        return 0;
    }

    @Override
    public void wrote(Blend.Part writes) {
        if (!syncsEachWrite) {
            writeBack.dirty(writes.ios(), writes.bytes());
        }
    }

    @Override
    public boolean isIdle() {
        return inFlight == 0;
    }

    @Override
    protected String name() {
        return writeBack.isSyncing() ? "page cache, sync" : "page cache, read";
    }

    @Override
    protected long begin() {
        if (!canGoOn()) {
            return 0;
        }
        return writeBack.isSyncing()
                ? (writeBack.isDirty() ? 0 : queue.wakePs()) + planWriteBack()
                : ByteRate.picos(costs.cacheCopyRate, PIECE_BYTES) + planPiece();
    }

    @Override
    protected boolean finish() {
        for (; !planned.isEmpty(); inFlight++) {
            queue.submit(planned.removeFirst());
        }
        proceed();
        return false;
    }

    private long planPiece() {
        int bytes = Math.min(unreadBytes, PIECE_BYTES);
        unreadBytes -= bytes;
        readBytes += bytes;
        long costPs = 0;
        while (readBytes > markBytes) {
            int fetchedBytes = sequential ? nextWindowBytes(bytes) : bytes;
            boolean hasRoom = askedBytes == 0 && fetchedBytes > bytes;
            markBytes = hasRoom || !sequential ? readBytes : askedBytes;
            askedBytes += fetchedBytes;
            costPs += plan(false, fetchedBytes) + ByteRate.picos(costs.cachePagesRate, fetchedBytes);
        }
        return costPs;
    }

    /** A window that is still small quadruples, and any other doubles. */
    private int nextWindowBytes(int requestBytes) {
        int wholePages = (requestBytes + FioJob.PAGE_BYTES - 1) & -FioJob.PAGE_BYTES;
        int mostBytes = Math.max(FioJob.READ_AHEAD_BYTES, wholePages);
        int lastBytes = windowBytes == 0 ? Integer.highestOneBit(2 * wholePages - 1) : windowBytes;
        windowBytes = Math.min(mostBytes, lastBytes * (lastBytes < mostBytes / 16 ? 4 : 2));
        return windowBytes;
    }

    private long planWriteBack() {
        int bytes = writeBack.nextCommand();
        return plan(true, bytes) + ByteRate.picos(costs.writeBackRate, bytes);
    }

    private long plan(boolean write, int bytes) {
        Io command = spare.isEmpty() ? new Io(this::ended) : spare.removeLast();
        command.write = write;
        command.bytes = bytes;
        planned.addLast(command);
        return queue.submitPs(bytes);
    }

    private void ended(Io command) {
        inFlight--;
        if (command.write) {
            writeBack.advance(1);
        }
        cachedBytes += command.write ? 0 : command.bytes;
        spare.addLast(command);
        if (planned.isEmpty()) {
            proceed();
        }
    }

    private boolean canGoOn() {
        return writeBack.isSyncing()
                ? inFlight < (writeBack.isDirty() ? WriteBack.MOST_IN_FLIGHT : 1)
                : unreadBytes > 0 && cachedBytes >= readBytes;
    }

    private void proceed() {
        Io io = waiting;
        if (io == null) {
            if (isIdle()) {
                onIdle.run();
            }
        } else if (canGoOn()) {
            wake();
        } else if (io.write ? isIdle() : cachedBytes >= readBytes) {
            waiting = null;
            io.completed();
        }
    }
}
