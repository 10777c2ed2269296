package io.ibemu.hfi1;

import io.ibemu.core.plugin.Gauged;
import io.ibemu.core.plugin.PluginParameters;
import java.nio.channels.Selector;
import java.util.List;
import java.util.Optional;

/**
 * A selection that also sees each request's size, the load of the engines, and settings of its own. It is listed and chosen as
 * any {@link EngineSelection} is. Its selector gives each request a home, and its balancer has the last word.
 */
public interface BalancedSelection extends EngineSelection {
    /**
     * Makes the state of one port. It is also called when a host starts, so that bad parameters are refused early.
     *
     * @param parameters the host's {@code sdma.NAME} settings
     */
    Balancer newBalancer(PluginParameters parameters);

    /** Unless this is overridden, a process has one home on each VL. */
    @Override
    default Selector newSelector() {
        return (context, subcontext, dlid) -> context + subcontext;
    }

    /** Picks the engine for each request of one port. */
    @FunctionalInterface
    interface Balancer extends Gauged {
        /** Returns one of the request's {@linkplain Request#engines engines}. The request is valid only during the call. */
        Engine choose(Request request);
    }

    /** What a process asks to have sent: an eager message, or one window of a larger one. */
    interface Request {
        /** The number of the process's context. */
        int context();

        /** Its place among the processes that share that context, from 0. */
        int subcontext();

        int dlid();

        int vl();

        /** Its data, without headers. */
        long bytes();

        /** Whether it is a window that the receiver has granted. Those may overtake each other, and eager requests may not. */
        boolean isExpected();

        /** Those that it may take, in order of number: the engines of its VL, or those of them that are tied to its CPU. */
        List<Engine> engines();

        /** The one of them that the selector gives. */
        Engine home();

        /**
         * The engine that still holds the process's latest unfinished request of the same kind, eager or expected, to the
         * same DLID. An eager request that takes another may overtake it. The receiver then drops it, and it is sent again.
         */
        Optional<Engine> pending();
    }

    /** An engine as the driver knows it: a packet counts as queued until the engine's interrupt has freed it. */
    interface Engine {
        /** From 0 to 15, as in the names of its counters. */
        int number();

        /** The payload in its ring, from all processes and from verbs. That of PSM's packets includes PSM's own header. */
        long queuedBytes();

        /** The slots in use in its ring. A packet takes one, and one more for each page. */
        int queuedDescriptors();

        /** The slots that are left. A process sleeps while its next packet does not fit. */
        int freeDescriptors();

        /** False while it is halted, and refuses requests. */
        boolean isRunning();
    }
}
