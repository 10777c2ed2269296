package io.ibemu.harness.internal.studies.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import io.ibemu.core.InputException;
import io.ibemu.core.Inputs;
import io.ibemu.harness.Cli;
import io.ibemu.harness.Damage;
import io.ibemu.harness.Jvm;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.format.Csv;
import io.ibemu.harness.internal.results.format.ResultJson;
import io.ibemu.harness.internal.results.run.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SweepTest {
    static final String SCENARIO = """
            fabric.generate = "star:hosts=2"
            hosts.device = "connectx-5"
            [[workload]]
            name = "bw"
            command = "ib_write_bw -s 4096 -n 50"
            from = "node0"
            to = "node1"
            """;
    private static final String LINKS = "fabric.link=4xSDR,4xDDR";

    @TempDir
    Path folder;

    private Path scenario;
    private Path out;

    @BeforeEach
    void writeScenario() throws IOException {
        scenario = Files.writeString(folder.resolve("s.toml"), SCENARIO);
        out = folder.resolve("out");
    }

    private Cli sweep(Object... more) {
        return Cli.run(
                Stream.concat(Stream.of("sweep", scenario), Stream.of(more)).toArray());
    }

    private List<Path> results() throws IOException {
        try (Stream<Path> files = Files.list(out.resolve("runs"))) {
            return files.filter(file -> file.toString().endsWith(".json"))
                    .sorted()
                    .toList();
        }
    }

    private static JsonObject at(JsonObject json, String array, int index) {
        return json.getAsJsonArray(array).get(index).getAsJsonObject();
    }

    @Test
    void eachRunIsWhatRunGives() {
        JsonObject json = sweep("--vary", LINKS, "--vary", "hosts.cores=2,4", "--seed", 7, "--seeds", 2, "--json")
                .json();
        assertThat(json.getAsJsonArray("points")).hasSize(4);
        JsonObject point = at(json, "points", 2);
        assertThat(point.get("settings").toString()).isEqualTo("{\"fabric.link\":\"4xDDR\",\"hosts.cores\":\"2\"}");
        double[] gbps = new double[2];
        for (int i = 0; i < 2; i++) {
            JsonObject run = Cli.run(
                            "run",
                            scenario,
                            "--set=fabric.link=4xDDR",
                            "--set=hosts.cores=2",
                            "--seed",
                            7 + i,
                            "--json")
                    .json();
            assertThat(at(point, "runs", i).get("digest")).isEqualTo(run.get("digest"));
            gbps[i] = at(at(run, "workloads", 0), "rows", 0).get("gbps").getAsDouble();
        }
        JsonObject spread = at(point, "rows", 0).getAsJsonObject("figures").getAsJsonObject("gbps");
        assertThat(spread.get("mean").getAsDouble()).isCloseTo((gbps[0] + gbps[1]) / 2, within(1e-9));
        assertThat(spread.get("sd").getAsDouble()).isCloseTo(Math.abs(gbps[0] - gbps[1]) / Math.sqrt(2), within(1e-9));
    }

    @Test
    void resumesWithOnlyTheMissingAndDamagedRuns() throws IOException {
        Cli first = sweep("--vary", LINKS, "--out", out);
        List<Path> results = results();
        assertThat(results).hasSize(6);
        for (Path result : results) {
            Files.setLastModifiedTime(result, FileTime.fromMillis(0));
        }
        Files.delete(results.get(0));
        Files.writeString(results.get(1), "{\"format\": 1, \"se");
        Files.writeString(results.get(2), Files.readString(results.get(2)).replaceFirst("\"gbps\": ", "$01"));
        Files.copy(results.get(4), results.get(3), StandardCopyOption.REPLACE_EXISTING);
        Files.writeString(scenario, "# A comment changes no result.\n" + SCENARIO);

        Cli second = sweep("--vary", LINKS, "--out", out);
        assertThat(second.err()).contains("2 of 6 runs are already in");
        assertThat(second.out()).isEqualTo(first.out()).contains("4xSDR", "4xDDR");
        assertThat(results())
                .filteredOn(result -> result.toFile().lastModified() > 0)
                .isEqualTo(results.subList(0, 4));
    }

    @Test
    void anotherSweepNeedsForceAndReusesWhatItCan() throws IOException {
        sweep("--vary", LINKS, "--out", out);
        String table = Files.readString(out.resolve("sweep.csv"));
        Cli refused = sweep("--vary", LINKS + ",4xQDR", "--out", out);
        assertThat(refused.exitCode()).isEqualTo(2);
        assertThat(refused.err()).contains("--force");
        assertThat(out.resolve("sweep.csv")).hasContent(table);
        assertThat(sweep("--vary", LINKS + ",4xQDR", "--out", out, "--force").err())
                .contains("6 of 9 runs");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ib.conf     | options ib_ipoib send_queue_size=64
            opensm.conf | lmc 1
            roots       | 0x2
            job.fio     | bs=8k
            common.fio  | bs=8k
            """)
    void anyChangedInputMakesAnotherRun(String changed, String line) throws IOException {
        for (String name : List.of("ib.conf", "roots", "common.fio")) {
            Files.writeString(folder.resolve(name), "# empty\n");
        }
        Files.writeString(folder.resolve("opensm.conf"), "routing_engine updn\nroot_guid_file roots\n");
        Files.writeString(folder.resolve("job.fio"), "[a]\ndirect=1\ninclude common.fio\n");
        String text = "opensm.config='opensm.conf'\nhosts.modprobe=['ib.conf']\n[[workload]]\ncommand='fio job.fio'";
        Scenario named = Scenario.parse(text, "s.toml", folder);
        String before = idOf(named);
        assertThat(idOf(Scenario.parse(named.toToml(), ""))).isEqualTo(before);
        assertThat(idOf(named.with("hosts.cores=3"))).isNotEqualTo(before);
        assertThat(new Fingerprint(Simulation.MODEL_VERSION + 1).of(named)).isNotEqualTo(new Fingerprint().of(named));
        Files.writeString(folder.resolve(changed), line + "\n", StandardOpenOption.APPEND);
        assertThat(idOf(Scenario.parse(text, "s.toml", folder))).isNotEqualTo(before);
    }

    private static String idOf(Scenario scenario) {
        return SweepPlan.of(scenario, List.of(), 1, 1).runs().get(0).id();
    }

    @Test
    void aFileThatChangesDuringTheSweepSpoilsNoResult() throws IOException {
        Path profile = Files.writeString(folder.resolve("my.profile"), "extends = connectx-5\n");
        Scenario base = Scenario.read(scenario).with("hosts.device=" + profile);
        String digest = Cli.run("run", scenario, "--set=hosts.device=" + profile, "--json")
                .json()
                .get("digest")
                .getAsString();
        SweepPlan plan = SweepPlan.of(base, List.of(), 1, 1);
        Files.writeString(profile, "extends = connectx-2\n");
        List<Sample> samples = new LocalRunner(null, plan.fingerprint(), 1).run(plan.runs(), fraction -> {});
        assertThat(samples.get(0).digest()).isEqualTo(digest);
    }

    @Test
    void refusesTooManyRuns() {
        String cores = IntStream.rangeClosed(1, 101).mapToObj(String::valueOf).collect(Collectors.joining(","));
        assertThat(sweep("--vary=hosts.cores=" + cores, "--seeds=1000").err()).contains("at most 100000 runs");
    }

    @Test
    void namesFailedRunsAndKeysWithoutEffect() {
        Cli failed = sweep("--vary", "time_limit=1us,1s", "--seeds", 2);
        assertThat(failed.exitCode()).isEqualTo(1);
        assertThat(failed.out())
                .contains("time_limit=1us seed 1,2: bw: stopped at the time_limit")
                .containsPattern("1s +bw");
        Cli idle = sweep("--vary", "time_limit=1s,2s", "--vary", LINKS, "--seeds", 1);
        assertThat(idle.err()).contains("time_limit made no difference").doesNotContain("fabric.link made");
    }

    @Test
    void showsFurtherFiguresAndEachWorkloadsOwnLimit() {
        Cli cli = Cli.run("sweep", "--seeds", 1, "--show", "mtu_bytes,mps");
        assertThat(cli.out())
                .containsPattern("\nincast .* 4096 +link: leaf0")
                .doesNotContainPattern("elsewhere .*leaf0");
        assertThat(cli.err()).contains("did you mean 'mpps'?");
    }

    @Test
    void usersTextStaysText() throws IOException {
        Files.writeString(scenario, SCENARIO.replace("name = \"bw\"", "name = '=cmd(\"a,b\")<script>'"));
        assertThat(sweep("--seeds", 2, "--out", out).exitCode()).isZero();
        for (String name : List.of("sweep.csv", "runs.csv")) {
            assertThat(out.resolve(name)).content().contains("\"'=cmd(\"\"a,b\"\")<script>\",");
        }
        assertThat(out.resolve("report.html"))
                .content()
                .contains("data-chart=", "&lt;script&gt;: throughput")
                .doesNotContain(")<script>");
        assertThat(Stream.of("+1", "-x", "@a", " =b", "\tc").map(Csv::cell)).allMatch(cell -> cell.startsWith("\"'"));
        assertThat(Csv.cell(-1.5)).isEqualTo("-1.5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --json                                  | nothing to compare
            --vary fabric.link                      | write KEY=A,B
            --vary fabric.link=4xSDR,               | a value is empty
            --vary fabric.link=4xSDR,4xSDR          | is there twice
            --vary fabric.lnk=4xSDR                 | did you mean 'link'?
            --vary fabric.link=4xSDR,4xXYZ          | --vary fabric.link=4xXYZ: fabric.link must be
            --vary seed=1 --vary seed=2             | given twice
            --seeds 1001                            | from 1 to 1000
            --seeds 0                               | from 1 to 1000
            --seeds 2 --on slurm                    | needs --out
            --seeds 2 --sbatch=--time=1             | add --on slurm
            """)
    void refusesBeforeAnyRun(String line, String message) {
        Cli cli = sweep((Object[]) line.split(" ", -1));
        assertThat(cli.exitCode()).isEqualTo(2);
        assertThat(cli.err()).hasLineCount(1).contains(message);
    }

    @Test
    void aStoreThatStopsTakingFilesEndsTheSweep() throws IOException {
        SweepPlan plan = SweepPlan.of(Scenario.read(scenario), List.of(), 2, 1);
        LocalRunner runner = new LocalRunner(new RunStore(out, new Inputs()), plan.fingerprint(), 1);
        runner.run(plan.runs().subList(0, 1), fraction -> {});
        Files.createDirectories(out.resolve(plan.runs().get(1).id() + ".json").resolve("in the way"));
        assertThatThrownBy(() -> runner.run(plan.runs().subList(1, 2), fraction -> {}))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("Earlier results are whole");
        assertThat(new RunStore(out, new Inputs()).load(plan.runs().get(0).id()))
                .isPresent();
    }

    @Test
    void aSignalLeavesFinishedRunsWholeAndSaysSo() throws IOException, InterruptedException {
        Path err = folder.resolve("err");
        Files.createDirectories(out.resolve("runs"));
        Process process = Jvm.ibemu(
                        "sweep", scenario, "--vary=hosts.cores=2,3,4,5,6", "--seeds", 1000, "--jobs", 1, "--out", out)
                .redirectError(err.toFile())
                .start();
        try {
            while (results().size() < 2 && process.isAlive()) {
                Thread.sleep(20);
            }
            process.destroy();
            assertThat(process.waitFor(60, TimeUnit.SECONDS)).isTrue();
        } finally {
            process.destroyForcibly();
        }
        assertThat(err)
                .content()
                .hasLineCount(1)
                .contains("interrupted; " + results().size() + " of 5000 runs are saved");
        assertThat(results())
                .allSatisfy(
                        result -> assertThat(ResultJson.read(result).failed()).isFalse());
        assertThat(out.resolve("runs")).isDirectoryNotContaining("glob:**.part");
    }

    @Test
    void commasInQuotesAndBracketsBelongToTheValue() {
        assertThat(Axis.parse(" k = a, \"b,\\\"c\" ,n[1,3]").values()).containsExactly("a", "\"b,\\\"c\"", "n[1,3]");
    }

    @Property(tries = 200)
    void aDamagedAxisIsReadOrRefused(@ForAll long seed) {
        try {
            Axis axis = Axis.parse(Damage.of("fabric.generate=star:hosts=2,\"fat-tree:k=4,levels=2\",n[1,2]", seed));
            assertThat(axis.values()).isNotEmpty().doesNotHaveDuplicates().doesNotContain("");
        } catch (InputException e) {
            assertThat(e).hasMessageStartingWith("--vary");
        }
    }
}
