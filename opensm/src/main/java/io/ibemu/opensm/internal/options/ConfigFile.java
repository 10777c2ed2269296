package io.ibemu.opensm.internal.options;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.core.kapi.text.TextFile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads the lines of an {@code opensm.conf} as OpenSM does, with a note for each that does not do what it seems to. */
public final class ConfigFile {
    /** OpenSM reads what comes after this as another line. */
    private static final int LONGEST_LINE = 1022;

    private static final int UNKNOWN_KEYS_NAMED = 8;

    private static final List<String> QOS_POLICY_SECTIONS =
            List.of("port-groups", "qos-setup", "qos-levels", "qos-match-rules", "qos-ulps");

    /** Takes a setting, whose value is as OpenSM understands it. */
    @FunctionalInterface
    public interface Sink {
        void set(String key, String value, Origin origin);
    }

    private final Sink sink;
    private final Notes notes;
    private final boolean isOf2006;
    private final Map<String, Origin> unknown = new LinkedHashMap<>();
    private boolean sawOption;
    private boolean namesEngine;
    private @Nullable Origin firstAdaptiveKey;

    private ConfigFile(TextFile file, Sink sink, Notes notes) {
        this.sink = sink;
        this.notes = notes;
        isOf2006 = file.name().contains(".opts");
    }

    /** Gives the settings in order. A file of another kind is an error, and so is a value whose effect is not known. */
    public static void read(TextFile file, Sink sink, Notes notes) {
        ConfigFile reader = new ConfigFile(file, sink, notes);
        file.forEachLine(reader::readLine);
        if (file.text().isBlank()) {
            notes.add(Origin.of(file.name()), "is empty, so OpenSM's defaults hold");
        }
        if (reader.firstAdaptiveKey != null) {
            reader.readAsNvidias(reader.firstAdaptiveKey);
        } else {
            reader.noteUnknownKeys();
        }
    }

    /** Whether a file is a {@code partitions.conf}, and sets no option. */
    public static boolean holdsPartitions(TextFile file) {
        List<String> lines =
                file.text().lines().map(line -> line.split("#", 2)[0].strip()).toList();
        return lines.stream().anyMatch(line -> line.endsWith(";"))
                && lines.stream().anyMatch(line -> line.contains("=") && line.contains(":"))
                && lines.stream().noneMatch(line -> OtherKeys.isKnown(line.split("\\s", 2)[0]));
    }

    private void readLine(String line, Origin origin) {
        String text = line.split("#", 2)[0].strip();
        String[] words = text.split("[ \t]+", 2);
        String name = isOf2006 || words[0].equals("dimn_ports_file") ? OtherKeys.presentName(words[0]) : words[0];
        String value = Values.unquoted(words.length > 1 ? words[1] : "");
        Optional<Key> key = Key.named(name);
        if (firstAdaptiveKey == null && name.startsWith("ar_")) {
            firstAdaptiveKey = origin;
        }
        if (key.isPresent()) {
            sawOption = true;
            namesEngine |= key.get() == Key.ROUTING_ENGINE;
            if (text.length() > LONGEST_LINE) {
                throw new InputException(
                        origin, "OpenSM cuts a line after " + LONGEST_LINE + " characters; make this one shorter");
            }
            understood(key.get(), value, origin).ifPresent(meant -> sink.set(name, meant, origin));
        } else if (OtherKeys.isKnown(name)) {
            sawOption = true;
            sink.set(name, value, origin);
        } else if (isOf2006 && name.equals("no_qos")) {
            sawOption = true;
            sink.set("qos", value.equals("TRUE") ? "FALSE" : "TRUE", origin);
        } else if (OtherKeys.isOfEngine(name) && !value.isEmpty()) {
            sink.set(name.toLowerCase(Locale.ROOT), value, origin);
        } else if (!text.isEmpty()) {
            drop(text, words[0], origin);
        }
    }

    private void drop(String text, String firstWord, Origin origin) {
        String[] words = text.split("[\\s=:]+", 2);
        String meant = OtherKeys.presentName(words[0].toLowerCase(Locale.ROOT).replace('-', '_'));
        String value = words.length > 1 ? words[1] : "";
        if (meant.equals("no_qos")) {
            meant = "qos";
            value = value.equalsIgnoreCase("TRUE") ? "FALSE" : "TRUE";
        }
        if (OtherKeys.isKnown(meant)) {
            sawOption = true;
            notes.add(origin, "OpenSM has no key '" + firstWord + "', and drops this line; " + advice(meant, value));
        } else {
            unknown.putIfAbsent(firstWord, origin);
        }
    }

    /** Empty where OpenSM drops the line, so that an earlier value stays. */
    private Optional<String> understood(Key key, String value, Origin origin) {
        return switch (key.kind()) {
            case FLAG -> Optional.of(flag(key, value, origin));
            case NUMBER, BYTE, LIFETIME, NIBBLE -> number(key, value, origin);
            case HIGH_LIMIT -> Optional.of(highLimit(key, value, origin));
            case TEXT -> Optional.of(value);
            case FILE -> Optional.of(fileName(key, value, origin));
            case ARBITRATION -> Optional.of(table(key, value, origin, text -> QosText.ofTurns(QosText.turns(text))));
            case SL_TO_VL -> Optional.of(table(key, value, origin, text -> QosText.ofVls(QosText.vls(text))));
            case PORT_MASK, GAPS -> Optional.of(key.checked(value, origin));
            case BY_SL -> ofOneSl(key, value, origin);
        };
    }

    private Optional<String> ofOneSl(Key key, String value, Origin origin) {
        if (!value.matches("[^\\s,]+\\s+[^\\s,]+")) {
            notes.add(
                    origin,
                    "OpenSM cannot read '" + value + "' as " + key
                            + ", and drops this line; write an SL and its value");
            return Optional.empty();
        }
        return Optional.of(key.checked(value, origin));
    }

    private String flag(Key key, String value, Origin origin) {
        if (value.equals("TRUE")) {
            return value;
        }
        if (!bare(value).equalsIgnoreCase("FALSE")) {
            notes.add(
                    origin,
                    "OpenSM takes '" + value + "' for FALSE, as it does all but TRUE; to turn it on, "
                            + advice(key.toString(), "TRUE"));
        }
        return "FALSE";
    }

    private Optional<String> number(Key key, String value, Origin origin) {
        CNumber number = CNumber.at(value, 0);
        String range = "write a number from 0 to " + key.max();
        if (!number.fills(value) || !number.isAtMost(Math.max(key.max(), 0xFF))) {
            notes.add(
                    origin,
                    "OpenSM cannot read '" + value + "' as " + key + ", and drops this line; "
                            + (value.startsWith("=") ? advice(key.toString(), value) : range));
            return Optional.empty();
        }
        if (number.isAtMost(key.max())) {
            return Optional.of(value);
        }
        if (key == Key.SUBNET_TIMEOUT) {
            throw new InputException(origin, key + " " + value + " does not fit a port's five bits; " + range);
        }
        String taken = key.kind() == Key.Kind.LIFETIME || key.kind() == Key.Kind.NIBBLE
                ? String.valueOf(number.value() & key.max())
                : key.defaultValue();
        notes.add(origin, "OpenSM takes " + key + " " + value + " for " + taken + "; " + range);
        return Optional.of(taken);
    }

    private String highLimit(Key key, String value, Origin origin) {
        CNumber number = CNumber.at(value, 0);
        int limit = (int) number.value();
        if (!number.fills(value) || limit > key.max()) {
            notes.add(
                    origin,
                    "OpenSM takes " + key + " '" + value + "' for " + (limit > key.max() ? "unset" : limit) + "; "
                            + (value.startsWith("=")
                                    ? advice(key.toString(), value)
                                    : "write a number from 0 to " + key.max()));
        }
        return limit < 0 || limit > key.max() ? key.defaultValue() : String.valueOf(limit);
    }

    private String fileName(Key key, String value, Origin origin) {
        if (value.startsWith("=")) {
            throw new InputException(
                    origin, "OpenSM takes the '=' for a part of the file's name; " + advice(key.toString(), value));
        }
        return value;
    }

    private String table(Key key, String value, Origin origin, UnaryOperator<String> asOpenSmReads) {
        if (value.equals(Setting.UNSET)) {
            return value;
        }
        String taken = asOpenSmReads.apply(value);
        if (!isReadAs(key, value, taken)) {
            notes.add(
                    origin,
                    "OpenSM reads this " + key + " as " + taken + "; write "
                            + (key.kind() == Key.Kind.ARBITRATION
                                    ? "pairs of a VL to 14 and a weight to 255, as in 0:64,1:32"
                                    : "16 VLs from 0 to 15, with only commas between them"));
        }
        return taken;
    }

    private static boolean isReadAs(Key key, String value, String taken) {
        try {
            return key.checked(value, Origin.NONE).equals(taken);
        } catch (InputException e) {
            return false;
        }
    }

    /** Only NVIDIA's build has keys for adaptive routing. It has many more of its own, and another default engine. */
    private void readAsNvidias(Origin origin) {
        unknown.entrySet().stream()
                .findFirst()
                .ifPresent(first -> notes.add(
                        first.getValue(),
                        "passed over the keys of NVIDIA's build that are not modelled: " + first.getKey()
                                + (unknown.size() > 1 ? " and " + (unknown.size() - 1) + " more" : "")));
        if (!namesEngine) {
            sink.set(Key.ROUTING_ENGINE.toString(), "ar_updn", origin);
        }
    }

    private void noteUnknownKeys() {
        int named = 0;
        for (Map.Entry<String, Origin> entry : unknown.entrySet()) {
            String key = entry.getKey();
            if (!sawOption && QOS_POLICY_SECTIONS.contains(key)) {
                throw new InputException(
                        entry.getValue(),
                        "this is a QoS policy, not an opensm.conf. Set qos to TRUE, and qos_policy_file to this file");
            }
            if (!sawOption) {
                throw new InputException(
                        entry.getValue(),
                        "no line of this file sets an OpenSM option; is it an opensm.conf? For '" + key + "', "
                                + Spelling.advice(key, OtherKeys.withModelledKeys()));
            }
            if (named++ == UNKNOWN_KEYS_NAMED) {
                notes.add(
                        entry.getValue(),
                        "OpenSM 3.3.23 also drops '" + key + "' and " + (unknown.size() - named)
                                + " more keys that it does not know");
                return;
            }
            notes.add(
                    entry.getValue(),
                    "'" + key + "' is not an option of OpenSM 3.3.23, which drops this line"
                            + Spelling.nearest(key, OtherKeys.withModelledKeys())
                                    .filter(near -> Math.abs(near.length() - key.length()) <= 2)
                                    .map(near -> "; did you mean '" + near + "'?")
                                    .orElse(""));
        }
    }

    /** The line that would do what a user meant. */
    private static String advice(String key, String value) {
        boolean isFlag = Key.named(key).filter(k -> k.kind() == Key.Kind.FLAG).isPresent();
        return "write '" + key + " " + (isFlag ? bare(value).toUpperCase(Locale.ROOT) : bare(value)) + "'";
    }

    private static String bare(String value) {
        return value.startsWith("=") ? value.substring(1).strip() : value;
    }
}
