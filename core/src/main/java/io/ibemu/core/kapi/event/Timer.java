package io.ibemu.core.kapi.event;

import org.jspecify.annotations.Nullable;

/** An action with a deadline that can be moved or cancelled. Pushing the deadline back only stores a field. */
public final class Timer {
    private static final long UNSET = Long.MAX_VALUE;

    private final EventLoop loop;
    private final Runnable action;
    private long deadlinePs = UNSET;
    private @Nullable Alarm alarm;

    public Timer(EventLoop loop, Runnable action) {
        this.loop = loop;
        this.action = action;
    }

    /** Replaces any earlier deadline. */
    public void setAfter(long delayPs) {
        long atPs = loop.nowPs() + delayPs;
        if (alarm == null || alarm.timePs > atPs) {
            release();
            Alarm spare = loop.spareAlarms.pollLast();
            alarm = spare != null ? spare : new Alarm(loop);
            alarm.owner = this;
            alarm.ringAt(atPs);
        }
        deadlinePs = atPs;
    }

    public void cancel() {
        deadlinePs = UNSET;
    }

    /** Cancels, and lets the timer's owner be collected without waiting for the old deadline. */
    public void release() {
        cancel();
        if (alarm != null) {
            alarm.owner = null;
            alarm = null;
        }
    }

    public boolean isSet() {
        return deadlinePs != UNSET;
    }

    /** A wheel cannot give an event back early, so one that is overtaken rings for nothing and is then reused. */
    static final class Alarm extends Event {
        private final EventLoop loop;
        private @Nullable Timer owner;
        private long timePs;

        Alarm(EventLoop loop) {
            this.loop = loop;
        }

        void ringAt(long atPs) {
            timePs = atPs;
            loop.schedule(this, atPs);
        }

        @Override
        protected void fire() {
            Timer timer = owner;
            boolean wanted = timer != null && timer.isSet();
            if (timer != null && wanted && timer.deadlinePs > timePs) {
                ringAt(timer.deadlinePs);
                return;
            }
            loop.spareAlarms.addLast(this);
            if (timer != null) {
                timer.release();
                if (wanted) {
                    timer.action.run();
                }
            }
        }
    }
}
