package io.ibemu.harness.internal.cluster.live.link;

/** A process has sent or shared what the library never would. It loses its devices. */
public final class Corruption extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Names the thing that makes no sense. */
    public Corruption(String what) {
        super(what, null, false, false);
    }

    public static void unless(boolean sound, String what) {
        if (!sound) {
            throw new Corruption(what);
        }
    }
}
