package io.ibemu.opensm.internal.policy;

import io.ibemu.core.Origin;

/** A fault for which OpenSM gives up a whole policy. */
final class Rejection extends Exception {
    private static final long serialVersionUID = 1;

    final transient Origin origin;

    Rejection(Origin origin, String causeAndAdvice) {
        super(causeAndAdvice);
        this.origin = origin;
    }
}
