package io.ibemu.core.kapi.kernel;

/**
 * How unevenly a host's cores work.
 *
 * @param spread each slice's cost is drawn evenly from 1 - spread to 1 + spread times its price: caches and branches
 * @param pausePs how long a core is taken away by the timer tick and housekeeping
 * @param pauseEveryPs the mean time between such pauses
 */
public record Jitter(double spread, long pausePs, long pauseEveryPs) {
    public static final Jitter NONE = new Jitter(0, 0, 0);

    /** The same kinds of unevenness, larger or smaller. */
    public Jitter scaled(double factor) {
        return factor == 1 ? this : new Jitter(Math.min(1, spread * factor), (long) (pausePs * factor), pauseEveryPs);
    }

    long vary(long costPs, RandomStream random) {
        return spread == 0 ? costPs : (long) (costPs * (1 + spread * (2 * random.nextDouble() - 1)));
    }

    long nextPausePs(long nowPs, RandomStream random) {
        return pausePs == 0 || pauseEveryPs == 0 ? Long.MAX_VALUE : nowPs + random.nextExponential(pauseEveryPs);
    }
}
