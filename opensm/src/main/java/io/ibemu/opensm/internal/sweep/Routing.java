package io.ibemu.opensm.internal.sweep;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.opensm.Fallback;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.internal.minhop.MinHop;
import io.ibemu.opensm.routing.Routes;
import io.ibemu.opensm.routing.RoutingEngine;
import io.ibemu.opensm.routing.RoutingJob;
import io.ibemu.opensm.routing.SwitchGraph;
import io.ibemu.opensm.routing.Unroutable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;

/** The outcome of trying the engines of {@code routing_engine} in turn, with minhop as the last resort. */
public record Routing(SwitchGraph graph, String engine, Routes routes, List<Fallback> fallbacks) {
    private static final String KEY = "routing_engine";
    private static final String NO_FALLBACK = "no_fallback";

    /** Engines of OpenSM and of NVIDIA's build, which a real opensm.conf may list. */
    private static final Set<String> NOT_MODELLED = Set.of(
            "dnup",
            "lash",
            "dor",
            "torus-2qos",
            "nue",
            "ar_updn",
            "ar_ftree",
            "ar_minhop",
            "ar_dor",
            "ar_torus",
            "dfp",
            "dfp2",
            "pqft",
            "kdor-hc",
            "chain");

    public static Routing run(RoutingJob job) {
        Origin origin = job.options().origin(KEY);
        List<String> names = names(job.options());
        boolean mayFallBack = !names.removeAll(List.of(NO_FALLBACK));
        Map<String, RoutingEngine> engines = names.isEmpty() ? Map.of() : engines(names, origin);
        List<Fallback> fallbacks = new ArrayList<>();
        for (String name : names) {
            try {
                RoutingEngine engine = engines.get(name);
                if (engine == null) {
                    throw new Unroutable("ibemu does not model this engine, so the real fabric's routes will differ");
                }
                return done(
                        job,
                        engine.name(),
                        job.graph().size() == 0 ? new Routes(job.graph()) : engine.route(job),
                        fallbacks);
            } catch (Unroutable e) {
                fallbacks.add(new Fallback(name, String.valueOf(e.getMessage())));
            }
        }
        if (!mayFallBack && !fallbacks.isEmpty()) {
            Fallback last = fallbacks.get(fallbacks.size() - 1);
            throw new InputException(
                    origin,
                    last.engine() + " cannot route this fabric: " + last.reason()
                            + "; remove no_fallback, or choose another engine");
        }
        MinHop minHop = new MinHop();
        return done(job, minHop.name(), minHop.route(job), fallbacks);
    }

    private static Routing done(RoutingJob job, String engine, Routes routes, List<Fallback> fallbacks) {
        for (Fallback fallback : fallbacks) {
            job.notes()
                    .add(
                            job.options().origin(KEY),
                            fallback.engine() + " fell back to " + engine + ": " + fallback.reason());
        }
        if (!engine.equals("file") && job.options().text("lfts_file").isPresent()) {
            job.notes()
                    .add(
                            job.options().origin("lfts_file"),
                            "the tables of lfts_file are not used, since the engine is " + engine
                                    + "; set routing_engine=file");
        }
        return new Routing(job.graph(), engine, routes, List.copyOf(fallbacks));
    }

    private static List<String> names(Options options) {
        List<String> names = new ArrayList<>();
        Optional<String> list = options.text(KEY);
        if (list.isPresent()) {
            names.addAll(List.of(list.get().toLowerCase(Locale.ROOT).split("[,\\s]+")));
            names.removeAll(List.of(""));
        }
        return names;
    }

    private static Map<String, RoutingEngine> engines(List<String> wanted, Origin origin) {
        Map<String, RoutingEngine> engines = new LinkedHashMap<>();
        for (RoutingEngine engine : ServiceLoader.load(RoutingEngine.class)) {
            engines.putIfAbsent(engine.name().toLowerCase(Locale.ROOT), engine);
        }
        for (String name : wanted) {
            if (!engines.containsKey(name) && !NOT_MODELLED.contains(name)) {
                throw new InputException(
                        origin, "'" + name + "' is not a routing engine; " + Spelling.advice(name, engines.keySet()));
            }
        }
        return engines;
    }
}
