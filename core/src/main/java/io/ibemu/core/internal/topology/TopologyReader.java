package io.ibemu.core.internal.topology;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.internal.text.LineCursor;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.core.topology.Topology;
import java.util.List;

/** Finds the topology in a file, among whatever else a terminal showed. */
public final class TopologyReader implements TextFile.LineReader {
    private static final char ESCAPE = 0x1B;

    /** How the headings of {@code -g} and the progress lines of {@code -s} start. */
    private static final List<String> HEADINGS = List.of("Chassis", "Non-Chassis", "Hostname:", "DR path");

    /** Text that gives away a file which is easily taken for a topology, and what that file is. */
    private static final String[][] OTHER_FILES = {
        {"Unicast lids", "forwarding tables (ibroute, dump_fts or opensm-lfts.dump)"},
        {"==(", "iblinkinfo output"},
        {"\" base port 0", "ibswitches or ibnodes output"},
        {" ports 1 \"", "ibhosts or ibnodes output"},
        {" ports 2 \"", "ibhosts or ibnodes output"},
        {"Physical state:", "ibstat output"},
        {"[[workload]]", "a scenario"},
        {"routing_engine", "an opensm.conf"},
    };

    private final Survey survey = new Survey();
    private final Damage damage = new Damage();
    private final RecordFormat records = new RecordFormat(survey, damage);
    private final PortListFormat portList = new PortListFormat(survey);
    private Origin firstLine = Origin.NONE;
    private Origin lastLine = Origin.NONE;
    private String firstText = "";

    private TopologyReader() {}

    public static Topology read(TextFile file, Notes notes) {
        TopologyReader reader = new TopologyReader();
        file.forEachLine(reader);
        if (reader.survey.entries.isEmpty()) {
            throw reader.notATopology(file);
        }
        Topology topology = new Assembly(reader.survey, reader.damage, notes).topology(reader.lastLine);
        reader.damage.reportTo(notes);
        return topology;
    }

    @Override
    public void read(String raw, Origin origin) {
        String line = raw.indexOf(ESCAPE) < 0 ? raw : raw.replaceAll("\\e\\[[0-9;?]{0,32}[A-Za-z]", "");
        if (firstText.isEmpty()) {
            firstText = line;
            firstLine = origin;
        }
        lastLine = origin;
        if (records.read(line, origin) || portList.read(line, origin) || isHeading(line)) {
            return;
        }
        if (line.contains("DR path") || line.startsWith("ibwarn:")) {
            damage.add(
                    origin,
                    "ibnetdiscover reported an error, so it may have missed nodes: " + LineCursor.excerpt(line));
        } else if (looksLikeData(line)) {
            damage.skipped(origin, line);
        }
    }

    private static boolean isHeading(String line) {
        return HEADINGS.stream().anyMatch(new LineCursor(line, 0)::take);
    }

    /** Tells a damaged line from a prompt or a remark. */
    private boolean looksLikeData(String line) {
        LineCursor cursor = new LineCursor(line, 0);
        boolean amongRecords = !survey.entries.isEmpty();
        return line.contains("0x")
                || (amongRecords && line.indexOf('"') >= 0)
                || (cursor.take('[') && cursor.decimal() >= 0);
    }

    private InputException notATopology(TextFile file) {
        String advice = "; give the output of ibnetdiscover";
        if (firstText.isEmpty()) {
            return new InputException(Origin.of(file.name()), "the file is empty" + advice);
        }
        for (String[] other : OTHER_FILES) {
            if (file.text().contains(other[0])) {
                return new InputException(firstLine, "this looks like " + other[1] + ", not a topology" + advice);
            }
        }
        if (file.text().contains("Topology file")) {
            return new InputException(lastLine, "cut short before its first node; save ibnetdiscover's output again");
        }
        return new InputException(
                firstLine,
                "not a topology: it starts with " + LineCursor.excerpt(firstText) + " and has no Switch or Ca line"
                        + advice);
    }
}
