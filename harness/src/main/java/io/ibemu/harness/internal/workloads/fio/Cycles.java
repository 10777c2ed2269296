package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.harness.internal.workloads.skipping.Cycle;
import io.ibemu.harness.internal.workloads.skipping.Strands;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What breaks a thread's even flow of I/Os from time to time. The longest {@link Cycle} that is whole sets its turn. */
final class Cycles {
    enum Kind {
        PAUSE,
        FLUSH,
        PASS,
        CHECK,

        /** A wait for its rate. It need not come again, so it never sets the turn. */
        PACE
    }

    private static final Kind[] KINDS = Kind.values();

    private final Strands strands;
    private final long leastTurnIos;
    private final Cycle[] cycles = new Cycle[KINDS.length];
    private final long[] startIos = new long[KINDS.length];
    private final long[] lengthIos = new long[KINDS.length];
    private @Nullable Kind longest;

    /** Those played. */
    private long ios;

    private long countedIos;
    private long iosAtTurn;

    Cycles(Strands strands, long leastTurnIos) {
        this.strands = strands;
        this.leastTurnIos = leastTurnIos;
        Arrays.setAll(cycles, kind -> new Cycle(strands));
    }

    boolean isWhole(Kind kind) {
        return cycles[kind.ordinal()].isWhole();
    }

    long turnIos() {
        long each = longest == null ? 1 : lengthIos[longest.ordinal()];
        return (leastTurnIos + each - 1) / each * each;
    }

    /** {@code progress} is the part of its work that the thread has done. */
    void restart(Kind kind, double progress) {
        int index = kind.ordinal();
        boolean wasWhole = isWhole(kind);
        lengthIos[index] = Math.max(1, ios - startIos[index]);
        startIos[index] = ios;
        cycles[index].restart(progress, leastTurnIos / lengthIos[index]);
        if (!wasWhole) {
            changed();
        }
        if (kind == longest) {
            iosAtTurn = ios;
        }
    }

    /** The thread goes on in another way. */
    void changed() {
        longest = null;
        for (Kind kind : KINDS) {
            if (kind != Kind.PACE
                    && isWhole(kind)
                    && (longest == null || lengthIos[kind.ordinal()] > lengthIos[longest.ordinal()])) {
                longest = kind;
            }
        }
        strands.changed();
    }

    /** Takes apart those that have grown too large, and tells whether there were any. */
    boolean outgrow() {
        boolean any = false;
        for (Cycle cycle : cycles) {
            any |= cycle.outgrows();
        }
        if (any) {
            changed();
        }
        return any;
    }

    /** One more I/O is done. Returns those that count now, which are whole cycles, so that a rate has its share of pauses. */
    long completed() {
        ios++;
        long counted = Math.max(0, (longest == null ? ios : iosAtTurn) - countedIos);
        countedIos += counted;
        return counted;
    }
}
