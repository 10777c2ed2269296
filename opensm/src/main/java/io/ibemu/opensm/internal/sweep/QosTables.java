package io.ibemu.opensm.internal.sweep;

import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.mad.Codes;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.topology.Port;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.internal.options.Key;
import io.ibemu.opensm.internal.options.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The SL-to-VL tables, arbitration tables and head-of-queue lifetimes of each kind of port. */
public final class QosTables {
    /** The data VLs that ports are taken to have. */
    private static final int PORT_VLS = 8;

    /** The entries that each of their arbitration tables holds: VLArbHighCap and VLArbLowCap. */
    private static final int PORT_TURNS = 8;

    // OpenSM's defaults, with the arbitration tables cut to the 8 entries that such ports hold.
    private static final String DEFAULT_SL_TO_VL = "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,7";
    private static final String DEFAULT_HIGH = "0:4,1:0,2:0,3:0,4:0,5:0,6:0,7:0";
    private static final String DEFAULT_LOW = "0:0,1:4,2:4,3:4,4:4,5:4,6:4,7:4";

    private final PortQos adapter;
    private final PortQos towardsAdapter;
    private final PortQos towardsSwitch;

    public QosTables(Options options, Notes notes) {
        noteIdleEntries(options, notes);
        adapter = tables(options, "qos_ca_", 0);
        towardsAdapter = tables(options, "qos_swe_", Codes.lifetimePs(options.number("leaf_head_of_queue_lifetime")));
        towardsSwitch = tables(options, "qos_swe_", Codes.lifetimePs(options.number("head_of_queue_lifetime")));
    }

    private QosTables(QosTables other, PortQos betweenSwitches) {
        adapter = other.adapter;
        towardsAdapter = other.towardsAdapter;
        towardsSwitch = betweenSwitches;
    }

    /** The tables, with those between switches folded onto the lower half of so many VLs. Each of those has a twin for detours, with the same turns. */
    public QosTables withDetours(int vls) {
        int half = vls / 2;
        UnaryOperator<List<PortQos.Turn>> paired = turns -> turns.stream()
                .flatMap(turn ->
                        Stream.of(0, half).map(twin -> new PortQos.Turn(turn.vl() % half + twin, turn.weightBlocks())))
                .toList();
        PortQos qos = towardsSwitch;
        return new QosTables(
                this,
                new PortQos(
                        qos.vlBySl().stream()
                                .map(vl -> vl == PortQos.VL15 ? vl : vl % half)
                                .toList(),
                        paired.apply(qos.high()),
                        paired.apply(qos.low()),
                        qos.highLimit(),
                        qos.headOfQueueLifePs()));
    }

    /** How many data VLs are in operation on a link. */
    public static int dataVls(Options options) {
        int code = (int) options.number("max_op_vls");
        return Math.min(PORT_VLS, 1 << Math.min(Math.max(code - 1, 0), 4));
    }

    public PortQos of(Port port) {
        if (!port.node().isSwitch()) {
            return adapter;
        }
        return port.isCabled() && !port.peer().node().isSwitch() ? towardsAdapter : towardsSwitch;
    }

    private static void noteIdleEntries(Options options, Notes notes) {
        for (Key key : Key.values()) {
            String name = key.toString();
            if (!name.startsWith("qos_") || !key.isModelled() || key.kind() == Key.Kind.FILE) {
                continue;
            }
            String value = options.text(name).orElse(key.defaultValue());
            if (value.equals(key.defaultValue())) {
                continue;
            }
            if (!options.flag("qos")) {
                notes.add(
                        options.origin(name),
                        name
                                + " and the other QoS tables have no effect while qos is FALSE; set qos=TRUE if OpenSM is started with -Q");
                return;
            }
            if (key.kind() == Key.Kind.ARBITRATION
                    && Values.arbitration(name, value, Origin.NONE).stream()
                            .skip(PORT_TURNS)
                            .anyMatch(turn -> turn.weightBlocks() > 0)) {
                notes.add(
                        options.origin(name),
                        "a port holds only the first " + PORT_TURNS + " entries of " + name
                                + ", and OpenSM drops the rest");
            }
        }
    }

    private static PortQos tables(Options options, String prefix, long lifetimePs) {
        int vls = dataVls(options);
        boolean enabled = options.flag("qos");
        List<Integer> given = enabled
                ? Values.slToVl("sl2vl", table(options, prefix, "sl2vl", DEFAULT_SL_TO_VL), Origin.NONE)
                : PortQos.PLAIN.vlBySl();
        List<Integer> vlBySl = new ArrayList<>();
        for (int sl = 0; sl < PortQos.SLS; sl++) {
            int vl = sl < given.size() ? given.get(sl) : 0;
            vlBySl.add(vl == PortQos.VL15 ? vl : vl % vls);
        }
        if (!enabled) {
            return new PortQos(vlBySl, List.of(), List.of(), 0, lifetimePs);
        }
        long own = options.number(prefix + "high_limit");
        return new PortQos(
                vlBySl,
                turns(table(options, prefix, "vlarb_high", DEFAULT_HIGH), vls),
                turns(table(options, prefix, "vlarb_low", DEFAULT_LOW), vls),
                (int) (own >= 0 ? own : Math.max(0, options.number("qos_high_limit"))),
                lifetimePs);
    }

    private static String table(Options options, String prefix, String name, String usual) {
        return options.text(prefix + name).or(() -> options.text("qos_" + name)).orElse(usual);
    }

    private static List<PortQos.Turn> turns(String table, int vls) {
        return Values.arbitration("vlarb", table, Origin.NONE).stream()
                .limit(PORT_TURNS)
                .map(turn -> new PortQos.Turn(turn.vl() % vls, turn.weightBlocks()))
                .toList();
    }
}
