package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.ring.Ring;
import io.ibemu.verbs.internal.queue.CompletionRing;
import org.jspecify.annotations.Nullable;

/**
 * The rings of a QP, which its driver makes and its device consumes.
 *
 * @param receives null for a QP that never receives
 * @param sharedReceives whether other QPs draw on the receive ring too
 */
public record QpQueues(
        int domain,
        Ring sends,
        CompletionRing sendCq,
        @Nullable Ring receives,
        boolean sharedReceives,
        CompletionRing receiveCq) {}
