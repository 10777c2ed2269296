package io.ibemu.opensm.internal.rules;

import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.mad.Codes;
import io.ibemu.core.kapi.module.Plugin;
import io.ibemu.core.kapi.module.Plugins;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.internal.sweep.OwnKeys;
import io.ibemu.opensm.internal.sweep.RuleNames;
import io.ibemu.opensm.paths.PathQuery;
import io.ibemu.opensm.paths.PathRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The rules that are on, in their order. It holds each one's answer to what the path can carry. */
public final class PathRules {
    private static final String QUIRKS = "enable_quirks";

    /** As for {@code subnet_timeout}: a port and a QP keep a time-out in five bits. */
    private static final int LONGEST_LIFE = 31;

    private record Rule(Plugin<PathRule> plugin, PathRule configured) {}

    private final List<Rule> chain = new ArrayList<>();

    /** Those of {@code path_rules}, after the Tavor quirk of {@code enable_quirks} unless they give that a place. */
    public PathRules(Options options, Revision tavorRevision, Notes notes) {
        List<String> names = new ArrayList<>(RuleNames.of(options));
        quirk(options, tavorRevision, notes)
                .filter(quirk -> !names.contains(quirk))
                .ifPresent(quirk -> names.add(0, quirk));
        if (!names.isEmpty()) {
            Plugins<PathRule> all = RuleNames.rules();
            for (String name : names) {
                Plugin<PathRule> plugin = all.find(name).orElseThrow();
                chain.add(new Rule(plugin, plugin.get().configured(new OwnKeys(name, options))));
            }
        }
    }

    public boolean isEmpty() {
        return chain.isEmpty();
    }

    /**
     * The routed record, after each rule in turn.
     *
     * @param carries whether an SL gets through on the query's route
     */
    public PathRecord adjust(PathQuery query, IntPredicate carries) {
        PathRecord record = query.routed();
        for (Rule rule : chain) {
            record = rule.configured().adjust(query, record);
            String fault = faultOf(record, query.routed(), carries);
            if (fault != null) {
                throw rule.plugin()
                        .fault("gave the path from " + query.source() + " to " + query.destination() + " " + fault);
            }
        }
        return record;
    }

    private static Optional<String> quirk(Options options, Revision revision, Notes notes) {
        if (!options.flag(QUIRKS)) {
            return Optional.empty();
        }
        if (revision == Revision.BEFORE) {
            notes.add(
                    options.origin(QUIRKS),
                    QUIRKS + " is ignored, since revision 'before' of tavor-mtu has no such option");
            return Optional.empty();
        }
        return Optional.of(revision == Revision.PATCH ? TavorQuirk.Posted.NAME : TavorQuirk.Current.NAME);
    }

    private static @Nullable String faultOf(PathRecord answer, PathRecord routed, IntPredicate carries) {
        if (answer.slid() != routed.slid() || answer.dlid() != routed.dlid() || answer.pkey() != routed.pkey()) {
            return "other LIDs or another P_Key, which no rule may change";
        }
        int mtu = answer.mtuBytes();
        if (mtu != routed.mtuBytes() && (mtu > routed.mtuBytes() || Codes.mtuCode(mtu) == 0)) {
            return "the MTU " + mtu + ", where it carries 256, 512 and so on up to " + routed.mtuBytes();
        }
        double gbps = answer.rateGbps();
        if (gbps != routed.rateGbps() && (gbps > routed.rateGbps() || Codes.rateCode(gbps) == 0)) {
            return "the rate " + gbps + ", where it carries a link's rate such as 2.5 or 10, up to " + routed.rateGbps()
                    + " Gb/s";
        }
        int sl = answer.sl();
        if (sl < 0 || sl >= PortQos.SLS) {
            return "the SL " + sl + ", where SLs run from 0 to " + (PortQos.SLS - 1);
        }
        if (sl != routed.sl() && !carries.test(sl)) {
            return "the SL " + sl + ", which a port on its way drops by mapping it to VL 15";
        }
        int life = answer.packetLife();
        return life < 0 || life > LONGEST_LIFE
                ? "the packet life " + life + ", where the exponent runs from 0 to " + LONGEST_LIFE
                : null;
    }
}
