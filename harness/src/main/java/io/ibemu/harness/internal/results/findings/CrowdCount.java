package io.ibemu.harness.internal.results.findings;

import io.ibemu.harness.internal.results.findings.Crossings.Crossing;
import org.jspecify.annotations.Nullable;

/** Sums up the flows over one link into a {@link Link.Crowd}. */
final class CrowdCount {
    private final Span own;
    private int flows;
    private int spreadFlows;
    private @Nullable Junction source;
    private @Nullable Link replaced;
    private @Nullable Span rival;
    private @Nullable Link feeder;
    private boolean hasOneFeeder;
    private boolean isBackedUp;
    private @Nullable Link next;
    private @Nullable Crossing onward;

    CrowdCount(Span own) {
        this.own = own;
    }

    void addFlow(Way way) {
        flows++;
        if (way.span != own && (rival == null || way.span.number > rival.number)) {
            rival = way.span;
        }
    }

    /** Counts the spread flows that start at a junction, and can take the link. */
    void addSpreadFlows(Junction first) {
        for (Way way : first.starting()) {
            addFlow(way);
            spreadFlows++;
            replaced = replaced != null ? replaced : first.traffic.replaced(way);
            source = source == null || first.bottleneck() > source.bottleneck() ? first : source;
        }
    }

    void addFeeder(Link before) {
        hasOneFeeder = feeder == null || (hasOneFeeder && before == feeder);
        isBackedUp |= before.isStalled();
        feeder = before;
    }

    /** One of the links that a spread flow goes on by. */
    void addNext(Link after) {
        if (next == null || after.pressure() > next.pressure()) {
            next = after;
            onward = null;
        }
    }

    /** The link that a flow with one path goes on by. */
    void addNext(Link after, Crossing crossing) {
        if (next == null
                || after.pressure() > next.pressure()
                || (after.pressure() == next.pressure() && onward != null && crossing.precedes(onward))) {
            next = after;
            onward = crossing;
        }
    }

    Link.Crowd crowd() {
        return new Link.Crowd(
                flows,
                new Link.Choosers(spreadFlows, source, replaced),
                rival == null ? null : rival.workload,
                hasOneFeeder,
                isBackedUp,
                next);
    }
}
