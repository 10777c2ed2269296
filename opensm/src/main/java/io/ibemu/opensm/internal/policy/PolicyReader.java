package io.ibemu.opensm.internal.policy;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.kapi.mad.Codes;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.topology.Port;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Gives the blocks of a policy file their meaning. */
final class PolicyReader {
    /** That of 600 Gb/s, the last that OpenSM 3.3.23 knows. */
    private static final int LAST_RATE = 22;

    private static final int LONGEST_LIFE = 31;
    private static final int LAST_PORT_OF_A_SCOPE = 127;

    private final Members members;
    private final Notes notes;
    private final Map<String, Predicate<Port>> groups = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Level> levels = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    PolicyReader(Members members, Notes notes) {
        this.members = members;
        this.notes = notes;
    }

    /** Match rules come before those of {@code qos-ulps}, wherever they stand, and a level DEFAULT before its default. */
    QosPolicy read(Block file) throws Rejection {
        for (Block group : file.blocks("port-group")) {
            define(groups, group, members.of(group));
        }
        for (Block level : file.blocks("qos-level")) {
            define(levels, level, level(level));
        }
        checkSetup(file);
        List<Rule> rules = new ArrayList<>();
        for (Block rule : file.blocks("qos-match-rule")) {
            rules.add(rule(rule));
        }
        Rule last = null;
        for (Block ulps : file.blocks("qos-ulps")) {
            for (Field line : ulps.fields()) {
                Rule rule = UlpRules.of(line, members);
                if (line.keyword().equals("default:")) {
                    last = rule;
                } else {
                    rules.add(rule);
                }
            }
        }
        Level usual = levels.get("default");
        last = usual == null ? last : Rule.always(usual);
        if (last == null) {
            throw new Rejection(
                    file.origin(), "there is no default; add a qos-level named DEFAULT, or 'default : 0' in qos-ulps");
        }
        rules.add(last);
        return new QosPolicy(rules);
    }

    private <T> void define(Map<String, T> known, Block block, T meaning) throws Rejection {
        Field name = block.required("name:");
        if (known.putIfAbsent(name.name(), meaning) != null) {
            notes.add(
                    name.origin(),
                    "an earlier " + block.name() + " is called '" + name.name() + "', and only that counts");
        }
    }

    private static Level level(Block level) throws Rejection {
        Optional<Field> mtu = level.find("mtu-limit:");
        Optional<Field> rate = level.find("rate-limit:");
        Optional<Field> life = level.find("packet-life:");
        return new Level(
                unchecked(level.required("sl:"), PortQos.SLS - 1),
                mtu.isEmpty()
                        ? Level.OPEN
                        : Codes.mtuBytes(mtu.get()
                                .lastNumber(
                                        1,
                                        Codes.LARGEST_INFINIBAND_MTU,
                                        "write the code 4 for 2048 bytes, or 5 for 4096")),
                rate.isEmpty()
                        ? Level.OPEN
                        : Codes.rateGbps(rate.get()
                                .lastNumber(
                                        Codes.FIRST_RATE,
                                        LAST_RATE,
                                        "write the code 3 for 10 Gb/s, 7 for 40, or 16 for 100")),
                life.map(field -> unchecked(field, LONGEST_LIFE)).orElse(Level.OPEN),
                level.ranges("pkey:").asPkeys());
    }

    /** OpenSM takes any number here, and then gives no path or one that no host can use. */
    private static int unchecked(Field field, int most) {
        long number = field.lastNumber();
        if (number < 0 || number > most) {
            throw new InputException(
                    field.origin(),
                    field.keyword() + " " + Long.toUnsignedString(number) + " is out of range; give 0 to " + most);
        }
        return (int) number;
    }

    private Rule rule(Block rule) throws Rejection {
        Field level = rule.required("qos-level-name:");
        return new Rule(
                groups(rule, "source:"),
                groups(rule, "destination:"),
                rule.ranges("service-id:"),
                rule.ranges("qos-class:"),
                rule.ranges("pkey:").asPkeys(),
                lookUp(levels, "qos-level", level.name(), level));
    }

    private List<Predicate<Port>> groups(Block rule, String keyword) throws Rejection {
        List<Predicate<Port>> found = new ArrayList<>();
        for (Field field : rule.all(keyword)) {
            for (String name : field.names()) {
                found.add(lookUp(groups, "port-group", name, field));
            }
        }
        return found;
    }

    private static <T> T lookUp(Map<String, T> known, String kind, String name, Field field) throws Rejection {
        T found = known.get(name);
        if (found == null) {
            throw new Rejection(
                    field.origin(),
                    "no " + kind + " is called '" + name + "'; "
                            + (known.isEmpty() ? "define it" : Spelling.advice(name, known.keySet())));
        }
        return found;
    }

    /** OpenSM checks these tables, and then never uses them. */
    private void checkSetup(Block file) throws Rejection {
        List<Block> scopes = new ArrayList<>(file.blocks("vlarb-scope"));
        for (Block scope : file.blocks("sl2vl-scope")) {
            scopes.add(scope);
            if (!scope.required("sl2vl-table:").ranges().isAtMost(PortQos.VL15)
                    || !scope.ranges("from:").isAtMost(LAST_PORT_OF_A_SCOPE)
                    || !scope.ranges("to:").isAtMost(LAST_PORT_OF_A_SCOPE)) {
                throw new Rejection(scope.origin(), "this scope has a VL above 15 or a port above 127; correct it");
            }
        }
        for (Block scope : scopes) {
            scope.required("group:", "across:", "across-from:", "across-to:");
            notes.add(scope.origin(), "OpenSM ignores qos-setup; set qos_sl2vl and qos_vlarb_* in opensm.conf");
        }
    }
}
