package io.ibemu.harness.internal.cli.commands;

import io.ibemu.core.InputException;
import io.ibemu.core.Inputs;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.cli.Subcommand;
import io.ibemu.harness.internal.cli.Syntax;
import io.ibemu.harness.internal.cli.Terminal;
import io.ibemu.harness.internal.input.measured.Measurement;
import io.ibemu.harness.internal.input.measured.Outputs;
import io.ibemu.harness.internal.results.files.OutputFile;
import io.ibemu.harness.internal.results.files.Overwrite;
import io.ibemu.harness.internal.studies.fit.Base;
import io.ibemu.harness.internal.studies.fit.Fit;
import io.ibemu.harness.internal.studies.fit.FitReport;
import io.ibemu.harness.internal.studies.fit.Fitter;
import io.ibemu.verbs.kapi.profile.DeviceProfiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code ibemu fit}: a device profile from the user's own measurements. */
public final class FitCommand implements Subcommand {
    private static final String OUT = "--out";

    private final List<String> outputs = new ArrayList<>();
    private String device = "";
    private @Nullable String link;
    private String out = "";
    private boolean force;
    private boolean json;

    @Override
    public void declare(Syntax syntax) {
        syntax.describe(
                "Makes a device profile from the saved output of perftest or OSU between two of your hosts. It fits the"
                        + " constants that those outputs determine, and prints the error before and after.");
        syntax.examples(
                "Examples:",
                "ibemu fit write_bw.txt osu.txt --device connectx-6 --link 2xHDR --out ours.profile",
                "ibemu run --set hosts.device=ours.profile -- osu_bw");
        syntax.operands(
                "OUTPUT",
                "What ib_write_bw, ib_read_bw, ib_send_bw, their _lat twins, osu_latency, osu_bw, osu_bibw or osu_mbw_mr printed, banners and all.",
                outputs);
        syntax.required(
                "--device", "BASE", "The profile to start from: a built-in one, or a file.", value -> device = value);
        syntax.option(
                "--link",
                "RATE",
                String.class,
                "The link of both hosts, such as 4xEDR. Default: the base's, or a slower one that the figures just fill.",
                value -> link = value);
        syntax.required(OUT, "PROFILE", "The file to write.", value -> out = value);
        syntax.flag("--force", "Replaces an earlier file, but never an input.", on -> force = on);
        syntax.flag("--json", "Prints the constants and every figure as JSON.", on -> json = on);
    }

    @Override
    public int run(Terminal terminal) {
        if (outputs.isEmpty()) {
            throw new InputException(
                    Origin.NONE, "name the files that hold the output of perftest or OSU, or '-' for standard input");
        }
        Inputs inputs = new Inputs();
        Notes notes = new Notes();
        Base base = Base.of(device, link, inputs);
        List<Measurement> tables =
                Outputs.read(outputs.stream().map(Path::of).distinct().toList(), inputs, notes);
        Fit fit;
        try (OutputFile file = new OutputFile(Path.of(out), new Overwrite(force, inputs), OUT)) {
            fit = Fitter.fit(tables, base, notes);
            file.stream().write(FitReport.profile(fit).getBytes(StandardCharsets.UTF_8));
            file.seal();
            file.publish();
        } catch (IOException e) {
            throw OutputFile.unwritable(Path.of(out), OUT, e);
        } finally {
            terminal.notes(notes.list());
        }
        terminal.out()
                .print(
                        json
                                ? FitReport.json(fit, notes.list())
                                : FitReport.text(fit, DeviceProfiles.isFile(out) ? out : "./" + out));
        return DONE;
    }
}
