package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Timer;
import java.util.LinkedHashSet;
import java.util.OptionalLong;
import java.util.Set;

/** The timers of a fabric's recovery. Unlike a driver's, they also run through time that is skipped. */
final class Countdowns {

    private final EventLoop loop;
    private final Set<Countdown> running = new LinkedHashSet<>();
    private long skippedPs;

    /** Follows each one that is set, stopped or runs out. */
    Runnable onChange = () -> {};

    Countdowns(EventLoop loop) {
        this.loop = loop;
    }

    /** The loop's time, and all that was skipped. */
    long nowPs() {
        return loop.nowPs() + skippedPs;
    }

    Countdown of(Runnable action) {
        return new Countdown(action);
    }

    OptionalLong untilNextPs() {
        return running.stream().mapToLong(each -> each.duePs - nowPs()).min();
    }

    void skip(long lengthPs) {
        skippedPs += lengthPs;
        running.forEach(each -> each.timer.setAfter(each.duePs - nowPs()));
    }

    final class Countdown {

        private final Timer timer;
        private long duePs;

        @SuppressWarnings("this-escape")
        private Countdown(Runnable action) {
            timer = new Timer(loop, () -> {
                running.remove(this);
                action.run();
                onChange.run();
            });
        }

        void setAfter(long delayPs) {
            duePs = nowPs() + delayPs;
            running.add(this);
            timer.setAfter(delayPs);
            onChange.run();
        }

        void stop() {
            running.remove(this);
            timer.release();
            onChange.run();
        }
    }
}
