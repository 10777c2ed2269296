package io.ibemu.core.plugin;

/** A plug-in's own settings. Ask for all your keys when you are given them: one that no plug-in asks for is refused as a slip. */
@FunctionalInterface
public interface PluginParameters {
    /** A whole number, or the fallback if it is not set. A value out of range is refused as bad input. */
    int integer(String name, int fallback, int min, int max);
}
