package io.ibemu.verbs.kapi.device;

/** The memory behind a region that lies outside the JVM, so that a copy can fail. Offsets count from the region's start. */
public interface ForeignMemory {
    /**
     * Says what the next reads are a part of, so that they can be served by one copy.
     *
     * @param end the offset at which their message leaves this stretch
     * @param begins whether the message has read nothing of it yet, so that no earlier copy will do
     */
    void willRead(long end, boolean begins);

    /** Returns false if the memory is no longer there. */
    boolean read(long offset, byte[] into, int intoOffset, int bytes);

    /** A write to memory that is no longer there is lost unseen, as one to a pinned page is. */
    void write(long offset, byte[] from, int fromOffset, int bytes);

    /** The last write has ended a message, for whose last byte a program may be watching. */
    void writeLanded();

    /** Whether its process is known to have ended. */
    boolean isOrphaned();
}
