package io.ibemu.hfi1.internal.driver;

import io.ibemu.core.kapi.event.EventLoop;

/** Adds up the time for which something is so. */
final class Stopwatch {
    private final EventLoop loop;
    private boolean running;
    private long totalPs;

    Stopwatch(EventLoop loop) {
        this.loop = loop;
    }

    void set(boolean run) {
        if (run != running) {
            running = run;
            totalPs += run ? -loop.nowPs() : loop.nowPs();
        }
    }

    long totalPs() {
        return running ? totalPs + loop.nowPs() : totalPs;
    }
}
