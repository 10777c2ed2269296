package io.ibemu.harness.internal.results.impact;

import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.wire.LossWatch;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.harness.internal.cluster.ledger.ScenarioClock;
import io.ibemu.harness.internal.workloads.Workload;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** Times how long each connection waits after a fault has lost one of its packets, until the loss is made good. */
final class Stalls implements LossWatch {
    /** Finds the fault behind a loss. */
    @FunctionalInterface
    interface Blame {
        @Nullable
        Account of(DropCause cause, int node, int exit, int dlid);
    }

    private static final int PSN_RANGE = 1 << 24;

    /** A sender that is this far past a lost packet has had no need to send it again. */
    private static final int FORGOTTEN_PACKETS = 1 << 16;

    /** What arrives this soon after a loss, or is skipped this soon, was just in flight. */
    static final long IN_FLIGHT_PS = Time.MILLISECOND;

    /** A connection that has not tried again for so long, while others use its way, has been replaced by a new one. */
    private static final long ABANDONED_PS = 5 * Time.SECOND;

    private static final long NEVER = Long.MAX_VALUE;

    /** How a lost packet is made good. */
    private enum Remedy {
        RESENT,
        SUPERSEDED,
        NONE
    }

    /** One connection's wait for the first packet that it lost. */
    private final class Wait {
        final Account account;
        final Remedy remedy;
        final int psn;
        final long sincePs = clock.nowPs();
        final long sincePlayedPs = clock.playedPs();
        long lastLossPs;

        /** When its way next carried something newer. That ends a wait which is never made good. */
        long resumedPs;

        Wait(Account account, Packet lost) {
            this.account = account;
            remedy = remedy(lost.opcode);
            psn = lost.psn;
        }
    }

    /** The way from one port to another. */
    private static final class Way {
        /** By QP, and apart for its requests and its responses. */
        final Long2ObjectHashMap<Wait> waits = new Long2ObjectHashMap<>();

        /** From when on another connection's packet tells something about those. */
        long reviewPs = NEVER;
    }

    private final Wire wire;
    private final ScenarioClock clock;
    private final Blame blame;
    private final Consumer<Account> onCalm;
    private final int baseLidMask;
    private final Long2ObjectHashMap<Way> ways = new Long2ObjectHashMap<>();

    /** @param onCalm runs when a fault's last wait is over */
    Stalls(Wire wire, ScenarioClock clock, Blame blame, Consumer<Account> onCalm) {
        this.wire = wire;
        this.clock = clock;
        this.blame = blame;
        this.onCalm = onCalm;
        int lmc = wire.topology().hosts().stream()
                .mapToInt(host -> wire.subnet().lmc(host.defaultPort()))
                .max()
                .orElse(0);
        baseLidMask = -1 << lmc;
    }

    @Override
    public void lost(Packet packet, DropCause cause, int node, int exit) {
        if (packet.isMulticast() || packet.opcode == Opcode.CNP) {
            return;
        }
        long key = key(packet.slid, packet.dlid);
        Way way = ways.get(key);
        Wait wait = way == null ? null : way.waits.get(connection(packet));
        if (way == null || wait == null) {
            Account account = blame.of(cause, node, exit, packet.dlid & baseLidMask);
            if (account == null) {
                return;
            }
            way = ways.computeIfAbsent(key, (long unused) -> new Way());
            wait = new Wait(account, packet);
            way.waits.put(connection(packet), wait);
            account.waitBegan();
        }
        wait.lastLossPs = clock.nowPs();
        wait.resumedPs = NEVER;
        way.reviewPs = Math.min(way.reviewPs, clock.nowPs() + IN_FLIGHT_PS);
    }

    @Override
    public void arrived(Packet packet) {
        Way way = ways.isEmpty() ? null : ways.get(key(packet.slid, packet.dlid));
        if (way == null) {
            return;
        }
        Wait wait = way.waits.get(connection(packet));
        if (wait != null) {
            follow(way, wait, packet);
        } else if (clock.nowPs() >= way.reviewPs) {
            review(way);
        }
        if (way.waits.isEmpty()) {
            ways.remove(key(packet.slid, packet.dlid));
        }
    }

    /** A packet of a connection that waits has arrived. */
    private void follow(Way way, Wait wait, Packet packet) {
        int ahead = Math.floorMod(packet.psn - wait.psn, PSN_RANGE);
        boolean isLater = ahead < PSN_RANGE / 2;
        boolean isMadeGood = switch (wait.remedy) {
            case RESENT -> ahead == 0;
            case SUPERSEDED -> isLater;
            case NONE -> true;
        };
        if (isMadeGood) {
            way.waits.remove(connection(packet));
            long playedPs = clock.playedPs() - wait.sincePlayedPs;
            end(wait, playedPs < IN_FLIGHT_PS ? clock.nowPs() - playedPs : wait.sincePs, clock.nowPs(), true);
        } else if (isLater) {
            wait.resumedPs = Math.min(wait.resumedPs, clock.nowPs());
            if (ahead > FORGOTTEN_PACKETS) {
                way.waits.remove(connection(packet));
                end(wait, wait.sincePs, wait.resumedPs, false);
            }
        }
    }

    /** A packet of a connection that does not wait has arrived. */
    private void review(Way way) {
        long nowPs = clock.nowPs();
        way.reviewPs = NEVER;
        for (long connection : List.copyOf(way.waits.keySet())) {
            Wait wait = Objects.requireNonNull(way.waits.get(connection));
            long quietPs = nowPs - wait.lastLossPs;
            wait.resumedPs = quietPs < IN_FLIGHT_PS ? wait.resumedPs : Math.min(wait.resumedPs, nowPs);
            if (quietPs >= ABANDONED_PS) {
                way.waits.remove(connection);
                end(wait, wait.sincePs, wait.resumedPs, false);
            } else {
                way.reviewPs = Math.min(
                        way.reviewPs, wait.lastLossPs + (quietPs < IN_FLIGHT_PS ? IN_FLIGHT_PS : ABANDONED_PS));
            }
        }
    }

    /**
     * Ends the waits of a workload that has ended, and returns the fault that it had waited for longest. If it has finished,
     * a wait on a way that others still use may be theirs, and goes on.
     */
    @Nullable
    Account close(Workload workload, Collection<Workload> others) {
        boolean failed = workload.result().error() != null;
        Set<Long> keys = ways.isEmpty() ? new HashSet<>() : keys(workload);
        if (!failed && !keys.isEmpty()) {
            others.forEach(other -> keys.removeAll(keys(other)));
        }
        Wait oldest = null;
        for (long key : keys) {
            Way way = Objects.requireNonNull(ways.remove(key));
            for (Wait wait : way.waits.values()) {
                // A program that has finished has done without a datagram, or has connected anew.
                long unresumedPs = wait.remedy == Remedy.NONE ? wait.lastLossPs : clock.nowPs();
                long finishedPs = wait.resumedPs == NEVER ? unresumedPs : wait.resumedPs;
                end(wait, wait.sincePs, failed ? clock.nowPs() : finishedPs, false);
                oldest = oldest == null || wait.sincePs < oldest.sincePs ? wait : oldest;
            }
        }
        return oldest == null ? null : oldest.account;
    }

    private void end(Wait wait, long fromPs, long toPs, boolean isMadeGood) {
        wait.account.waitEnded(fromPs, toPs, isMadeGood);
        if (!wait.account.hasOpenWaits()) {
            onCalm.accept(wait.account);
        }
    }

    /** Those of its ways, there and back, that have waits. */
    private Set<Long> keys(Workload workload) {
        Set<Long> keys = new TreeSet<>();
        for (Workload.Flow flow : workload.flows()) {
            int from = wire.agents().lid(flow.from());
            int to = wire.agents().lid(flow.to());
            LongStream.of(key(from, to), key(to, from))
                    .filter(ways::containsKey)
                    .forEach(keys::add);
        }
        return keys;
    }

    private long key(int slid, int dlid) {
        return (long) (slid & baseLidMask) << Character.SIZE | (dlid & baseLidMask);
    }

    private static long connection(Packet packet) {
        return (long) packet.destinationQp << 1 | (packet.opcode.isResponse ? 1 : 0);
    }

    private static Remedy remedy(Opcode opcode) {
        if (opcode.isUc || opcode.kind == Opcode.Kind.DATAGRAM) {
            return Remedy.NONE;
        }
        return opcode.isTid || opcode == Opcode.ACKNOWLEDGE || opcode == Opcode.MANUFACTURER
                ? Remedy.SUPERSEDED
                : Remedy.RESENT;
    }
}
