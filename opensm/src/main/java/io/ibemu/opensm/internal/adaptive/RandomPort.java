package io.ibemu.opensm.internal.adaptive;

import io.ibemu.core.subnet.PortChoice;

/** Draws any of the shortest ways, whatever its load. It shows how much of an answer is owed to looking at queues. */
public final class RandomPort implements PortChoice {

    @Override
    public String name() {
        return "random";
    }

    @Override
    public Chooser forSwitch() {
        return ports -> ports.random(ports.shortestCount());
    }
}
