package io.ibemu.harness.internal.results.trace;

import com.google.gson.stream.JsonWriter;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.results.format.PlainText;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes the Trace Event Format, an event to a line, and never more than its limit. Hosts are its processes, and tracks its
 * threads. Its times are microseconds, here to the nanosecond, which is as fine as Perfetto reads them.
 */
final class TraceWriter {
    private static final String HEAD = "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[";
    private static final String TAIL = "\n]}\n";
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int MICROSECOND_DIGITS = 3;

    /** One part in so many of the limit is kept for the events that end the trace. */
    private static final int RESERVE_SHARE = 64;

    /** A process or a thread, which is announced with its first event. Perfetto needs all their numbers to differ. */
    static final class Row {
        private final @Nullable Row process;
        private final String name;
        private int id;

        /** @param process null for a process itself */
        Row(@Nullable Row process, String name) {
            this.process = process;
            this.name = PlainText.line(name);
        }

        private Row process() {
            return process == null ? this : process;
        }
    }

    @FunctionalInterface
    private interface Fields {
        void write(JsonWriter json) throws IOException;
    }

    private final long reserveBytes;
    private final StringWriter line = new StringWriter();

    /** What comes before there is a file. */
    private final ByteArrayOutputStream early = new ByteArrayOutputStream();

    private OutputStream out = early;
    private long roomBytes;
    private long events;
    private int rows;
    private boolean hasOverflowed;
    private @Nullable IOException failure;

    TraceWriter(long limitBytes) {
        reserveBytes = limitBytes / RESERVE_SHARE;
        roomBytes = limitBytes - reserveBytes - HEAD.length() - TAIL.length();
    }

    void streamTo(OutputStream file) throws IOException {
        out = new BufferedOutputStream(file, BUFFER_BYTES);
        out.write(HEAD.getBytes(StandardCharsets.UTF_8));
        early.writeTo(out);
        early.reset();
    }

    /** Whether it has had to leave an event out. It then takes no more. */
    boolean isFull() {
        return hasOverflowed || failure != null;
    }

    /** Makes room, once, for the events that end the trace. */
    void openReserve() {
        roomBytes += reserveBytes;
        hasOverflowed = false;
    }

    long events() {
        return events;
    }

    void slice(Row thread, String name, long startPs, long endPs, Map<String, Object> details) {
        long startNs = startPs / Time.NANOSECOND;
        event("X", thread, name, details, json -> {
            json.name("ts").jsonValue(micros(startNs));
            json.name("dur").jsonValue(micros(endPs / Time.NANOSECOND - startNs));
        });
    }

    void instant(Row thread, String name, long timePs, Map<String, Object> details) {
        event("i", thread, name, details, at(timePs));
    }

    /** A counter belongs to a process, and Perfetto calls it by the event's name and that of its value. */
    void counter(Row thread, String name, long timePs, long value) {
        event("C", thread.process(), thread.name, Map.of(PlainText.line(name), value), at(timePs));
    }

    /** Ends the JSON, and throws what has gone wrong on the way. */
    void finish() throws IOException {
        if (failure != null) {
            throw failure;
        }
        out.write(TAIL.getBytes(StandardCharsets.UTF_8));
        out.flush();
    }

    private void announce(Row row) {
        if (row.id == 0) {
            row.id = ++rows;
            event("M", row, row.process == null ? "process_name" : "thread_name", Map.of("name", row.name), json -> {});
            row.id = isFull() ? 0 : row.id;
        }
    }

    private void event(String phase, Row row, String name, Map<String, Object> args, Fields times) {
        if (isFull()) {
            return;
        }
        announce(row.process());
        announce(row);
        line.getBuffer().setLength(0);
        line.write(events == 0 ? "\n" : ",\n");
        try {
            JsonWriter json = new JsonWriter(line).beginObject();
            json.name("ph")
                    .value(phase)
                    .name("pid")
                    .value(row.process().id)
                    .name("tid")
                    .value(row.id);
            times.write(json);
            json.name("name").value(PlainText.line(name));
            if (!args.isEmpty()) {
                writeArgs(json.name("args"), args);
            }
            json.endObject();
            append(line.toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            failure = e;
        }
    }

    private void append(byte[] event) throws IOException {
        hasOverflowed |= event.length > roomBytes;
        if (!isFull()) {
            out.write(event);
            roomBytes -= event.length;
            events++;
        }
    }

    private static void writeArgs(JsonWriter json, Map<String, Object> args) throws IOException {
        json.beginObject();
        for (Map.Entry<String, Object> arg : args.entrySet()) {
            json.name(arg.getKey());
            if (arg.getValue() instanceof String text) {
                json.value(PlainText.line(text));
            } else {
                json.jsonValue(arg.getValue().toString());
            }
        }
        json.endObject();
    }

    private static Fields at(long timePs) {
        return json -> json.name("ts").jsonValue(micros(timePs / Time.NANOSECOND));
    }

    private static String micros(long ns) {
        return BigDecimal.valueOf(ns, MICROSECOND_DIGITS).toPlainString();
    }
}
