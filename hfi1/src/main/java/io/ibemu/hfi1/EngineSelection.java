package io.ibemu.hfi1;

import io.ibemu.core.plugin.Gauged;

/**
 * A policy that spreads the SDMA requests of user processes over engines.
 *
 * <p>List an implementation in {@code META-INF/services/io.ibemu.hfi1.EngineSelection}, and choose it in a scenario with
 * {@code hosts.sdma.selection = "NAME"}. Built in are {@code context} and {@code dlid}. One that needs more than a
 * request's addresses is a {@link BalancedSelection}.
 */
public interface EngineSelection {
    /** The name that scenarios use, in lower case. */
    String name();

    /** Makes the state of one host, which all its processes and adapters share. */
    Selector newSelector();

    /** Turns a request into a number. The driver reduces that to one of the engines of the request's VL. */
    @FunctionalInterface
    interface Selector extends Gauged {
        /**
         * Any number will do, and consecutive ones give consecutive engines. Packets stay in order only while the same
         * arguments give the same number.
         *
         * @param context the number of the process's context
         * @param subcontext its place among the processes that share that context, from 0
         * @param dlid where the request goes
         */
        int select(int context, int subcontext, int dlid);
    }
}
