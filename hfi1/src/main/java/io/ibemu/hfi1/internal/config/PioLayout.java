package io.ibemu.hfi1.internal.config;

import io.ibemu.core.Notes;
import io.ibemu.core.PluginException;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.core.kapi.module.PluginChoice;
import io.ibemu.hfi1.PioAllocation;
import io.ibemu.hfi1.PioAllocation.ContextType;
import java.util.Arrays;
import java.util.Locale;

/** One host's division of PIO memory: what its allocation plug-in decides, checked against what the chip can take. */
public final class PioLayout {
    private final PioDemand demand;
    private final PluginChoice<PioAllocation> allocation;
    private final PioAllocation.Division division;
    private final int[] creditsByPosition;

    /** The allocation is the one that {@code pio.allocation} names, or else that of the revision. */
    public PioLayout(Revision revision, Parameters parameters, ModuleParameters given, Notes notes) {
        PioDemand driver = new PioDemand(revision, parameters);
        demand = driver;
        allocation = new PluginChoice<>(
                new PluginChoice.Kind<>(
                        PioAllocation.class,
                        "PIO allocation",
                        PioAllocation::name,
                        (plugin, keys) -> plugin.divide(driver, keys)),
                given,
                "pio.allocation",
                revision == Revision.BEFORE ? EvenPool.NAME : SmallKernel.NAME,
                notes);
        division = allocation.plugin().get().divide(demand, allocation);
        creditsByPosition = new int[demand.contexts()];
        for (ContextType type : ContextType.values()) {
            for (int index = 0; index < demand.contexts(type); index++) {
                creditsByPosition[demand.position(type, index)] = askCredits(type, index);
                returnThreshold(type, index, parameters.maxMtuBytes);
            }
        }
        if (unusedBlocks() < 0) {
            throw allocation
                    .plugin()
                    .fault("gave out " + (demand.blocks() - unusedBlocks()) + " credits, and the chip has "
                            + demand.blocks());
        }
    }

    public PioDemand demand() {
        return demand;
    }

    /** The name of the plug-in. */
    public String allocation() {
        return allocation.name();
    }

    public int credits(ContextType type, int index) {
        return creditsByPosition[demand.position(type, index)];
    }

    /** The chip reports freed credits once so many are unreturned; 0 for never. */
    public int returnThreshold(ContextType type, int index, int mtuBytes) {
        int threshold = division.returnThreshold(type, index, mtuBytes);
        if (threshold < 0 || threshold > credits(type, index)) {
            throw fault(
                    type,
                    index,
                    "a return threshold of " + threshold + ", outside 0 to its " + credits(type, index) + " credits");
        }
        return threshold;
    }

    /** Shows what the plug-in knew about a context, and what it decided. */
    public void show(Track track, ContextType type, int index, int mtuBytes) {
        for (ContextType each : ContextType.values()) {
            track.with(each.name().toLowerCase(Locale.ROOT) + "_contexts", demand.contexts(each));
        }
        track.with("allocation", allocation())
                .with("index", index)
                .with("mtu_bytes", mtuBytes)
                .with("sdma", demand.hasSdma())
                .with("piothreshold_bytes", demand.pioThresholdBytes())
                .with("user_return_percent", demand.userReturnPercent())
                .with("credits", credits(type, index))
                .with("return_threshold", returnThreshold(type, index, mtuBytes))
                .instant("allocate");
        track.gauges(allocation(), division);
    }

    /** Adds the plug-in's gauges to those of a context. */
    public Readings withGauges(Readings context) {
        return context.withGauges(allocation(), division);
    }

    public int unusedBlocks() {
        return demand.blocks() - Arrays.stream(creditsByPosition).sum();
    }

    private int askCredits(ContextType type, int index) {
        int credits = division.credits(type, index);
        if (credits < demand.leastCredits(type)) {
            throw fault(type, index, credits + " credits, and its packets need " + demand.leastCredits(type));
        }
        if (credits > PioDemand.MOST_CREDITS) {
            throw fault(type, index, credits + " credits, and a context holds at most " + PioDemand.MOST_CREDITS);
        }
        return credits;
    }

    private PluginException fault(ContextType type, int index, String what) {
        return allocation.plugin().fault("gave " + type + " context " + index + " " + what);
    }
}
