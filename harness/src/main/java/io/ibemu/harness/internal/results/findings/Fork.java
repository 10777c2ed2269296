package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.topology.Node;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ports among which one switch chooses for the hosts on one other. All flows that come there share it. */
final class Fork {
    /** One link, from a fork to the next. */
    record Branch(Fork from, int exit, Fork to) {}

    final Node node;

    /** The switch that its flows leave the fabric by, and the LID of one of its hosts. */
    final Node target;

    final int dlid;

    /** They never lead back to it. */
    final List<Branch> branches = new ArrayList<>();

    final List<Branch> feeders = new ArrayList<>();

    /** The flows whose senders are on its switch or, at the target, whose receivers are. */
    final List<Way> ways = new ArrayList<>();

    /** What the latest diagnosis that came here has made of it. */
    @Nullable
    Junction junction;

    private @Nullable Object lastWalk;

    Fork(Node node, Node target, int dlid) {
        this.node = node;
        this.target = target;
        this.dlid = dlid;
    }

    boolean isTarget() {
        return node.index() == target.index();
    }

    /** Whether a walk, which any object may stand for, comes here for the first time. Walks must not be nested. */
    @SuppressWarnings("ReferenceEquality")
    boolean isNewTo(Object walk) {
        boolean isNew = lastWalk != walk;
        lastWalk = walk;
        return isNew;
    }
}
