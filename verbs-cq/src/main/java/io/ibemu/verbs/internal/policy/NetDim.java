package io.ibemu.verbs.internal.policy;

import io.ibemu.core.plugin.PluginParameters;
import io.ibemu.verbs.moderation.Moderation;
import java.util.List;

/** A hill climb on bytes, then packets, then fewer events. It moves one row a window, and parks on a peak or when tired. */
final class NetDim extends Dim {
    /** Twice the table's length. */
    private static final int STEPS_UNTIL_TIRED = 10;

    private final Moderation initial;
    private final Sample totals = new Sample();
    long previousBytesPerMs;
    long previousPacketsPerMs;
    long previousEventsPerMs;
    int tired;
    int stepsLeft;
    int stepsRight;

    NetDim(List<Moderation> table, Moderation initial, PluginParameters parameters) {
        super(table, Tuning.PARKING_ON_TOP, parameters);
        this.initial = initial;
    }

    @Override
    public Moderation initial() {
        return initial;
    }

    @Override
    public void gauges(Gauges out) {
        super.gauges(out);
        out.put("bytes_per_ms", previousBytesPerMs);
        out.put("completions_per_ms", previousPacketsPerMs);
        out.put("events_per_ms", previousEventsPerMs);
    }

    @Override
    public boolean afterRun(long nowNs, int completions, long bytes, boolean unfinished) {
        totals.completions += completions;
        totals.bytes += (int) bytes;
        if (unfinished) {
            return false;
        }
        totals.addEvent(nowNs, 0);
        return measure(nowNs, totals);
    }

    @Override
    void decide(long eventsPerMs, long packetsPerMs, long bytesPerMs) {
        Verdict verdict = judge(eventsPerMs, packetsPerMs, bytesPerMs);
        if (tuning == Tuning.PARKING_ON_TOP) {
            if (verdict == Verdict.SAME) {
                // The figures that it parked with stay, so that slow drift adds up.
                return;
            }
            leaveParking();
        } else if (tuning != Tuning.PARKING_TIRED) {
            climb(verdict);
        } else if (--tired == 0) {
            leaveParking();
        }
        previousBytesPerMs = bytesPerMs;
        previousPacketsPerMs = packetsPerMs;
        previousEventsPerMs = eventsPerMs;
    }

    private Verdict judge(long eventsPerMs, long packetsPerMs, long bytesPerMs) {
        if (previousBytesPerMs == 0) {
            return bytesPerMs == 0 ? Verdict.SAME : Verdict.BETTER;
        }
        Verdict byPackets = previousPacketsPerMs == 0
                ? (packetsPerMs == 0 ? Verdict.SAME : Verdict.BETTER)
                : Verdict.of(previousPacketsPerMs, packetsPerMs)
                        .orElse(Verdict.of(previousEventsPerMs, eventsPerMs).reversed());
        return Verdict.of(previousBytesPerMs, bytesPerMs).orElse(byPackets);
    }

    private void climb(Verdict verdict) {
        if (verdict != Verdict.BETTER) {
            turn();
            if (tuning == Tuning.GOING_RIGHT) {
                stepsRight = 0;
            } else {
                stepsLeft = 0;
            }
        }
        boolean backOnPeak =
                tuning == Tuning.GOING_RIGHT ? stepsRight == 1 && stepsLeft > 1 : stepsLeft == 1 && stepsRight > 1;
        if (!backOnPeak && tired == STEPS_UNTIL_TIRED) {
            park(Tuning.PARKING_TIRED);
        } else if (backOnPeak || !countedStep()) {
            tired = 0;
            park(Tuning.PARKING_ON_TOP);
        }
    }

    private void park(Tuning where) {
        tuning = where;
        stepsLeft = 0;
        stepsRight = 0;
    }

    private void leaveParking() {
        tuning = index == 0 ? Tuning.GOING_RIGHT : Tuning.GOING_LEFT;
        countedStep();
    }

    private boolean countedStep() {
        if (!step()) {
            return false;
        }
        tired++;
        if (tuning == Tuning.GOING_RIGHT) {
            stepsRight++;
        } else {
            stepsLeft++;
        }
        return true;
    }
}
