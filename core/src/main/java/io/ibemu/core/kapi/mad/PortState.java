package io.ibemu.core.kapi.mad;

/** How far a port has come towards carrying data. */
public enum PortState {
    /** It has no link. */
    DOWN,
    /** Its link has trained, and passes only subnet management packets. */
    INIT,
    /** It takes data in, and sends none. */
    ARMED,
    ACTIVE;

    /** The value in PortInfo. */
    public int code() {
        return ordinal() + 1;
    }
}
