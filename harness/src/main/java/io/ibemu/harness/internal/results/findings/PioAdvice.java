package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.hfi1.PioAllocation;
import java.util.Set;

/** What gives the senders of a PIO context their credits sooner. */
final class PioAdvice {
    /** Only these are known to go by the module parameters. */
    private static final Set<String> BUILT_IN = Set.of("even-pool", "small-kernel");

    /** With so many, each holds two of PSM's largest packets, with room to spare for their credits' way back. */
    private static final int ROOMY_CONTEXTS = 32;

    /** With this, the credits of each packet of a few blocks come back by themselves. */
    private static final int EARLY_PERCENT = 1;

    /** A stream that is short of credits waits at least this share of the time. Single messages, with gaps between, wait less. */
    private static final double STREAMING_WAIT = 0.25;

    private PioAdvice() {}

    static String of(PioPort.Stall stall) {
        Readings context = stall.context();
        String allocation = context.text(Metric.PIO_ALLOCATION);
        if (!BUILT_IN.contains(allocation)) {
            return "let the PIO allocation " + allocation + " give it more credits, or a lower return threshold";
        }
        if (context.part() == Part.USER_SEND_CONTEXT) {
            return forProcesses(context, stall.waited() >= STREAMING_WAIT);
        }
        if (context.get(Metric.SDMA_ENGINES) == 0) {
            return "turn SDMA on (bit 1 of hfi1 cap_mask), or " + fewerContexts(context);
        }
        return (allocation.equals("even-pool")
                        ? fewerContexts(context) + ", or set piothreshold"
                        : "raise hfi1 piothreshold from " + context.get(Metric.PIO_THRESHOLD)
                                + ", which sizes the kernel's contexts, or set it")
                + " to 0 to send by SDMA";
    }

    /** Single messages gain from early returns. A larger context may slow them, since larger packets overlap less. */
    private static String forProcesses(Readings context, boolean streams) {
        long percent = context.get(Metric.PIO_USER_RETURN);
        boolean canBeEarlier = percent != EARLY_PERCENT;
        boolean canBeLarger = context.get(Metric.PIO_CREDITS) < PioAllocation.Driver.MOST_CREDITS
                && context.get(Metric.PIO_USER_CONTEXTS) > 1;
        String earlier = "change hfi1 user_credit_return_threshold from " + percent + " to " + EARLY_PERCENT;
        if (canBeEarlier && (!streams || !canBeLarger)) {
            return earlier;
        }
        return canBeLarger
                ? fewerContexts(context) + (canBeEarlier ? ", and " + earlier : "")
                : "no context can be larger, so send from more ranks, or by SDMA with a lower PSM2_MQ_EAGER_SDMA_SZ";
    }

    private static String fewerContexts(Readings context) {
        long contexts = context.get(Metric.PIO_USER_CONTEXTS);
        return "lower hfi1 num_user_contexts from " + contexts + " to " + Math.min((contexts + 1) / 2, ROOMY_CONTEXTS)
                + " (ranks beyond that will share)";
    }
}
