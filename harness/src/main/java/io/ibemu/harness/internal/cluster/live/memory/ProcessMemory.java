package io.ibemu.harness.internal.cluster.live.memory;

import io.ibemu.harness.internal.cluster.live.link.Line;
import io.ibemu.harness.internal.cluster.live.link.SharedPage;
import io.ibemu.verbs.kapi.device.ForeignMemory;

/**
 * A process's memory as its devices see it. Each copy costs a system call, so the packets of a message share one: reads go
 * ahead to the message's end, and writes gather until {@link #flush}. Both keep within the region that they were asked of.
 */
public final class ProcessMemory {
    /** What a program watches to see a write arrive is no longer than this, and lands after the rest. */
    private static final int LAST_BYTES = 8;

    private final Mover mover;
    private final Window fetched;
    private Window gathering;
    private Window leaving;

    /** Where the message that is being read ends, and where the one that {@link #fetched} belongs to does. */
    private long readEnd;

    private long fetchedEnd;

    /** The address is where the process has mapped the page. */
    public ProcessMemory(long pid, SharedPage page, long pageAddress, Line copier) {
        mover = new Mover(page, copier, MemoryFile.open(pid, page, pageAddress));
        fetched = new Window(page, 0);
        gathering = new Window(page, 1);
        leaving = new Window(page, 2);
    }

    /** The memory of a region that starts at an address. */
    public ForeignMemory from(long start) {
        return new ForeignMemory() {
            @Override
            public void willRead(long end, boolean begins) {
                readEnd = start + end;
                if (begins) {
                    fetched.bytes = 0;
                }
            }

            @Override
            public boolean read(long offset, byte[] into, int intoOffset, int bytes) {
                return ProcessMemory.this.read(start + offset, into, intoOffset, bytes);
            }

            @Override
            public void write(long offset, byte[] from, int fromOffset, int bytes) {
                ProcessMemory.this.write(start + offset, from, fromOffset, bytes);
            }

            @Override
            public void writeLanded() {
                endMessage();
            }

            @Override
            public boolean isOrphaned() {
                return mover.isOrphaned();
            }
        };
    }

    /** Returns when all that has been written is in the process's memory. */
    public void flush() {
        send();
        mover.finish(leaving);
    }

    /** Whether it could not be reached for so long that a copy was given up. */
    public boolean isStalled() {
        return mover.isStalled();
    }

    public void close() {
        mover.close();
    }

    private boolean read(long address, byte[] into, int offset, int bytes) {
        if (fetchedEnd != readEnd || address < fetched.address || address + bytes > fetched.end()) {
            flush();
            fetchedEnd = readEnd;
            fetched.address = address;
            fetched.bytes = (int) Math.min(readEnd - address, SharedPage.WINDOW_BYTES);
            mover.start(fetched, false);
            if (!mover.finish(fetched)) {
                fetched.bytes = 0;
                return false;
            }
        }
        fetched.data.getBytes((int) (address - fetched.address), into, offset, bytes);
        return true;
    }

    private void write(long address, byte[] from, int offset, int bytes) {
        if (address != gathering.end() || gathering.bytes + bytes > SharedPage.WINDOW_BYTES) {
            send();
            gathering.address = address;
        }
        gathering.data.putBytes(gathering.bytes, from, offset, bytes);
        gathering.bytes += bytes;
    }

    private void endMessage() {
        gathering.lastBytes = gathering.bytes > LAST_BYTES ? LAST_BYTES : 0;
        send();
    }

    private void send() {
        if (gathering.bytes > 0) {
            mover.finish(leaving);
            Window full = gathering;
            gathering = leaving;
            gathering.bytes = 0;
            gathering.lastBytes = 0;
            leaving = full;
            mover.start(full, true);
        }
    }
}
