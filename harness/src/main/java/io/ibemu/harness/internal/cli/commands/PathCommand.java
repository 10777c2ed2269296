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
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ibemu path}. */
@Command(
        description = "Prints the PathRecord that OpenSM would give for two LIDs.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  ibemu path cluster.topo --slid 1 --dlid 9 --set enable_quirks=TRUE",
            "  ibemu path fat-tree:k=4 --slid 1 --dlid 9 --mtu =2048 --rate '>40' --json"
        })
public final class PathCommand implements Subcommand {
    @Mixin
    SubnetArguments subnet = new SubnetArguments();

    @Option(names = "--slid", required = true, paramLabel = "N", description = "The source LID.")
    String slid = "";

    @Option(names = "--dlid", required = true, paramLabel = "N", description = "The destination LID.")
    String dlid = "";

    @Option(
            names = "--mtu",
            paramLabel = "BYTE",
            description = "=2048, '>1024', '<4096' or max; or a byte as in saquery: 0x84.")
    @Nullable
    String mtu;

    @Option(names = "--rate", paramLabel = "BYTE", description = "Likewise, in Gb/s: =40, '>10' or 0x87.")
    @Nullable
    String rate;

    @Option(names = "--pkey", paramLabel = "N", description = "The partition.")
    @Nullable
    String pkey;

    @Option(names = "--sl", paramLabel = "N", description = "The service level.")
    @Nullable
    String sl;

    @Option(
            names = "--revision",
            paramLabel = "NAME",
            description = "Of the Tavor quirk: before, patch or current (the default).")
    Revision revision = Revision.CURRENT;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    public int run(Terminal terminal) {
        PathFilter filter = new PathFilter(
                mtu == null ? null : Bounds.mtu(mtu),
                rate == null ? null : Bounds.rate(rate),
                null,
                pkey == null ? null : (int) OpenSmModule.number("--pkey", pkey, 1, 0xFFFF),
                sl == null ? null : (int) OpenSmModule.number("--sl", sl, 0, PortQos.SLS - 1),
                false);
        Notes notes = new Notes();
        SubnetManager sm = SubnetManager.start(subnet.topology(notes), subnet.options(notes), revision, notes);
        terminal.notes(notes.list());
        int from = lid(sm, "--slid", slid);
        int to = lid(sm, "--dlid", dlid);
        Optional<PathRecord> path = sm.path(from, to, filter);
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
                                            "No path: there is no route, the two share no partition, or their SL is dropped on the way.\n"));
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
