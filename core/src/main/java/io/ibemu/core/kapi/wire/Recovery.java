package io.ibemu.core.kapi.wire;

import io.ibemu.core.kapi.event.Time;

/**
 * How long the steps take by which a fabric gets over a fault.
 *
 * @param trainingPs from a cable's return until its ports are in Init
 * @param smpPs what a sweep takes for each of its management packets
 * @param takeoverPs from the subnet manager's losing its last link until a standby takes over
 */
public record Recovery(long trainingPs, long smpPs, long takeoverPs) {
    /** None of them takes time, so {@link WireSettings#sweepDelayPs} stands for them all. */
    public static final Recovery AT_ONCE = new Recovery(0, 0, 0);

    /**
     * Estimates. No measurement of training was found. OpenSM 3.3.23 brings up an emulated fat tree of 1,024 hosts, which
     * takes about 34,000 packets, in 3 s. Its standby polls the master every 10 s, and gives it up after 4 polls.
     */
    public static final Recovery ESTIMATED = new Recovery(2 * Time.SECOND, 90 * Time.MICROSECOND, 40 * Time.SECOND);
}
