package io.ibemu.core.kapi.kernel;

/** SplitMix64. Each component draws from a stream of its own, so that adding one does not disturb the others. */
public final class RandomStream {
    private static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;

    private long state;

    public RandomStream(long seed, String component) {
        state = mix(mix(seed) + component.hashCode());
    }

    public long nextLong() {
        state += GOLDEN_GAMMA;
        return mix(state);
    }

    /** From 0 to just below the bound. */
    public int nextInt(int bound) {
        return (int) (((nextLong() >>> 32) * bound) >>> 32);
    }

    /** From 0 to just below 1. */
    public double nextDouble() {
        return (nextLong() >>> 11) * 0x1.0p-53;
    }

    /** The gap between independent arrivals. */
    public long nextExponential(long mean) {
        return (long) (-mean * StrictMath.log(1 - nextDouble()));
    }

    private static long mix(long z) {
        z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
        z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
        return z ^ (z >>> 31);
    }
}
