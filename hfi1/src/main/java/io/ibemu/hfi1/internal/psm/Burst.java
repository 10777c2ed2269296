package io.ibemu.hfi1.internal.psm;

import org.jspecify.annotations.Nullable;

/** The packets of one eager message, window or notice. Its flow keeps it until they have been acknowledged. */
final class Burst {
    Header.Kind kind = Header.Kind.EAGER;
    int messageId;
    int operand;
    int bytes;

    /** The PSN after its last packet. */
    int endPsn;

    /** Whether the send still waits for it. */
    boolean completesSend;

    @Nullable
    Burst next;
}
