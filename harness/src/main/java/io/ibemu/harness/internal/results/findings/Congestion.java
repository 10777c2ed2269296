package io.ibemu.harness.internal.results.findings;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Where a stalled link's wait comes from. Credits run out from the root backwards, so the root is found by going
 * forwards for as long as links wait.
 *
 * @param root a link that was sending and not waiting, or else the last link that waited
 */
record Congestion(Source source, Link root) {
    enum Source {
        /** The root link had more offered to it than it can carry. */
        LINK,
        /** The adapter behind the root link took packets slowly. */
        RECEIVER,
        /** The root link had all its credits under way, whatever lay beyond it. */
        LENGTH,
        /** Nothing was in the way, but the buffers do not cover the credits' round trip. */
        CREDITS,
        /** The links wait for each other in a ring, which the root is part of. */
        LOOP
    }

    static Congestion behind(Link stalled, Cables cables) {
        List<Link> chain = new ArrayList<>();
        Link link = stalled;
        while (link.isStalled()) {
            if (cables.isTooLong(link)) {
                return new Congestion(Source.LENGTH, link);
            }
            Link after = link.crowd().next();
            if (after == null) {
                return new Congestion(Source.RECEIVER, link);
            }
            if (chain.contains(link)) {
                List<Link> ring = chain.subList(chain.indexOf(link), chain.size());
                return new Congestion(
                        Source.LOOP, Collections.min(ring, Comparator.comparingInt(each -> each.port.index())));
            }
            chain.add(link);
            if (!after.isStalled()
                    && after.busy < link.busy + Link.TIE
                    && after.crowd().hasOneFeeder()
                    && after.crowd().flows() == link.crowd().flows()) {
                return new Congestion(Source.CREDITS, link);
            }
            link = after;
        }
        return new Congestion(Source.LINK, atReceiver(link));
    }

    /** Flows that merge early fill every link from there on. If a host's link is among those, no routing would help. */
    private static Link atReceiver(Link full) {
        List<Link> chain = new ArrayList<>();
        Link link = full;
        for (Link after = link.crowd().next();
                after != null;
                after = link.crowd().next()) {
            if (after.busy < full.busy - Link.TIE || chain.contains(after)) {
                return full;
            }
            chain.add(after);
            link = after;
        }
        return link;
    }

    /** The same on a flow's own way. Of all that lies beyond a link of a spread flow, only its last is sure to be its own. */
    static Link atReceiver(Traffic.Route route, Link full) {
        if (route.first() == null) {
            return atReceiver(full);
        }
        Link last = route.links().get(route.links().size() - 1);
        return last.busy >= full.busy - Link.TIE ? last : full;
    }
}
