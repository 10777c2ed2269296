package io.ibemu.ipoib.internal.tcp;

/** The one tail-loss probe that may be outstanding (RFC 8985), and what its answer tells. */
final class LossProbe {
    private static final long NONE = -1;

    /** The end of what had been sent with the probe. */
    private long end = NONE;

    private boolean repeatsData;

    boolean isOutstanding() {
        return end != NONE;
    }

    void sent(long sentEnd, boolean repeated) {
        end = sentEnd;
        repeatsData = repeated;
    }

    /** A recovery or a time-out has taken over. */
    void forget() {
        end = NONE;
    }

    /**
     * Takes an ACK, and tells whether the probe has mended a loss. Had both copies of its data arrived, the second would
     * have drawn a duplicate ACK before any later data was acknowledged.
     */
    boolean hasMendedLoss(long acknowledged, boolean duplicate) {
        if (end == NONE || acknowledged < end) {
            return false;
        }
        boolean mended = repeatsData && acknowledged > end;
        if (mended || duplicate || !repeatsData) {
            end = NONE;
        }
        return mended;
    }
}
