package io.ibemu.hfi1.internal.psm;

import org.jspecify.annotations.Nullable;

/** The packets of one eager message, part, window or notice. Its flow keeps it until they have been acknowledged. */
final class Burst {
    Header.Kind kind = Header.Kind.EAGER;
    int messageId;
    int operand;
    /** Where its data starts in the message. */
    int offset;

    int bytes;

    /** The flow of the window that it grants, or reports as complete. */
    int windowFlow;

    /** When it was last sent, and when the {@link LossWatch} next asks after it. */
    long sentAtPs;

    long dueAtPs;

    /** The PSN after its last packet. */
    int endPsn;

    /** The SDMA requests that still read its data. */
    int requests;

    boolean acknowledged;
    /** Whether the send still waits for it. */
    boolean completesSend;

    /** Whether the library could send it again without the caller's buffer, which is then free before the peer answers. */
    boolean keepsCopy;

    @Nullable
    Burst next;
}
