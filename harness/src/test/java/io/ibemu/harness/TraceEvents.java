package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.Strictness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** A trace, read as Perfetto reads it. Reading one checks what Perfetto would otherwise drop or misplace. */
final class TraceEvents {
    /** A slice, an instant or a counter's value. A counter's name is that of its value. */
    record Event(String host, String track, String phase, String name, long startNs, long endNs, JsonObject args) {
        long get(String detail) {
            return args.get(detail).getAsLong();
        }
    }

    /** In order of time, and ties as written. */
    final List<Event> all = new ArrayList<>();

    TraceEvents(Path file) throws IOException {
        Gson strict = new GsonBuilder().setStrictness(Strictness.STRICT).create();
        Map<Integer, String> names = new HashMap<>();
        for (JsonElement element :
                strict.fromJson(Files.readString(file), JsonObject.class).getAsJsonArray("traceEvents")) {
            JsonObject event = element.getAsJsonObject();
            String phase = event.get("ph").getAsString();
            String name = event.get("name").getAsString();
            int thread = event.get("tid").getAsInt();
            JsonObject args = event.has("args") ? event.getAsJsonObject("args") : new JsonObject();
            if (phase.equals("M")) {
                assertThat(names.put(thread, args.get("name").getAsString())).isNull();
                continue;
            }
            String host = Objects.requireNonNull(names.get(event.get("pid").getAsInt()));
            long startNs = ns(event, "ts");
            long endNs = startNs + (phase.equals("X") ? ns(event, "dur") : 0);
            all.add(
                    phase.equals("C")
                            ? new Event(
                                    host, name, phase, args.keySet().iterator().next(), startNs, endNs, args)
                            : new Event(
                                    host,
                                    Objects.requireNonNull(names.get(thread)),
                                    phase,
                                    name,
                                    startNs,
                                    endNs,
                                    args));
        }
        all.sort(Comparator.comparingLong(Event::startNs));
        Map<List<String>, Long> endsNs = new HashMap<>();
        for (Event event : all) {
            if (event.phase.equals("X")) {
                Long earlierNs = endsNs.put(List.of(event.host, event.track), event.endNs);
                if (event.endNs < event.startNs || (earlierNs != null && earlierNs > event.startNs)) {
                    throw new AssertionError(event + " is backwards, or overlaps a slice that ends at " + earlierNs);
                }
            }
        }
    }

    /** Those of a host whose track and name fit two regular expressions. */
    List<Event> of(String host, String track, String name) {
        Pattern tracks = Pattern.compile(track);
        Pattern names = Pattern.compile(name);
        return all.stream()
                .filter(event -> event.host.equals(host)
                        && tracks.matcher(event.track).matches()
                        && names.matcher(event.name).matches())
                .toList();
    }

    /** The events that speak of the run as a whole. */
    List<Event> marks(String name) {
        return of("ibemu run", "time", name);
    }

    List<String> hosts() {
        return all.stream()
                .map(Event::host)
                .distinct()
                .filter(host -> !host.equals("ibemu run"))
                .toList();
    }

    private static long ns(JsonObject event, String field) {
        return event.get(field).getAsBigDecimal().movePointRight(3).longValueExact();
    }
}
