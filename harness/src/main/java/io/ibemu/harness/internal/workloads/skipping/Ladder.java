package io.ibemu.harness.internal.workloads.skipping;

import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Foretells a huge transfer from smaller ones. It climbs through sizes that double. Each two in a row give a line, and so
 * a forecast; once two forecasts in a row agree, the later stands.
 */
public final class Ladder {
    /** Far above a VL's buffer, so that congestion has spread as far as it will. */
    public static final int LEAST_BYTES = 1 << 20;

    /** All rungs together stay under half of the whole. */
    private static final int TOP_SHARE = 4;

    private static final int RUNGS = 3;
    private static final double TOLERANCE = 0.0075;
    private static final double PERCENTILE_TOLERANCE = 0.03;

    /** The most by which the time per byte may differ between a forecast and its last rung. */
    private static final double MOST_REACH = 0.02;

    private final Rehearsal rehearsal;
    private final Rehearsal.Player player;
    private final int wholeBytes;
    private final Consumer<Optional<Outcome>> whenDone;
    private @Nullable Outcome below;
    private @Nullable Outcome forecast;

    /** @param player takes each rung's size as its trial */
    public Ladder(Rehearsal rehearsal, int wholeBytes, Rehearsal.Player player, Consumer<Optional<Outcome>> whenDone) {
        this.rehearsal = rehearsal;
        this.wholeBytes = wholeBytes;
        this.player = player;
        this.whenDone = whenDone;
    }

    /** Whether there is room for enough rungs. */
    public static boolean fits(long firstBytes, long wholeBytes) {
        return firstBytes << (RUNGS - 1) <= wholeBytes / TOP_SHARE;
    }

    /** The bytes of the fewest rungs that can do. */
    public static long leastClimbBytes(long firstBytes) {
        return (firstBytes << RUNGS) - firstBytes;
    }

    public void climbFrom(int bytes) {
        if (bytes > wholeBytes / TOP_SHARE) {
            whenDone.accept(Optional.empty());
        } else {
            rehearsal.play(
                    player,
                    bytes,
                    rung -> rung.ifPresentOrElse(each -> reach(bytes, each), () -> whenDone.accept(rung)));
        }
    }

    private void reach(int bytes, Outcome rung) {
        Outcome earlier = forecast;
        Outcome later = below == null ? null : below.towards(rung, 2.0 * wholeBytes / bytes - 1);
        below = rung;
        forecast = later;
        if (earlier != null
                && later != null
                && agree(earlier, later)
                && isNear(later.lengthPs / wholeBytes, rung.lengthPs / bytes, MOST_REACH)) {
            whenDone.accept(Optional.of(later));
        } else {
            climbFrom(2 * bytes);
        }
    }

    private static boolean agree(Outcome one, Outcome other) {
        return isNear(one.lengthPs, other.lengthPs, TOLERANCE)
                && isNear(one.meanPs(), other.meanPs(), TOLERANCE)
                && isNear(one.percentilePs(50), other.percentilePs(50), PERCENTILE_TOLERANCE)
                && isNear(one.percentilePs(99), other.percentilePs(99), PERCENTILE_TOLERANCE);
    }

    private static boolean isNear(double one, double other, double share) {
        return Math.abs(one - other) <= share * other;
    }
}
