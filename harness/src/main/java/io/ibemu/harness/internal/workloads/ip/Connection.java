package io.ibemu.harness.internal.workloads.ip;

import io.ibemu.ipoib.kapi.IpoibModule;
import io.ibemu.ipoib.kapi.net.TcpConnection;
import io.ibemu.ipoib.kapi.net.TcpSettings;
import java.util.List;

/** A workload's TCP connection, with what loss has cost it over the whole time. */
public final class Connection implements TcpConnection.User {
    /** A sample with so many cuts of the congestion window shows how that rises and falls. */
    private static final int MANY_CUTS = 8;

    /** A window that grows by more than this share of what is read puts noticeably more than that on the wire. */
    private static final double SLOW_GROWTH = 0.005;

    /** A sample without a time-out may have just missed one, which must not cost more than this share of the rate. */
    private static final double UNSEEN_SHARE = 0.02;

    private final TcpConnection.User user;
    private final TcpConnection tcp;
    private final long timeoutPs;
    private final boolean probesLosses;
    private long markedGains;
    private long markedCuts;
    private long markedRetransmits;
    private long markedTimeouts;
    private double addedRetransmits;
    private double addedTimeouts;
    private long markedWindowBytes;
    private long readBytes;
    private boolean readerLeads;

    Connection(TcpConnection.End writer, TcpConnection.End reader, int port, int callBytes, TcpConnection.User user) {
        this.user = user;
        timeoutPs = writer.settings().minRtoPs();
        probesLosses = writer.settings().probesLosses();
        tcp = IpoibModule.connect(writer, reader, port, callBytes, this);
    }

    /**
     * Whether a sample shows all that some connections will do. Until one of them has timed out, a stall that it may
     * have missed is taken to end with a tail-loss probe.
     *
     * @param stake the share of their rate that is lost while one of them waits for a time-out
     */
    public static boolean areSettled(List<Connection> all, long samplePs, double stake) {
        boolean timesOut = all.stream().anyMatch(each -> !each.probesLosses || each.tcp.timeouts() > 0);
        for (Connection each : all) {
            long stallPs = timesOut ? each.timeoutPs : Math.min(each.timeoutPs, TcpSettings.PROBE_MARGIN_PS);
            long cuts = each.tcp.windowCuts() - each.markedCuts;
            boolean isCalm = cuts == 0 && !each.mayOutgrowAQueue();
            boolean cycles = cuts >= MANY_CUTS && stake * (double) stallPs <= UNSEEN_SHARE * (double) samplePs;
            if (each.readBytes == 0 || !(isCalm || cycles)) {
                return false;
            }
        }
        return true;
    }

    public void write(long bytes) {
        tcp.write(bytes);
    }

    public void close() {
        tcp.close();
    }

    /** The least time for which it stands still if a loss is not mended at once. */
    public long timeoutPs() {
        return timeoutPs;
    }

    /** A sample begins. */
    public void mark() {
        markedGains = tcp.windowGains();
        markedCuts = tcp.windowCuts();
        markedRetransmits = tcp.retransmittedSegments();
        markedTimeouts = tcp.timeouts();
        markedWindowBytes = tcp.windowBytes();
        readBytes = 0;
        readerLeads = true;
    }

    /** Counts the sample's losses so many more times. */
    public void repeat(double weight) {
        addedRetransmits += weight * (double) (tcp.retransmittedSegments() - markedRetransmits);
        addedTimeouts += weight * (double) (tcp.timeouts() - markedTimeouts);
    }

    @Override
    public void connected() {
        user.connected();
    }

    @Override
    public void received(int bytes) {
        readBytes += bytes;
        readerLeads &= tcp.waitsForReader();
        user.received(bytes);
    }

    @Override
    public void failed(String why) {
        user.failed(why);
    }

    /** A window that grows leaves the rate as it is, until it overflows some queue. The reader's socket never overflows. */
    private boolean mayOutgrowAQueue() {
        boolean onlyFeedsReader =
                readerLeads && (double) (tcp.windowBytes() - markedWindowBytes) <= SLOW_GROWTH * (double) readBytes;
        return tcp.windowGains() > markedGains && !onlyFeedsReader;
    }

    double retransmits() {
        return (double) tcp.retransmittedSegments() + addedRetransmits;
    }

    double timeouts() {
        return (double) tcp.timeouts() + addedTimeouts;
    }

    /** Leaves out what loss has cost so far. */
    void forgetRecoveries() {
        addedRetransmits = (double) -tcp.retransmittedSegments();
        addedTimeouts = (double) -tcp.timeouts();
    }
}
