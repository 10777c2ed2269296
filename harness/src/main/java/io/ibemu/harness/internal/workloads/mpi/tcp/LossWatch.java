package io.ibemu.harness.internal.workloads.mpi.tcp;

import io.ibemu.harness.internal.workloads.mpi.rank.Steadiness;
import io.ibemu.ipoib.kapi.net.NetInterface;
import io.ibemu.ipoib.kapi.net.PolledSocket;

/**
 * Whether a rank's TCP will go on as in a sample. One time-out costs as much as hundreds of iterations, and no sample of
 * sensible length fixes how often they come. So a sample must have no loss, no sign of one to come, and none shortly before.
 */
final class LossWatch implements Steadiness {
    /** After a quiet of so many time-outs, another loss as rare as that would cost under 2% of the rate. */
    private static final int QUIET_TIMEOUTS = 50;

    private final SocketChannel channel;
    private long losses;
    private long quietFromPs;
    private long markedMoves;
    private long markedPs;

    LossWatch(SocketChannel channel) {
        this.channel = channel;
        losses = countLosses();
    }

    @Override
    public void mark() {
        noteLosses();
        markedMoves = channel.count(PolledSocket::windowMoves);
        markedPs = nowPs();
    }

    /** A window that still grows may outgrow a ring, and a crowded ring may overflow by chance. */
    @Override
    public boolean isSettled() {
        noteLosses();
        NetInterface net = channel.station.net();
        return markedPs >= quietFromPs
                && channel.count(PolledSocket::windowMoves) == markedMoves
                && net.lastCrowdedPs() < markedPs
                && !net.isAftermath(markedPs);
    }

    private void noteLosses() {
        long now = countLosses();
        if (now > losses) {
            losses = now;
            quietFromPs = nowPs() + QUIET_TIMEOUTS * channel.station.tcp().minRtoPs();
        }
    }

    private long countLosses() {
        return channel.count(socket -> socket.retransmittedSegments() + socket.timeouts());
    }

    private long nowPs() {
        return channel.rank.job().playedPs();
    }
}
