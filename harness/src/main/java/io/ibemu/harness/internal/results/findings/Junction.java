package io.ibemu.harness.internal.results.findings;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A {@link Fork} over the time that one workload ran. Each question is answered once, for all flows that come there. */
final class Junction {
    /** The pressure of a path that was down, which is above that of any other. */
    static final double BROKEN = 10;

    final Traffic traffic;
    final Fork fork;

    private double bottleneck = Double.NaN;
    private Fork.@Nullable Branch easiest;
    private @Nullable Link marker;
    private @Nullable List<Way> ways;
    private @Nullable List<Link> feeders;

    Junction(Traffic traffic, Fork fork) {
        this.traffic = traffic;
        this.fork = fork;
    }

    /** The highest pressure on the least pressed path from here to the last switch. Every path has a link with as much. */
    double bottleneck() {
        if (Double.isNaN(bottleneck)) {
            survey();
        }
        return bottleneck;
    }

    /** Adds the links of that path, and returns whether they lead all the way. */
    boolean addEasiestPath(List<Link> links) {
        bottleneck();
        if (easiest == null) {
            return fork.isTarget();
        }
        links.add(traffic.link(easiest.exit()));
        return traffic.junction(easiest.to()).addEasiestPath(links);
    }

    /** The link that marked the most packets, on any path from here to the last switch. */
    @Nullable
    Link marker() {
        bottleneck();
        return marker;
    }

    /** Gives the links that its flows leave by. */
    void forEachExit(Consumer<Link> action) {
        for (Fork.Branch branch : fork.branches) {
            action.accept(traffic.link(branch.exit()));
        }
        if (fork.isTarget()) {
            ways().forEach(way -> action.accept(traffic.link(way.exits[way.exits.length - 1])));
        }
    }

    /** The links that spread flows came by. There are none if no such flow ran beside the workload. */
    List<Link> feeders() {
        if (feeders == null) {
            List<Link> found = new ArrayList<>();
            for (Fork.Branch branch : fork.feeders) {
                if (traffic.junction(branch.from()).isUsed()) {
                    found.add(traffic.link(branch.exit()));
                }
            }
            starting().forEach(way -> found.add(traffic.link(way.exits[0])));
            feeders = found;
        }
        return feeders;
    }

    boolean isUsed() {
        return !feeders().isEmpty();
    }

    /** The spread flows whose senders are on its switch. */
    List<Way> starting() {
        return fork.isTarget() ? List.of() : ways();
    }

    /** Gives this one and all before it that are in use, unless the walk has been there. */
    void walkBack(Object walk, Consumer<Junction> action) {
        if (fork.isNewTo(walk) && isUsed()) {
            action.accept(this);
            for (Fork.Branch branch : fork.feeders) {
                traffic.junction(branch.from()).walkBack(walk, action);
            }
        }
    }

    /** Gives each link from here to the last switch, unless the walk has been there. */
    void walkOn(Object walk, Consumer<Link> action) {
        if (fork.isNewTo(walk)) {
            for (Fork.Branch branch : fork.branches) {
                action.accept(traffic.link(branch.exit()));
                traffic.junction(branch.to()).walkOn(walk, action);
            }
        }
    }

    private List<Way> ways() {
        if (ways == null) {
            ways = fork.ways.stream().filter(traffic::hasChoiceBeside).toList();
        }
        return ways;
    }

    private void survey() {
        double least = fork.isTarget() ? 0 : BROKEN;
        double leastHere = BROKEN;
        for (Fork.Branch branch : fork.branches) {
            Link link = traffic.link(branch.exit());
            Junction next = traffic.junction(branch.to());
            double here = link.wasDown ? BROKEN : link.pressure();
            double worst = Math.max(here, next.bottleneck());
            if (worst < least || (worst == least && here < leastHere)) {
                least = worst;
                leastHere = here;
                easiest = branch;
            }
            marker = Link.withMoreMarks(Link.withMoreMarks(marker, link), next.marker);
        }
        bottleneck = least;
    }
}
