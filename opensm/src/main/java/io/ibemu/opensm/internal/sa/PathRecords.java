package io.ibemu.opensm.internal.sa;

import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.opensm.Bound;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.PathFilter;
import io.ibemu.opensm.internal.partitions.Partitions;
import io.ibemu.opensm.internal.policy.Level;
import io.ibemu.opensm.internal.policy.QosPolicy;
import io.ibemu.opensm.internal.rules.PathRules;
import io.ibemu.opensm.internal.sweep.QosTables;
import io.ibemu.opensm.paths.PathQuery;
import io.ibemu.opensm.routing.Routes;
import io.ibemu.opensm.routing.SwitchGraph;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers for one pair of LIDs, from the tables of one sweep. */
public final class PathRecords {
    private static final int MAX_HOPS = 64;

    /** The rate that a switch's management port reports. */
    private static final double PORT_0_GBPS = 10;

    /** What the selector methods return when the path will not do. */
    private static final int UNMET = -1;

    private final SwitchGraph graph;
    private final Routes routes;
    private final Partitions partitions;
    private final QosTables qos;
    private final PathRules rules;
    private final Supplier<QosPolicy> policy;
    private final int subnetTimeout;
    private final boolean oldRatesOnly;

    public PathRecords(
            SwitchGraph graph,
            Routes routes,
            Partitions partitions,
            QosTables qos,
            PathRules rules,
            Supplier<QosPolicy> policy,
            Options options) {
        this.graph = graph;
        this.routes = routes;
        this.partitions = partitions;
        this.qos = qos;
        this.rules = rules;
        this.policy = policy;
        subnetTimeout = (int) options.number("subnet_timeout");
        oldRatesOnly = options.flag("use_original_extended_sa_rates_only");
    }

    public @Nullable Port port(int lid) {
        return graph.port(lid);
    }

    /**
     * The record for two LIDs, or null if there is no path or the filter rules it out.
     *
     * @param engineSetsSl false for a MultiPathRecord, for which OpenSM does not ask the routing engine
     */
    public @Nullable PathRecord find(int slid, int dlid, PathFilter filter, boolean engineSetsSl) {
        PathRecord record = oneWay(slid, dlid, filter, engineSetsSl);
        return record != null && filter.reversible() && oneWay(dlid, slid, filter, engineSetsSl) == null
                ? null
                : record;
    }

    /** The switches that the path between two LIDs crosses. */
    int hops(int slid, int dlid) {
        Port source = port(slid);
        Walk walk = new Walk(0);
        return source != null && walk.follow(source, dlid) ? walk.hops : MAX_HOPS;
    }

    private @Nullable PathRecord oneWay(int slid, int dlid, PathFilter filter, boolean engineSetsSl) {
        Port source = port(slid);
        Port destination = port(dlid);
        if (source == null || destination == null) {
            return null;
        }
        Level level = policy.get().level(source, destination, filter);
        int pkey = level == null
                ? partitions.sharedPkey(source, destination, filter.pkey())
                : level.sharedPkey(partitions, source, destination, filter.pkey());
        Integer askedSl = filter.sl();
        int wantedSl = level != null ? level.sl() : askedSl != null ? askedSl : partitions.sl(pkey);
        if (pkey == 0 || (askedSl != null && askedSl != wantedSl)) {
            return null;
        }
        int sl = engineSetsSl ? routes.sl(slid, dlid, wantedSl) : wantedSl;
        Walk walk = new Walk(wantedSl);
        if (!walk.follow(source, dlid)) {
            return null;
        }
        PathRecord routed = new PathRecord(slid, dlid, walk.mtuBytes, walk.gbps, sl, pkey, subnetTimeout);
        routed = level == null ? routed : limited(routed, level);
        routed = source.index() == destination.index() ? routed.withPacketLife(0) : routed;
        return selected(
                rules.isEmpty() ? routed : adjusted(new PathQuery(source, destination, filter, routed)), filter);
    }

    private static PathRecord limited(PathRecord path, Level level) {
        double limitGbps = level.rateLimitGbps(path.rateGbps());
        return path.withMtuBytes(Math.min(path.mtuBytes(), level.mtuLimitBytes(path.mtuBytes())))
                .withRateGbps(Ladders.slower(limitGbps, path.rateGbps()) ? limitGbps : path.rateGbps())
                .withPacketLife(level.packetLife(path.packetLife()));
    }

    private PathRecord adjusted(PathQuery query) {
        return rules.adjust(
                query, sl -> new Walk(sl).follow(query.source(), query.routed().dlid()));
    }

    /** What a query's selectors leave of a path, if it will do. */
    private @Nullable PathRecord selected(PathRecord path, PathFilter filter) {
        Integer askedSl = filter.sl();
        int mtu = selectMtu(path.mtuBytes(), filter.mtu());
        double rate = reported(selectRate(path.rateGbps(), filter.rate()));
        int life = selectLife(path.packetLife(), filter.packetLife());
        return mtu <= 0 || rate <= 0 || life == UNMET || (askedSl != null && path.sl() != askedSl)
                ? null
                : new PathRecord(path.slid(), path.dlid(), mtu, rate, path.sl(), path.pkey(), life);
    }

    /** Hosts from before HDR and 2x links know neither 28 nor 50 Gb/s, nor more than 300. */
    private double reported(double gbps) {
        if (!oldRatesOnly) {
            return gbps;
        }
        return gbps == 28 ? 25 : gbps == 50 ? 40 : Math.min(gbps, 300);
    }

    private static int selectMtu(int path, @Nullable Bound asked) {
        return asked == null ? path : select(path, asked, Ladders.mtuBelow((int) asked.value()));
    }

    private static int selectLife(int path, @Nullable Bound asked) {
        return asked == null ? path : select(path, asked, asked.value() > 1 ? (int) asked.value() - 1 : UNMET);
    }

    /** For a value that a path can lower at will. */
    private static int select(int path, Bound asked, int stepBelowAsked) {
        int value = (int) asked.value();
        return switch (asked.selector()) {
            case GREATER_THAN -> path > value ? path : UNMET;
            case LESS_THAN -> path < value ? path : stepBelowAsked;
            case EXACTLY -> path >= value ? value : UNMET;
            case BEST -> path;
        };
    }

    private static double selectRate(double path, @Nullable Bound asked) {
        if (asked == null) {
            return path;
        }
        return switch (asked.selector()) {
            case GREATER_THAN -> Ladders.slower(asked.value(), path) ? path : UNMET;
            case LESS_THAN -> Ladders.slower(path, asked.value()) ? path : Ladders.rateBelow(asked.value());
            case EXACTLY -> path == asked.value() ? path : UNMET;
            case BEST -> path;
        };
    }

    /** The narrowest MTU and rate along a route, on which an SL must not be dropped. */
    private final class Walk {
        private final int sl;
        int mtuBytes = Integer.MAX_VALUE;
        double gbps;
        int hops;

        Walk(int sl) {
            this.sl = sl;
        }

        boolean follow(Port source, int dlid) {
            Port destination = Objects.requireNonNull(port(dlid));
            include(source);
            // OpenSM leaves out the port by which a source switch sends.
            Port out = source.node().isSwitch() ? exit(source.node(), dlid) : source;
            if (!source.node().isSwitch() && drops(source)) {
                return false;
            }
            while (out != null && out.index() != destination.index()) {
                if (!out.isCabled() || drops(out)) {
                    return false;
                }
                Port in = out.peer();
                include(in);
                if (!in.node().isSwitch()) {
                    return in.index() == destination.index();
                }
                out = ++hops > MAX_HOPS ? null : exit(in.node(), dlid);
                if (out != null) {
                    include(out);
                }
            }
            return out != null;
        }

        private boolean drops(Port port) {
            return qos.of(port).vlBySl().get(sl) == PortQos.VL15;
        }

        private @Nullable Port exit(Node node, int dlid) {
            int number = routes.port(graph.numberOf(node), dlid);
            return number <= node.portCount() && number != Subnet.NO_ROUTE ? node.port(number) : null;
        }

        private void include(Port port) {
            mtuBytes = Math.min(mtuBytes, port.mtuCapBytes());
            double rate = port.isCabled() ? port.rate().nominalGbps() : PORT_0_GBPS;
            gbps = gbps == 0 || Ladders.slower(rate, gbps) ? rate : gbps;
        }
    }
}
