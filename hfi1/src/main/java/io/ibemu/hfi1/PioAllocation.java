package io.ibemu.hfi1;

import io.ibemu.core.plugin.Gauged;
import io.ibemu.core.plugin.PluginParameters;

/**
 * A policy that divides a chip's PIO memory among its send contexts, and says when each gets its credits back. A credit is a
 * block of 64 bytes.
 *
 * <p>List an implementation in {@code META-INF/services/io.ibemu.hfi1.PioAllocation}, and choose it in a scenario with
 * {@code hosts.pio.allocation = "NAME"}. Built in are {@code even-pool} and {@code small-kernel}. To change one of Linux's rules
 * and keep the rest, extend {@link LinuxPioDivision}.
 */
public interface PioAllocation {
    /** The name that scenarios use, in lower case. */
    String name();

    /**
     * Decides for one host, as the driver loads.
     *
     * @param parameters the keys {@code hosts.pio.KEY}
     */
    Division divide(Driver driver, PluginParameters parameters);

    /** What a send context is for. */
    enum ContextType {
        /** Verbs on a data VL. */
        KERNEL,
        /** Management packets. */
        VL15,
        /** The acknowledgements of one kernel receive context. */
        ACK,
        /** A process, such as an MPI rank. Processes take the first that is free. */
        USER,
        /** Accelerated IP. It takes memory, and sends nothing here. */
        NETDEV
    }

    /** What the driver knows when it divides the memory. */
    interface Driver {
        /** The most credits that the chip can give one context. */
        int MOST_CREDITS = 1024;

        /** The credits that there are for all contexts together. */
        int blocks();

        /** The contexts of a type, which may be none. */
        int contexts(ContextType type);

        /** The fewest credits with which a context of a type can send its packets. */
        int leastCredits(ContextType type);

        int cores();

        /** Without SDMA, all that verbs send goes through the kernel's contexts. */
        boolean hasSdma();

        /** The module parameter {@code piothreshold}: the largest payload that verbs send by PIO. */
        int pioThresholdBytes();

        /** The module parameter {@code hdrq_entsize}, in bytes: what a threshold allows for a packet's headers. */
        int headerBytes();

        /** The module parameter {@code user_credit_return_threshold}. */
        int userReturnPercent();
    }

    /**
     * The decision. An answer that the chip cannot take stops the run, with an error that names the plug-in. A trace shows its
     * gauges on each context's track.
     */
    interface Division extends Gauged {
        /**
         * The size of a context, from {@link Driver#leastCredits} to {@link Driver#MOST_CREDITS}.
         *
         * @param index its place among the contexts of its type, from 0
         */
        int credits(ContextType type, int index);

        /**
         * The chip reports a context's freed credits once so many are unreturned: from 1 to its credits, or 0 for only when
         * a sender asks.
         *
         * @param mtuBytes that of the context's VL
         */
        int returnThreshold(ContextType type, int index, int mtuBytes);
    }
}
