package io.ibemu.ipoib.kapi.net;

import io.ibemu.core.Revision;
import org.agrona.BitUtil;

/** The two queue sizes that the module takes, and what each revision makes of a value. */
public enum QueueParameter {
    SEND("sendq_size", "send_queue_size", 64, 128, 128),
    RECEIVE("recvq_size", "recv_queue_size", 128, 256, 2);

    private static final int PATCH_MIN = 64;
    private static final int PATCH_MAX = 4096;
    private static final int CURRENT_MAX = 8192;

    /** Above this, rounding up overflows an int. */
    private static final int LARGEST_POWER_OF_TWO = 1 << 30;

    /**
     * What became of a value.
     *
     * @param entries the size in effect
     * @param readBack what the parameter shows afterwards
     * @param warned whether the kernel log says that it was out of range
     */
    public record Size(int entries, int readBack, boolean warned) {}

    private final String patchName;
    private final String currentName;
    private final int originalEntries;
    private final int currentEntries;
    private final int currentMin;

    QueueParameter(String patchName, String currentName, int originalEntries, int currentEntries, int currentMin) {
        this.patchName = patchName;
        this.currentName = currentName;
        this.originalEntries = originalEntries;
        this.currentEntries = currentEntries;
        this.currentMin = currentMin;
    }

    /** The spelling in a revision. Before the patch there is none, and this gives the patch's. */
    public String name(Revision revision) {
        return revision == Revision.CURRENT ? currentName : patchName;
    }

    public int defaultEntries(Revision revision) {
        return revision == Revision.CURRENT ? currentEntries : originalEntries;
    }

    public Size size(Revision revision, int requested) {
        return switch (revision) {
            case BEFORE -> new Size(originalEntries, originalEntries, false);
            case PATCH -> {
                int clamped = Math.max(PATCH_MIN, Math.min(PATCH_MAX, requested));
                yield new Size(Integer.highestOneBit(clamped), clamped, clamped != requested);
            }
            case CURRENT -> {
                boolean overflows = requested < 1 || requested > LARGEST_POWER_OF_TWO;
                int rounded = overflows ? 0 : BitUtil.findNextPositivePowerOfTwo(requested);
                int entries = Math.max(currentMin, Math.min(CURRENT_MAX, rounded));
                yield new Size(entries, entries, false);
            }
        };
    }

    /** The rule of {@link #size} in words, for a revision that has the parameter. */
    public String rule(Revision revision) {
        return revision == Revision.CURRENT
                ? "rounded up to a power of two, and kept within " + currentMin + " to " + CURRENT_MAX
                : "kept within " + PATCH_MIN + " to " + PATCH_MAX + ", and rounded down to a power of two";
    }

    public int maxEntries(Revision revision) {
        return size(revision, LARGEST_POWER_OF_TWO).entries();
    }
}
