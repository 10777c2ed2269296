package io.ibemu.harness.internal.cluster.ledger;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Timer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * A scenario's time, which is the loop's time plus what was skipped, and the agenda of what is due in it. Drivers know
 * only the loop's time, and so never see a jump.
 */
public final class ScenarioClock {
    /** A skip, by when it was made and by all that had been skipped after it. */
    private record Jump(long playedPs, long skippedPs) {}

    private final EventLoop loop;
    private final long limitPs;
    private final List<Alarm> agenda = new ArrayList<>();
    private final List<Jump> jumps = new ArrayList<>();
    private Runnable onItem = () -> {};
    private LongConsumer onSkip = lengthPs -> {};
    private long skippedPs;
    private long alarmsSet;

    /** @param limitPs when the run stops at the latest */
    public ScenarioClock(EventLoop loop, long limitPs) {
        this.loop = loop;
        this.limitPs = limitPs;
    }

    public long nowPs() {
        return loop.nowPs() + skippedPs;
    }

    /** The loop's own time. An operation that is in flight over a skip is no slower for it, so latencies go by this. */
    public long playedPs() {
        return loop.nowPs();
    }

    public long skippedPs() {
        return skippedPs;
    }

    /** The scenario's time at an earlier time of the loop. */
    public long scenarioPs(long playedPs) {
        int before = jumps.size();
        while (before > 0 && jumps.get(before - 1).playedPs >= playedPs) {
            before--;
        }
        return playedPs + (before == 0 ? 0 : jumps.get(before - 1).skippedPs);
    }

    /** Puts an action on the agenda. This allocates: hot paths keep an {@link Alarm}. */
    public void after(long delayPs, Runnable action) {
        new Alarm(action).setAfter(delayPs);
    }

    /** Puts a moment on the agenda at which something will change by itself. */
    public void mark(long delayPs) {
        after(delayPs, () -> {});
    }

    public Alarm alarm(Runnable action) {
        return new Alarm(action);
    }

    /** The time until the next item of the agenda, or until the limit. */
    public long freePs() {
        long nextPs = limitPs;
        for (Alarm alarm : agenda) {
            nextPs = Math.min(nextPs, alarm.duePs);
        }
        return nextPs - nowPs();
    }

    /** Has an action follow each item of the agenda. */
    public void onItem(Runnable action) {
        onItem = action;
    }

    public void onSkip(LongConsumer action) {
        onSkip = action;
    }

    /** Moves on by at most {@link #freePs()}, or takes back time that was played only as a trial. */
    public void skip(long lengthPs) {
        if (lengthPs > freePs()) {
            throw new IllegalArgumentException("a skip of " + lengthPs + " ps would pass an item in " + freePs());
        }
        skippedPs += lengthPs;
        jumps.add(new Jump(loop.nowPs(), skippedPs));
        onSkip.accept(lengthPs);
        List<Alarm> inOrder = new ArrayList<>(agenda);
        inOrder.sort((a, b) -> Long.compare(a.number, b.number));
        for (Alarm alarm : inOrder) {
            alarm.timer.release();
            alarm.timer.setAfter(alarm.duePs - nowPs());
        }
        loop.interrupt();
    }

    /** A {@link Timer} in the scenario's time. No skip passes it, and the run is not taken to be steady across it. */
    public final class Alarm {
        private static final int UNSET = -1;

        private final Runnable action;
        private final Timer timer = new Timer(loop, this::ring);
        private int place = UNSET;
        private long duePs;

        /** Those that are due together ring in the order in which they were set. */
        private long number;

        private Alarm(Runnable action) {
            this.action = action;
        }

        /** Replaces any earlier deadline. */
        public void setAfter(long delayPs) {
            if (place == UNSET) {
                place = agenda.size();
                agenda.add(this);
            }
            duePs = nowPs() + delayPs;
            number = alarmsSet++;
            timer.setAfter(delayPs);
        }

        public void cancel() {
            timer.release();
            if (place != UNSET) {
                Alarm last = agenda.get(agenda.size() - 1);
                last.place = place;
                agenda.set(place, last);
                agenda.remove(agenda.size() - 1);
                place = UNSET;
            }
        }

        public boolean isSet() {
            return place != UNSET;
        }

        private void ring() {
            cancel();
            action.run();
            onItem.run();
        }
    }
}
