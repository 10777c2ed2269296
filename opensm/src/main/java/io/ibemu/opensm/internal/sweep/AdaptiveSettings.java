package io.ibemu.opensm.internal.sweep;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.kapi.module.Plugin;
import io.ibemu.core.kapi.module.Plugins;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.core.subnet.AdaptiveRouting;
import io.ibemu.core.subnet.PortChoice;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.internal.options.Key;
import io.ibemu.opensm.internal.options.OtherKeys;
import io.ibemu.opensm.routing.Routes;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the keys of adaptive routing have a subnet manager write into switches that it gives groups of ports. */
public final class AdaptiveSettings {

    /** The bit of {@code ar_transport_mask} for RC, the only transport here that can be reordered. */
    private static final int RC = 1 << 1;

    private static final String USUAL_CHOICE = "least_load";

    private final Options options;
    private final Notes notes;

    /** Loaded when it is named, or else first needed. */
    private @Nullable PortChoice choice;

    public AdaptiveSettings(Options options, Notes notes) {
        this.options = options;
        this.notes = notes;
        choice = options.text(OtherKeys.PORT_CHOICE).isPresent() ? configuredChoice() : null;
    }

    /** Empty for routes without groups. */
    public Optional<AdaptiveRouting> under(Routes routes) {
        if (!routes.hasGroups()) {
            noteIdleKeys();
            return Optional.empty();
        }
        boolean spreads = number(Key.AR_MODE) != 0 && (number(Key.AR_TRANSPORT_MASK) & RC) != 0;
        int slMask = spreads ? (int) number(Key.AR_SL_MASK) : 0;
        choice = choice != null ? choice : configuredChoice();
        int detourVlOffset = routes.takesDetours() ? QosTables.dataVls(options) / 2 : 0;
        if (routes.takesDetours() && options.flag(Key.QOS.toString())) {
            notes.add(
                    options.origin(Key.QOS.toString()),
                    "detours need half of the VLs, so between switches VL n + " + detourVlOffset
                            + " counts as VL n, and their weights add up");
        }
        return Optional.of(new AdaptiveRouting(slMask, number(Key.SHIELD_MODE) != 0, detourVlOffset, choice));
    }

    static Plugins<PortChoice> choices() {
        return Plugins.load(PortChoice.class, PortChoice::name);
    }

    static Plugin<PortChoice> choice(Options options) {
        String name = options.text(OtherKeys.PORT_CHOICE).orElse(USUAL_CHOICE);
        Plugins<PortChoice> all = choices();
        return all.find(name)
                .orElseThrow(() -> new InputException(
                        options.origin(OtherKeys.PORT_CHOICE),
                        "'" + name + "' is not a rule for choosing a port; " + Spelling.advice(name, all.names())));
    }

    private void noteIdleKeys() {
        Stream.of(Key.AR_MODE.toString(), Key.AR_SL_MASK.toString(), OtherKeys.PORT_CHOICE)
                .filter(key -> !options.origin(key).source().isEmpty())
                .findFirst()
                .ifPresent(
                        key -> notes.add(
                                options.origin(key),
                                key
                                        + " has no effect, since the routes are static; adaptive ones need routing_engine ar_updn, ar_ftree or dfp"));
    }

    private PortChoice configuredChoice() {
        PortChoice named = choice(options).get();
        return named.configured(new OwnKeys(named.name(), options));
    }

    private long number(Key key) {
        return options.number(key.toString());
    }
}
