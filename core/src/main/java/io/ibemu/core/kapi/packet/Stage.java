package io.ibemu.core.kapi.packet;

/** A place that packets reach after a delay: a step of an adapter's pipeline. */
@FunctionalInterface
public interface Stage {
    /** Takes the packet over: passes it on, or recycles it. */
    void accept(Packet packet);
}
