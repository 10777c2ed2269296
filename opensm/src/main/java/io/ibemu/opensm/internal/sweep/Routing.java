package io.ibemu.opensm.internal.sweep;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.module.Plugins;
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
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The outcome of trying the engines of {@code routing_engine} in turn, with minhop as the last resort. */
public record Routing(SwitchGraph graph, String engine, Routes routes, List<Fallback> fallbacks) {
    private static final String KEY = "routing_engine";
    private static final String NO_FALLBACK = "no_fallback";

    /** Engines of OpenSM and of NVIDIA's build, beside the others of the latter whose names start with {@code ar_}. */
    private static final List<String> NOT_MODELLED =
            List.of("dnup", "lash", "dor", "torus-2QoS", "nue", "dfp2", "pqft", "kdor-hc", "chain");

    /** Gets an engine's routes, by running it or in a cheaper way. */
    public interface Source {
        Routes route(RoutingEngine engine, RoutingJob job) throws Unroutable;
    }

    /** Routes a fabric. It is an error if the list comes to an engine that is not modelled, or ends without a route. */
    public static Routing run(RoutingJob job, Source source) {
        Origin origin = job.options().origin(KEY);
        Map<String, RoutingEngine> engines = job.options().text(KEY).isEmpty() ? Map.of() : checkedEngines();
        List<String> names = names(job.options(), engines.keySet());
        boolean mayFallBack = !names.removeAll(List.of(NO_FALLBACK));
        List<Fallback> fallbacks = new ArrayList<>();
        for (String name : names) {
            try {
                RoutingEngine engine = engines.get(name);
                if (engine == null && isNotModelled(name)) {
                    if (hasChoices(job.graph())) {
                        throw notModelled(name, fallbacks, origin);
                    }
                    job.notes()
                            .add(
                                    origin,
                                    "the engine " + name
                                            + " is not modelled, but this fabric has only one route between any two ports, so minhop gives the same");
                    engine = new MinHop();
                }
                if (engine == null) {
                    throw new Unroutable(
                            "OpenSM has no such engine; " + Spelling.advice(name, known(engines.keySet())));
                }
                return done(
                        job,
                        engine.name(),
                        job.graph().size() == 0 ? new Routes(job.graph()) : source.route(engine, job),
                        fallbacks);
            } catch (Unroutable e) {
                fallbacks.add(new Fallback(name, String.valueOf(e.getMessage())));
            }
        }
        if (!mayFallBack) {
            throw new InputException(
                    origin,
                    (fallbacks.isEmpty() ? "no engine is named" : cannotRoute(fallbacks))
                            + "; remove no_fallback, or choose another engine");
        }
        MinHop minHop = new MinHop();
        try {
            return done(job, minHop.name(), source.route(minHop, job), fallbacks);
        } catch (Unroutable e) {
            throw new IllegalStateException("minhop refuses no fabric", e);
        }
    }

    /** The same tables, on a fabric that has only lost or regained adapters. */
    public Routing keptFor(SwitchGraph swept) {
        return new Routing(swept, engine, routes, fallbacks);
    }

    private static boolean isNotModelled(String name) {
        return NOT_MODELLED.contains(name) || name.startsWith("ar_");
    }

    /** The switches of a sweep are all joined, so without a second route they have one link fewer than their number. */
    private static boolean hasChoices(SwitchGraph graph) {
        int linkEnds = IntStream.range(0, graph.size())
                .map(sw -> graph.linkPorts(sw).length)
                .sum();
        return linkEnds > 2 * Math.max(0, graph.size() - 1);
    }

    private static InputException notModelled(String name, List<Fallback> fallbacks, Origin origin) {
        return new InputException(
                origin,
                "the engine " + name
                        + " is not modelled; to use the tables that it has made, save them with dump_fts,"
                        + " and set routing_engine=file and lfts_file (they lack its SLs and adaptive choices)"
                        + (name.matches("lash|dor|torus-2QoS|nue|dnup")
                                ? ", or remove the setting and let a real OpenSM route, with 'ibemu run --external-sm'"
                                : "")
                        + (fallbacks.isEmpty() ? "" : ". It is next since " + cannotRoute(fallbacks)));
    }

    private static String cannotRoute(List<Fallback> fallbacks) {
        Fallback last = fallbacks.get(fallbacks.size() - 1);
        return last.engine() + " cannot route this fabric: " + last.reason();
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

    /** In an opensm.conf a name counts only as OpenSM spells it, and one that it does not know is skipped. */
    static List<String> names(Options options, Collection<String> engines) {
        List<String> names =
                new ArrayList<>(List.of(options.text(KEY).orElse("").split("[,\\s]+")));
        names.removeAll(List.of("", "="));
        if (!options.isFromFile(KEY)) {
            names.replaceAll(name -> spelled(name, engines, options.origin(KEY)));
        }
        return names;
    }

    private static String spelled(String name, Collection<String> engines, Origin origin) {
        String lower = name.toLowerCase(Locale.ROOT);
        return known(engines).stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .or(() -> Optional.of(lower).filter(Routing::isNotModelled))
                .orElseThrow(() -> new InputException(
                        origin, "'" + name + "' is not a routing engine; " + Spelling.advice(name, engines)));
    }

    private static List<String> known(Collection<String> engines) {
        return Stream.of(engines, NOT_MODELLED, List.of(NO_FALLBACK))
                .flatMap(Collection::stream)
                .toList();
    }

    static Plugins<RoutingEngine> engines() {
        return Plugins.load(RoutingEngine.class, RoutingEngine::name);
    }

    private static Map<String, RoutingEngine> checkedEngines() {
        Map<String, RoutingEngine> engines = new LinkedHashMap<>();
        engines().all().forEach(plugin -> engines.put(plugin.get().name(), CheckedEngine.of(plugin)));
        return engines;
    }
}
