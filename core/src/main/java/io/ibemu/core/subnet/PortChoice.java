package io.ibemu.core.subnet;

import io.ibemu.core.plugin.PluginParameters;

/**
 * The rule by which a switch picks a port of a group, packet by packet. Rules are found through {@link
 * java.util.ServiceLoader}, by the name in {@code port_choice}.
 */
public interface PortChoice {

    /** The ports that one packet may take: two or more, all alive, and numbered from 0. It holds only during a call. */
    interface Candidates {

        int count();

        /** How many lead on the shortest way that is left. They come first. */
        default int shortestCount() {
            int shortest = 1;
            while (shortest < count() && extraHops(shortest) == extraHops(0)) {
                shortest++;
            }
            return shortest;
        }

        /** The number that a candidate has on its switch. */
        int port(int candidate);

        /** How many more links the way through it has than the shortest. */
        int extraHops(int candidate);

        /** What waits at it, on the VL that the packet would take. */
        long queuedBytes(int candidate);

        /** What it has sent on that VL and has no credits back for: what is on the cable, and in the next switch. */
        long unreturnedBytes(int candidate);

        int dlid();

        long nowPs();

        /** A number from 0 to just below a bound, from the switch's own stream of the run's seed. */
        int random(int bound);
    }

    /** One switch's side of the rule, which may keep state. */
    @FunctionalInterface
    interface Chooser {

        /** Returns one of the candidates. It is called for every packet, and so should allocate nothing. */
        int choose(Candidates candidates);
    }

    /** The name in {@code port_choice}. */
    String name();

    /**
     * The rule that holds under some settings. For the rule {@code mine}, the name {@code step} is the key {@code
     * mine.step}. Ask for all your keys here: one that is set and not asked for is refused as a slip.
     */
    default PortChoice configured(PluginParameters parameters) {
        return this;
    }

    /** Called for each switch, before its first choice. */
    Chooser forSwitch();
}
