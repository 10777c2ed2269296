package io.ibemu.harness.internal.cli.commands;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.harness.internal.cli.Subcommand;
import io.ibemu.harness.internal.cli.Syntax;
import io.ibemu.harness.internal.cli.Terminal;
import io.ibemu.harness.internal.results.format.Json;
import io.ibemu.harness.internal.results.format.PlainText;
import io.ibemu.harness.internal.results.format.TextTable;
import io.ibemu.opensm.PathFilter;
import io.ibemu.opensm.SubnetManager;
import io.ibemu.opensm.kapi.OpenSmModule;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code ibemu path}. */
public final class PathCommand implements Subcommand {
    private static final int LAST_QOS_CLASS = 0xFFF;

    private final SubnetArguments subnet = new SubnetArguments();
    private String slid = "";
    private String dlid = "";
    private @Nullable String mtu;
    private @Nullable String rate;
    private @Nullable String pkey;
    private @Nullable String sl;
    private @Nullable String serviceId;
    private @Nullable String qosClass;
    private Revision revision = Revision.CURRENT;
    private boolean json;

    @Override
    public void declare(Syntax syntax) {
        syntax.describe("Prints the PathRecord that OpenSM would give for two LIDs.");
        syntax.examples(
                "Examples:",
                "ibemu path cluster.topo --slid 1 --dlid 9 --set enable_quirks=TRUE",
                "ibemu path fat-tree:k=4 --slid 1 --dlid 9 --mtu =2048 --rate '>40' --json");
        subnet.declare(syntax);
        syntax.required("--slid", "N", "The source LID.", value -> slid = value);
        syntax.required("--dlid", "N", "The destination LID.", value -> dlid = value);
        syntax.option(
                "--mtu",
                "BYTE",
                String.class,
                "=2048, '>1024', '<4096' or max; or a byte as in saquery: 0x84.",
                value -> mtu = value);
        syntax.option("--rate", "BYTE", String.class, "Likewise, in Gb/s: =40, '>10' or 0x87.", value -> rate = value);
        syntax.option("--pkey", "N", String.class, "The partition.", value -> pkey = value);
        syntax.option("--sl", "N", String.class, "The service level.", value -> sl = value);
        syntax.option(
                "--service-id",
                "N",
                String.class,
                "For a QoS policy. rdma_cm's is 0x1060000 plus the port.",
                value -> serviceId = value);
        syntax.option(
                "--qos-class",
                "N",
                String.class,
                "For a QoS policy. rdma_cm's is the type of service, or 0.",
                value -> qosClass = value);
        syntax.option(
                "--revision",
                "NAME",
                Revision.class,
                "Of the Tavor quirk: before, patch or current (the default).",
                value -> revision = value);
        syntax.flag("--json", "Print JSON.", on -> json = on);
    }

    @Override
    public int run(Terminal terminal) {
        PathFilter filter = new PathFilter(
                mtu == null ? null : Bounds.mtu(mtu),
                rate == null ? null : Bounds.rate(rate),
                null,
                pkey == null ? null : (int) OpenSmModule.number("--pkey", pkey, 1, 0xFFFF),
                sl == null ? null : (int) OpenSmModule.number("--sl", sl, 0, PortQos.SLS - 1),
                false,
                serviceId == null ? null : OpenSmModule.unsigned("--service-id", serviceId),
                qosClass == null ? null : (int) OpenSmModule.number("--qos-class", qosClass, 0, LAST_QOS_CLASS));
        Notes notes = new Notes();
        SubnetManager sm = SubnetManager.start(subnet.topology(notes), subnet.options(notes), revision, notes);
        int from = lid(sm, "--slid", slid);
        int to = lid(sm, "--dlid", dlid);
        Optional<PathRecord> path = sm.path(from, to, filter);
        terminal.notes(notes.list());
        if (json) {
            terminal.out()
                    .print(Json.write(Json.object(
                            "records", path.map(PathCommand::fields).stream().toList(), "notes", notes.list())));
            return DONE;
        }
        terminal.out()
                .println(PlainText.line("From " + sm.port(from).orElseThrow() + " to "
                        + sm.port(to).orElseThrow()));
        if (path.isPresent()) {
            terminal.out().print(table(path.get()));
        } else {
            terminal.out()
                    .print(
                            sm.path(from, to, PathFilter.ANY)
                                    .map(any -> "No path meets the query. With nothing asked, the answer is:\n"
                                            + table(any))
                                    .orElse(
                                            "No path: there is no route, the two share no partition that their QoS level allows, or their SL is dropped on the way.\n"));
        }
        return DONE;
    }

    private static int lid(SubnetManager sm, String flag, String text) {
        int lid = (int) OpenSmModule.number(flag, text, 1, Subnet.FIRST_MULTICAST_LID - 1);
        if (sm.port(lid).isEmpty()) {
            throw new InputException(
                    Origin.of(flag),
                    "no port has LID " + text + "; the highest is " + sm.graph().maxLid()
                            + ", and 'ibemu route' lists them all");
        }
        return lid;
    }

    private static Map<String, Object> fields(PathRecord path) {
        return Json.object(
                "slid",
                path.slid(),
                "dlid",
                path.dlid(),
                "mtu",
                path.mtuBytes(),
                "rate",
                path.rateGbps(),
                "sl",
                path.sl(),
                "pkey",
                path.pkey(),
                "pkt_life",
                path.packetLife());
    }

    private static TextTable table(PathRecord path) {
        TextTable table = new TextTable("SLID", "DLID", "MTU", "Gb/s", "SL", "P_Key", "Packet life");
        table.add(
                String.valueOf(path.slid()),
                String.valueOf(path.dlid()),
                String.valueOf(path.mtuBytes()),
                Quantities.formatExactly(path.rateGbps()),
                String.valueOf(path.sl()),
                "0x%04x".formatted(path.pkey()),
                String.valueOf(path.packetLife()));
        return table;
    }
}
