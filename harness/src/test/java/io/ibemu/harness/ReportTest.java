package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.testing.Prerequisites;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import io.ibemu.harness.internal.cluster.ledger.Ledger;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.report.RunReport;
import io.ibemu.harness.internal.results.run.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    private static final String HOSTILE = "</script><script>document.title='broken'</script><img src=x>";

    /** Run in the page once it has loaded. It uses the map, and leaves what it saw in the title. */
    private static final String PROBE = """
            <script>addEventListener("load", () => setTimeout(() => {
              const colours = canvas => new Set(new Uint32Array(
                  canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size;
              const map = document.querySelector(".map canvas"), box = map.getBoundingClientRect();
              const tips = new Set();
              for (let y = 0; y < box.height; y += 5) {
                map.dispatchEvent(new PointerEvent("pointermove", {clientX: box.left + box.width / 2 + 4, clientY: box.top + y}));
                tips.add(document.querySelector("output").textContent);
              }
              const both = map.toDataURL();
              document.querySelector("[value=wait]").click();
              document.title = JSON.stringify({
                title: document.title, scripts: document.scripts.length, images: document.images.length,
                blank: [...document.querySelectorAll("figure")].filter(figure => colours(figure.querySelector("canvas")) < 10).length,
                charts: document.querySelectorAll(".uplot").length, mapHeight: box.height, switches: both !== map.toDataURL(),
                overflows: document.documentElement.scrollWidth > innerWidth, tips: [...tips].join(),
                first: document.querySelector(".finding").textContent, legend: document.querySelector(".u-legend").textContent});
            }))</script>
            """;

    @TempDir
    Path folder;

    @Property(tries = 10)
    void samplingChangesNothingAndStaysSmallHoweverLongTheRun(@ForAll @IntRange(max = 1000) int seed) {
        Scenario scenario = Runs.scenario("""
                seed = %d
                time_limit = "%dms"
                [[workload]]
                pattern = "uniform"
                size = "20KiB"
                [[workload]]
                command = "ib_send_lat -n 20"
                start = "%dms"
                """, seed, 1 + seed * seed % 1500, seed);
        Simulation simulation = new Simulation(scenario);
        RunReport report = new RunReport(simulation, scenario);
        RunResult result = simulation.run(fraction -> {});
        assertThat(result).isEqualTo(Simulation.run(scenario));
        assertThat(report.html(result)).hasSizeLessThan(150_000);
    }

    @Test
    void aRunsReportHasItsSectionsWithFindingsFirstAndTrueThroughput() throws IOException {
        assertThat(Cli.run("run", "--out", folder).err()).contains("report.html");
        String html = Files.readString(folder.resolve("report.html"));
        assertThat(html)
                .containsSubsequence(
                        "Findings</h2>",
                        "leaf0[1] -&gt; node0[1]",
                        "Fabric</h2>",
                        "data-map",
                        "Latency percentiles",
                        "Timelines</h2>",
                        "Kernel log</h2>",
                        "Assumptions</h2>",
                        "not calibrated",
                        "ib_write_bw");
        assertThat(firstLine(html, "Payload of completed messages").average().orElseThrow())
                .isCloseTo(99.3, withinPercentage(2));
    }

    @Test
    void aTimelineCatchesBurstsThatFallBetweenItsSamples() {
        Scenario scenario = Examples.scenario("ipoib-queues")
                .with("revisions.ipoib-queues=before")
                .with("workload.gather.option.i=10");
        Simulation simulation = new Simulation(scenario);
        RunReport report = new RunReport(simulation, scenario);
        RunResult result = simulation.run(fraction -> {});
        assertThat(result.totals().drops()).containsKey("recv-ring");
        assertThat(firstLine(report.html(result), "recv ring filled").max().orElseThrow())
                .isBetween(110.0, 128.0);
    }

    /** The last link is shared from 2 s to 4 s, and has a quarter of its rate from 6 s on. */
    @Test
    void aFastRunsTimelineIsFlatWithEachChangeAtItsTimeAndChangesNothing() {
        Scenario scenario = Runs.scenario("""
                fidelity = "fast"
                hosts.device = "ideal"
                fabric = {generate = "star:hosts=3", sweep_delay = "1ms"}
                workload = [
                  {command = "ib_write_bw -D 8 -f 0 -t 16", from = "node1", to = "node0"},
                  {command = "ib_write_bw -D 2 -f 0 -t 16", from = "node2", to = "node0", start = "2s"}]
                fault = [{link = "switch0[1]", action = "degrade", rate = "1xEDR", at = "6s"}]
                """);
        Simulation simulation = new Simulation(scenario);
        RunReport report = new RunReport(simulation, scenario);
        RunResult result = simulation.run(fraction -> {});
        assertThat(result).isEqualTo(Simulation.run(scenario));
        assertThat(result.played().ns()).isLessThan(result.simulatedNs() / 10);
        for (String title : List.of("Payload of completed messages", "Arriving at hosts")) {
            double[] gbps = firstLine(report.html(result), title).toArray();
            double[] timesNs = numbers(report.html(result), title, "x").toArray();
            assertThat(timesNs[timesNs.length - 1]).isBetween(7.9e9, 8e9);
            for (int i = 0; i < gbps.length; i++) {
                double seconds = timesNs[i] / 1e9;
                boolean halved = title.startsWith("Payload") && seconds > 2 && seconds < 4;
                if (Math.abs(seconds - 2 * Math.max(1, Math.round(seconds / 2))) > 0.15) {
                    assertThat(gbps[i]).isCloseTo(seconds > 6 ? 25 : halved ? 50 : 100, withinPercentage(1.5));
                }
            }
        }
    }

    @Test
    void levelsHoldOverASkip() {
        Scenario scenario = Runs.scenario("""
                fidelity = "fast"
                hosts.device = "omni-path-100"
                workload = [{command = "ib_write_bw -D 1 -t 16"}]
                """);
        Simulation simulation = new Simulation(scenario);
        RunReport report = new RunReport(simulation, scenario);
        RunResult result = simulation.run(fraction -> {});
        assertThat(result.played().ns()).isLessThan(result.simulatedNs() / 10);
        assertThat(firstLine(report.html(result), "sdma descriptors").skip(1).boxed())
                .hasSizeGreaterThan(100)
                .allMatch(level -> level > 0);
    }

    /** Half of the first 2 ms is taken back, and all its traffic. Shortly before the end, the clock skips on. */
    @Test
    void aTimelineSurvivesAStepBackAndASkipAtTheEnd() {
        Scenario scenario = Runs.ideal("star:hosts=2", "ib_write_bw -n 1000", "node1", "node0");
        Simulation simulation = new Simulation(scenario);
        RunReport report = new RunReport(simulation, scenario);
        Ledger ledger = simulation.setup().ledger();
        ledger.clock().after(2 * Time.MILLISECOND, () -> {
            ledger.credit(ledger.played(), -1);
            ledger.clock().skip(-Time.MILLISECOND);
        });
        ledger.clock().after(4 * Time.MILLISECOND, () -> ledger.clock().skip(3 * Time.MILLISECOND));
        String html = report.html(simulation.run(fraction -> {}));
        assertThat(firstLine(html, "Arriving at hosts").boxed()).allMatch(gbps -> gbps >= 0 && gbps < 105);
        assertThat(numbers(html, "Arriving at hosts", "x").max().orElseThrow())
                .isCloseTo((double) ledger.nowPs() / Time.NANOSECOND, withinPercentage(1));
    }

    @Test
    void reproduceWritesAReportToo() {
        Cli.run("reproduce", "tavor-mtu", "--out", folder);
        assertThat(folder.resolve("report.html"))
                .content()
                .contains("tavor-mtu</h2>", "packets above 1K at Tavor", "an assumption");
    }

    @Test
    @Tag("slow")
    void chromiumDrawsEverythingAndNamesStayText() throws Exception {
        Topology star = Topologies.generate("star:hosts=4", new LinkRate(4, LinkSpeed.EDR));
        Path topology = Files.writeString(
                folder.resolve("f.topo"), CoreModule.ibnetdiscoverText(star).replace("switch0", HOSTILE));
        Path scenario = Files.writeString(
                folder.resolve("s.toml"), "[[workload]]\npattern = 'incast'\nname = \"" + HOSTILE + "\"");
        JsonObject seen = inChromium(Cli.run("run", scenario, "--topology", topology, "--out", folder));
        for (String place : List.of("first", "tips", "legend")) {
            assertThat(seen.get(place).getAsString()).contains(HOSTILE);
        }
    }

    @Test
    @Tag("slow")
    void aMapOf4042AdaptersFitsOneScreen() throws Exception {
        JsonObject seen = inChromium(Cli.run(
                "run",
                "--topology",
                Prerequisites.shared("public/topologies/sdr-ranger-2011.topo.gz"),
                "--out",
                folder));
        assertThat(seen.get("mapHeight").getAsInt()).isBetween(200, 600);
        assertThat(seen.get("tips").getAsString()).contains("waiting");
    }

    private static DoubleStream firstLine(String html, String title) {
        return numbers(html, title, "y");
    }

    private static DoubleStream numbers(String html, String title, String axis) {
        String figure = html.substring(html.lastIndexOf("<figure", html.indexOf("<figcaption>" + title)));
        String values = figure.split("&quot;" + axis + "&quot;:\\[", 2)[1].split("]", 2)[0];
        return Stream.of(values.split(",", -1)).mapToDouble(Double::parseDouble);
    }

    private JsonObject inChromium(Cli run) throws IOException, InterruptedException {
        assertThat(run.exitCode()).as(run.err()).isZero();
        Path page = Files.writeString(
                folder.resolve("probed.html"), Files.readString(folder.resolve("report.html")) + PROBE);
        String dom = Programs.output(
                folder,
                "chromium",
                List.of(
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-background-networking",
                        "--host-resolver-rules=MAP * ~NOTFOUND",
                        "--enable-logging=stderr",
                        "--user-data-dir=" + folder.resolve("profile"),
                        "--window-size=1280,900",
                        "--virtual-time-budget=5000",
                        "--dump-dom",
                        page.toUri().toString()));
        assertThat(Files.readString(folder.resolve("err"))).doesNotContain("CONSOLE");
        String title = dom.substring(dom.indexOf("<title>") + "<title>".length(), dom.indexOf("</title>"));
        JsonObject seen = JsonParser.parseString(title.replace("&lt;", "<").replace("&gt;", ">"))
                .getAsJsonObject();
        assertThat(Stream.of("title", "scripts", "images", "blank", "switches", "overflows")
                        .map(name -> seen.get(name).getAsString()))
                .containsExactly("ibemu run", "2", "0", "0", "true", "false");
        assertThat(seen.get("charts").getAsInt()).isGreaterThanOrEqualTo(3);
        return seen;
    }
}
