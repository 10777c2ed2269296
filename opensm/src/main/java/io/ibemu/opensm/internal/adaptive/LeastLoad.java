package io.ibemu.opensm.internal.adaptive;

import io.ibemu.core.plugin.PluginParameters;
import io.ibemu.core.subnet.PortChoice;

/**
 * Takes the port with the least ahead of a packet, and draws lots among equals. The vendor's rule is not published, so
 * every constant is an estimate, and has a key.
 */
public final class LeastLoad implements PortChoice {

    private static final int PERCENT = 100;

    /** Loads within one step count as equal. The default parts a VL's usual buffer into four grades, of which the first holds
     * all that a healthy link has under way. */
    private final int stepBytes;

    /** How much of what has had no credits back counts as load. It is all that shows of the next switch's queues. */
    private final int creditPercent;

    /** The load that one more link on the way is worth. The default is one grade. */
    private final int hopBytes;

    public LeastLoad() {
        this(16_384, PERCENT, 16_384);
    }

    private LeastLoad(int stepBytes, int creditPercent, int hopBytes) {
        this.stepBytes = stepBytes;
        this.creditPercent = creditPercent;
        this.hopBytes = hopBytes;
    }

    @Override
    public String name() {
        return "least_load";
    }

    @Override
    public PortChoice configured(PluginParameters parameters) {
        return new LeastLoad(
                parameters.integer("step_bytes", stepBytes, 1, Integer.MAX_VALUE),
                parameters.integer("credit_percent", creditPercent, 0, 10 * PERCENT),
                parameters.integer("hop_bytes", hopBytes, 0, Integer.MAX_VALUE));
    }

    @Override
    public Chooser forSwitch() {
        return this::choose;
    }

    /** Of ports with one grade, a shorter way wins. */
    private int choose(Candidates ports) {
        int best = 0;
        int equals = 0;
        long bestBytes = 0;
        for (int i = 0; i < ports.count(); i++) {
            long bytes = ports.queuedBytes(i)
                    + ports.unreturnedBytes(i) * creditPercent / PERCENT
                    + (long) ports.extraHops(i) * hopBytes;
            if (equals == 0 || bytes < bestBytes) {
                best = i;
                equals = 1;
                bestBytes = bytes - bytes % stepBytes;
            } else if (bytes < bestBytes + stepBytes
                    && ports.extraHops(i) == ports.extraHops(best)
                    && ports.random(++equals) == 0) {
                best = i;
            }
        }
        return best;
    }
}
