package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.kapi.wire.Tap;
import org.jspecify.annotations.Nullable;

/** What is unusual about one direction of a link. Most links have none of this, and pay for none. */
final class LinkCondition {
    /** Whether it passes no data: it is down, or has not been made active since. */
    boolean closed;

    double corruptShare;

    /** The packets that will pass before the next corrupt one. */
    long cleanPackets = Long.MAX_VALUE;

    double bitErrorRate;

    /** The bytes that will pass before the next wrong bit. */
    long cleanBytes = Long.MAX_VALUE;

    @Nullable
    RandomStream random;

    @Nullable
    Tap tap;

    long corruptPackets;
    long discards;

    private boolean down;
    private long timesDowned;
    private long changedPs;
    private long earlierClosedPs;
    private long earlierDownPs;

    void set(boolean nowDown, boolean nowClosed, long nowPs) {
        earlierClosedPs = closedPs(nowPs);
        earlierDownPs = downPs(nowPs);
        changedPs = nowPs;
        timesDowned += nowDown && !down ? 1 : 0;
        down = nowDown;
        closed = nowClosed;
    }

    /** Why the next packet does not arrive; null if it does. */
    @Nullable
    DropCause loss(int wireBytes) {
        if (closed) {
            return DropCause.LINK_DOWN;
        }
        cleanBytes -= wireBytes;
        if (--cleanPackets >= 0 && cleanBytes >= 0) {
            return null;
        }
        corruptPackets++;
        if (cleanPackets < 0) {
            drawCleanPackets();
        }
        if (cleanBytes < 0) {
            drawCleanBytes();
        }
        return DropCause.CORRUPT;
    }

    /** Lets so many packets by, unless one of them would be corrupt, or that depends on their lengths. */
    boolean passesClean(int packets) {
        boolean clean = cleanPackets >= packets && bitErrorRate == 0;
        cleanPackets -= clean ? packets : 0;
        return clean;
    }

    void drawCleanPackets() {
        cleanPackets = drawGap(corruptShare, 1);
    }

    void drawCleanBytes() {
        cleanBytes = drawGap(bitErrorRate, Byte.SIZE);
    }

    /** Each packet or bit fails by itself, so the gaps between those that do are geometric. */
    private long drawGap(double chance, int chancesPerUnit) {
        return random == null || chance == 0
                ? Long.MAX_VALUE
                : (long) (StrictMath.log1p(-random.nextDouble()) / (chancesPerUnit * StrictMath.log1p(-chance)));
    }

    void report(PortCounters counters, long nowPs) {
        counters.xmitDiscards = discards;
        counters.linkDowned = timesDowned;
        counters.down = closed;
        counters.downPs = closedPs(nowPs);
        counters.initPs = closedPs(nowPs) - downPs(nowPs);
    }

    private long downPs(long nowPs) {
        return earlierDownPs + (down ? nowPs - changedPs : 0);
    }

    private long closedPs(long nowPs) {
        return earlierClosedPs + (closed ? nowPs - changedPs : 0);
    }
}
