package io.ibemu.harness.internal.cluster.live.link;

/** What a process has made, and names by a handle. */
public interface Resource {
    /**
     * Frees it, or refuses and changes nothing.
     *
     * @param farewell takes what the library must know of its end
     */
    void destroy(Struct farewell);

    /** Whether it ends with something else, as a QP does with its context. */
    default boolean belongsTo(Object owner) {
        return false;
    }
}
