package io.ibemu.harness.internal.workloads.perftest;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.harness.internal.workloads.skipping.Arrears;
import io.ibemu.harness.internal.workloads.skipping.Skip;

/** Lets a program post in bursts that start at even intervals. A burst that is late does not delay those after it. */
final class Pacer {
    private final EventLoop loop;
    private final Timer pause;
    private final int burst;
    private final Arrears arrears = new Arrears();
    private long periodPs;
    private long nextBurstPs;
    private long postedInBurst;

    Pacer(EventLoop loop, int burst, Runnable resume) {
        this.loop = loop;
        this.burst = burst;
        pause = new Timer(loop, resume);
    }

    /** @param messagesPerSecond 0 for no pauses */
    void start(long messagesPerSecond) {
        periodPs = messagesPerSecond == 0 ? 0 : Math.round((double) burst * Time.SECOND / messagesPerSecond);
        nextBurstPs = loop.nowPs() + periodPs;
        postedInBurst = 0;
        pause.cancel();
    }

    boolean isPausing() {
        return pause.isSet();
    }

    void posted(int messages) {
        postedInBurst += messages;
        if (postedInBurst >= burst) {
            postedInBurst = 0;
            if (nextBurstPs > loop.nowPs()) {
                arrears.waited();
                pause.setAfter(nextBurstPs - loop.nowPs());
            }
            nextBurstPs += periodPs;
        }
    }

    long periodPs() {
        return periodPs;
    }

    void mark() {
        arrears.mark(behindPs());
    }

    /** The messages after which a QP that sent so many in the sample will have caught up with the pace. */
    long left(long inSample) {
        return periodPs == 0 ? Long.MAX_VALUE : arrears.left(behindPs(), inSample);
    }

    void skip(Skip skip) {
        nextBurstPs -= arrears.gainPs(behindPs(), periodPs, skip);
    }

    private long behindPs() {
        return loop.nowPs() - (nextBurstPs - periodPs + periodPs * postedInBurst / burst);
    }
}
