package io.ibemu.core.kapi.packet;

/** The bits of {@link Packet#marks}, for congestion control and adaptive routing. */
public final class Marks {

    /** Its receiver has sent packets that met congestion. */
    public static final int BECN = 1;

    /** It has met congestion. */
    public static final int FECN = 2;

    /** A switch may send it by any port of a group. */
    public static final int SPREAD = 4;

    /** It may pass earlier packets of its QP, so a gap before it need not be a loss. */
    public static final int MAY_BE_EARLY = 8;

    /** Those that the specification has a place for. How adapters tell each other of the rest is not published. */
    static final int IN_BTH = BECN | FECN;

    private Marks() {}
}
