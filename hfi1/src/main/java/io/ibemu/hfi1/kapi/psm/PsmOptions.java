package io.ibemu.hfi1.kapi.psm;

import io.ibemu.verbs.kapi.device.PathChoice;

/** What a process asks of the library. These are PSM2's defaults. Set it up before the job is made. */
public final class PsmOptions {
    /** A threshold that the device profile gives, or the port's first P_Key. */
    public static final int UNSET = -1;

    /** The largest window, whose list of pages must fit in one SDMA request. */
    public static final int MAX_BURST_BYTES = 4 << 20;

    /** Whether it opens each of its ports, and sends by them in turn. Otherwise it gets one. */
    public boolean multirail;

    /** Whether a host's contexts are taken from its ports in turn. Otherwise each port is filled first. */
    public boolean spreads = true;

    /** Whether it opens a second endpoint, which carries none of its messages. */
    public boolean spareEndpoint;

    /** Whether processes may share contexts. The next two count only then. */
    public boolean mayShare = true;

    /** The most contexts that the job takes on a host. */
    public int mostContexts = Integer.MAX_VALUE;

    /** With 0, as few as will do. */
    public int ranksPerContext;

    /** Either may be {@link PathChoice#FROM_PATH}. */
    public int sl;

    public int mtuBytes = PathChoice.FROM_PATH;
    public int pkey = UNSET;
    public boolean usesSdma = true;
    /** Whether it takes large messages as expected receives, and not as eager packets that it copies. */
    public boolean usesTids = true;

    public int pioBytes = UNSET;
    public int eagerBytes = UNSET;
    public int windowBytes = UNSET;

    public PsmOptions() {}
}
