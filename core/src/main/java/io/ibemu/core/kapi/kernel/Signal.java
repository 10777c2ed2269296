package io.ibemu.core.kapi.kernel;

/** Tells another loop that there is something to look at in a ring. */
@FunctionalInterface
public interface Signal {
    /** Has the action run later, and see all that was written before. Raising it twice before then runs it once. */
    void raise();
}
