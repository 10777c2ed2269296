package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.FaultKind;
import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.core.kapi.mad.PortState;
import io.ibemu.core.kapi.wire.LinkFaults;
import io.ibemu.core.kapi.wire.LossWatch;
import io.ibemu.core.kapi.wire.Recovery;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;

/** Keeps which cables are broken or training, and tells the subnet manager of each change. */
final class FaultInjector implements LinkFaults {
    private final Fabric fabric;
    private final long seed;
    private final Countdowns clock;
    private final Sweeper sweeper;
    private final Set<Port> downLinks = new LinkedHashSet<>();
    private final Set<Node> downNodes = new LinkedHashSet<>();
    private final Map<Port, Countdowns.Countdown> training = new HashMap<>();
    private final Set<Port> corrupting = new LinkedHashSet<>();
    private long trainingPs;

    FaultInjector(Fabric fabric, long seed) {
        this.fabric = fabric;
        this.seed = seed;
        clock = new Countdowns(fabric.loop);
        sweeper = new Sweeper(fabric, clock);
    }

    @Override
    public void setLinkDown(Port port, boolean down) {
        if (down ? downLinks.add(link(port)) : downLinks.remove(link(port))) {
            update(link(port));
        }
    }

    @Override
    public void setNodeDown(Node node, boolean down) {
        Node built = fabric.topology().nodes().get(node.index());
        if (down ? downNodes.add(built) : downNodes.remove(built)) {
            built.cabledPorts().forEach(port -> update(link(port)));
        }
    }

    @Override
    public void setRate(Port port, LinkRate rate) {
        Port link = link(port);
        if (!rate.equals(fabric.registers.rate(link))) {
            fabric.registers.setLinkRate(link, rate);
            fabric.record(link, FaultKind.LINK_DEGRADED, (long) rate.dataBitsPerSecond());
            if (fabric.registers.hasLink(link)) {
                sweeper.trap();
            }
        }
    }

    @Override
    public void retrain(Port port) {
        Port link = link(port);
        if (fabric.registers.hasLink(link)) {
            enter(link, PortState.DOWN);
            update(link);
        }
    }

    @Override
    public void setCorruption(Port port, double share) {
        Port link = link(port);
        if (fabric.transmitter(link).condition().corruptShare != share) {
            corrupt(link, condition -> {
                condition.corruptShare = share;
                condition.drawCleanPackets();
            });
            fabric.record(link, FaultKind.LINK_CORRUPT, Math.round(share * 1e9));
        }
    }

    @Override
    public void setBitErrorRate(Port port, double rate) {
        Port link = link(port);
        if (fabric.transmitter(link).condition().bitErrorRate != rate) {
            corrupt(link, condition -> {
                condition.bitErrorRate = rate;
                condition.drawCleanBytes();
            });
            fabric.record(link, FaultKind.LINK_BIT_ERRORS, Math.round(rate * 1e18));
        }
    }

    @Override
    public void setRecovery(Recovery recovery) {
        trainingPs = recovery.trainingPs();
        sweeper.setRecovery(recovery);
    }

    @Override
    public void sweepOnlyEvery(long intervalPs) {
        sweeper.sweepOnlyEvery(intervalPs);
    }

    @Override
    public OptionalLong untilStepPs() {
        return clock.untilNextPs();
    }

    @Override
    public void onRecoveryStep(Runnable action) {
        clock.onChange = action;
    }

    @Override
    public void watchLosses(LossWatch watch) {
        fabric.lossWatch = watch;
    }

    @Override
    public List<Corruption> corruptions() {
        List<Corruption> all = new ArrayList<>();
        for (Port port : corrupting) {
            LinkCondition link = fabric.transmitter(port).condition();
            all.add(new Corruption(port, link.corruptShare, link.bitErrorRate, link.cleanPackets, link.cleanBytes));
        }
        return all;
    }

    @Override
    public void skipTime(long lengthPs) {
        clock.skip(lengthPs);
    }

    @Override
    public void skipCleanTraffic(Port port, long packets, long bytes) {
        LinkCondition condition = fabric.transmitter(port).condition();
        condition.cleanPackets -= Math.min(packets, condition.cleanPackets);
        condition.cleanBytes -= Math.min(bytes, condition.cleanBytes);
    }

    private void corrupt(Port link, Consumer<LinkCondition> change) {
        for (Port end : List.of(link, link.peer())) {
            LinkCondition condition = fabric.transmitter(end).condition();
            if (condition.random == null) {
                condition.random = new RandomStream(seed, "link" + end.index());
            }
            change.accept(condition);
            if (condition.corruptShare > 0 || condition.bitErrorRate > 0) {
                corrupting.add(end);
            } else {
                corrupting.remove(end);
            }
        }
    }

    /** A cable has been broken or mended. A break starts any training afresh. */
    private void update(Port link) {
        Countdowns.Countdown interrupted = training.remove(link);
        if (interrupted != null) {
            interrupted.stop();
        }
        if (!isBroken(link)) {
            train(link);
        } else if (fabric.registers.hasLink(link)) {
            enter(link, PortState.DOWN);
        }
    }

    /** Its ports are Down meanwhile, and send no trap. */
    private void train(Port link) {
        if (trainingPs == 0) {
            enter(link, PortState.INIT);
            return;
        }
        Countdowns.Countdown trained = clock.of(() -> {
            training.remove(link);
            enter(link, PortState.INIT);
        });
        training.put(link, trained);
        trained.setAfter(trainingPs);
        fabric.record(link, FaultKind.LINK_TRAINING, 0);
    }

    private void enter(Port link, PortState state) {
        fabric.registers.setLinkState(link, state);
        fabric.record(link, state == PortState.DOWN ? FaultKind.LINK_DOWN : FaultKind.LINK_UP, 0);
        sweeper.trap();
    }

    private boolean isBroken(Port link) {
        return downLinks.contains(link)
                || downNodes.contains(link.node())
                || downNodes.contains(link.peer().node());
    }

    /** A cable goes by its end with the lower index. */
    private Port link(Port port) {
        Port built = fabric.registers.built(port);
        if (!built.isCabled()) {
            throw new IllegalArgumentException(built + " has no cable");
        }
        return built.index() < built.peer().index() ? built : built.peer();
    }
}
