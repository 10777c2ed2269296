package io.ibemu.harness.internal.results.findings;

import io.ibemu.harness.internal.results.FindingKind;

/** The ways in which a link limits a flow. Each has a remedy of its own. */
enum LinkTrouble {
    /** It is part of a ring of links that wait for each other. */
    DEADLOCKED(FindingKind.CREDIT_LOOP),
    /** It is degraded, and so slower than the links of the flow's hosts or, if it is one of those, than the other. */
    SLOW(FindingKind.LINK),
    /** It is slower than the sender's link, and meant to be. */
    NARROW(FindingKind.LINK),
    /** Several flows end at the host behind it. */
    INCAST(FindingKind.LINK),
    /** It joins two switches, and several flows are routed over it. */
    CONGESTED(FindingKind.LINK),
    /** Switches sent it more of the spread flows than it can carry, although those had other ways. */
    UNEVEN(FindingKind.LINK),
    /** It carries its own flows, and whole ones from a dead link. */
    STAND_IN(FindingKind.LINK),
    /** It is the sender's own, and another workload uses it too. */
    SHARED(FindingKind.LINK),
    /** Its buffer is too small for its delay. */
    TOO_LONG(FindingKind.LINK),
    /** It waits for credits with nothing in the way. */
    STARVED(FindingKind.LINK),
    /** It is full, and headers take much of it. */
    SMALL_MTU(FindingKind.MTU),
    /** It is the sender's own, and full: all is well. */
    LINE_RATE(FindingKind.LINK),
    /** A port sends to itself at its full rate: all is well. */
    LOOPBACK(FindingKind.LINK);

    final FindingKind kind;

    LinkTrouble(FindingKind kind) {
        this.kind = kind;
    }

    boolean isExpected() {
        return this == LINE_RATE || this == LOOPBACK;
    }

    double share(Link link) {
        return this == DEADLOCKED || this == TOO_LONG || this == STARVED ? Math.min(1, link.pressure()) : link.busy;
    }
}
