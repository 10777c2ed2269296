package io.ibemu.opensm.routing;

import io.ibemu.core.plugin.PluginParameters;

/**
 * A way to fill the switches' forwarding tables. Engines are found through {@link java.util.ServiceLoader}, by the names in
 * {@code routing_engine}.
 */
public interface RoutingEngine {
    /** An engine's own settings. For the engine {@code mine}, the name {@code depth} is the key {@code mine.depth}. */
    interface Parameters extends PluginParameters {
        /** TRUE or FALSE, or the fallback if it is not set. Any other value is refused as bad input. */
        boolean flag(String name, boolean fallback);

        /** The value as it was written, or the fallback if it is not set. */
        String text(String name, String fallback);
    }

    /** The name in {@code routing_engine}. */
    String name();

    /**
     * The engine that routes under some settings. Ask for all your keys here: one that is set and not asked for is refused as a
     * slip. It is called before each {@link #route}, and once at the start, so that bad values are refused early.
     */
    default RoutingEngine configured(Parameters parameters) {
        return this;
    }

    /** Routes a fabric of one or more switches, or refuses it, upon which the next engine is tried. */
    Routes route(RoutingJob job) throws Unroutable;
}
