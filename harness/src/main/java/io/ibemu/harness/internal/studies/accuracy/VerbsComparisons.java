package io.ibemu.harness.internal.studies.accuracy;

import static io.ibemu.harness.internal.studies.accuracy.Role.FITTED;
import static io.ibemu.harness.internal.studies.accuracy.Role.HELD_OUT;
import static io.ibemu.harness.internal.studies.accuracy.Role.SAME_CLUSTER;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Measurements of InfiniBand verbs: perftest, VL arbitration and a switch hop. */
final class VerbsComparisons {
    /** A run of large messages is cut to about this much data. */
    private static final int BYTES_PER_RUN = 64 << 20;

    private static final double MIB_PER_GBIT = 1e9 / Byte.SIZE / (1 << 20);

    private VerbsComparisons() {}

    static List<Comparison> all() {
        Bench azureHc = Bench.of("connectx-5", "4xEDR");
        Bench azureNd = Bench.of("connectx-6", "4xHDR");
        Bench qdr = Bench.of("connectx-3", "4xQDR").with("fabric.mtu_cap=2048");
        Published fdr = Published.read("fdr-cx3-ib_send_bw");
        return List.of(
                latency("edr-azure-hc", "send", HELD_OUT, azureHc, " -I 0"),
                bandwidth("edr-azure-hc", "send", HELD_OUT, Published.read("edr-azure-hc-ib_send_bw"), azureHc),
                bandwidth("hdr-azure-nd", "write", HELD_OUT, Published.read("hdr-cx6-ib_write_bw"), azureNd),
                bandwidth("hdr-azure-nd", "read", HELD_OUT, Published.read("hdr-cx6-ib_read_bw"), azureNd),
                ndr(),
                connectX2("2.9"),
                connectX2("1.8"),
                latency("qdr-cx3", "write", SAME_CLUSTER, qdr, ""),
                latency("qdr-cx3", "read", SAME_CLUSTER, qdr, ""),
                latency("qdr-cx3", "send", SAME_CLUSTER, qdr, ""),
                bandwidth("qdr-cx3", "write", FITTED, Published.read("qdr-cx3-ib_write_bw"), qdr),
                bandwidth("qdr-cx3", "read", FITTED, Published.read("qdr-cx3-ib_read_bw"), qdr),
                bandwidth("qdr-cx3", "send", FITTED, Published.read("qdr-cx3-ib_send_bw"), qdr),
                bandwidth(
                        "fdr-cx3",
                        "send",
                        FITTED,
                        fdr.where(line -> line.text("adapter").equals("ConnectX-3")),
                        Bench.of("connectx-3", "4xFDR").with("fabric.mtu_cap=2048")),
                bandwidth(
                        "fdr-connect-ib",
                        "send",
                        SAME_CLUSTER,
                        fdr.where(line -> line.text("adapter").equals("Connect-IB port 1")),
                        Bench.of("connectx-4", "4xFDR")),
                bandwidth(
                        "ndr200-cx7",
                        "send",
                        FITTED,
                        Published.read("ndr200-cx7-ib_send_bw"),
                        Bench.of("connectx-7", "2xNDR")),
                // It set no constant, but showed that read requests take room on PCIe.
                arbitration("default", FITTED),
                arbitration(
                        "modified",
                        SAME_CLUSTER,
                        "opensm.qos_high_limit=255",
                        "opensm.qos_vlarb_high=" + String.join(",", Collections.nCopies(8, "0:255")),
                        "opensm.qos_vlarb_low=" + "1:128,".repeat(7) + "2:64"),
                switchHop());
    }

    /** Each tool at its default size. A switch without delay stands for the plain cable. */
    private static Comparison ndr() {
        Bench bench = Bench.of("connectx-7", "4xNDR").with("fabric.switch_delay=0");
        return new Comparison(
                "ndr-umich-perftest", HELD_OUT, "us, MiB/s or Gb/s", Published.read("ndr-umich-perftest"), line -> {
                    String command = perftest(line.text("tool"), line);
                    double ours = switch (line.text("unit")) {
                        case "us" -> bench.meanLatencyUs(command);
                        case "MiB/s" -> bench.run(command).gbps() * MIB_PER_GBIT;
                        default -> bench.run(command).gbps();
                    };
                    return List.of(Point.of(line.text("tool"), line.bytes(), line.number("figure"), ours));
                });
    }

    private static Comparison connectX2(String clockGhz) {
        Bench bench = Bench.of("connectx-2", "4xQDR")
                .with("fabric.generate=star:hosts=2,ports=2", "hosts.profile.host.clock_ghz=" + clockGhz);
        return new Comparison(
                "qdr-cx2-write-bw-" + clockGhz + "ghz",
                FITTED,
                "MiB/s",
                Published.read("qdr-cx2-ib_write_bw")
                        .where(line -> line.text("cpu_GHz").equals(clockGhz)),
                line -> {
                    Map<String, String> loop =
                            Map.of("command", perftest("ib_write_bw -Q 100", line), "from", "node0/1", "to", "node0/2");
                    double gbps = bench.running("test", loop).run().gbps();
                    return List.of(Point.ofSize(line.bytes(), line.number("avg_MBps"), gbps * MIB_PER_GBIT));
                });
    }

    /** In the unit that its source printed. */
    private static Comparison bandwidth(String cluster, String verb, Role role, Published table, Bench bench) {
        String command = "ib_" + verb + "_bw -Q 100";
        boolean inBits = table.lines().get(0).headings().contains("avg_Gbps");
        return new Comparison(
                cluster + "-" + verb + "-bw",
                role,
                inBits ? "Gb/s" : "MiB/s",
                table,
                line -> List.of(Point.ofSize(
                        line.bytes(),
                        line.number(inBits ? "avg_Gbps" : "avg_MBps"),
                        bench.run(perftest(command, line)).gbps() * (inBits ? 1 : MIB_PER_GBIT))));
    }

    private static Comparison latency(String cluster, String verb, Role role, Bench bench, String options) {
        String tool = "ib_" + verb + "_lat";
        return new Comparison(
                cluster + "-" + verb + "-lat",
                role,
                "us",
                Published.read(cluster + "-" + tool),
                line -> List.of(Point.ofSize(
                        line.bytes(), line.number("typical_us"), bench.meanLatencyUs(perftest(tool + options, line)))));
    }

    private static String perftest(String command, Published.Line line) {
        long iterations = Math.min((long) line.number("iterations"), BYTES_PER_RUN / line.bytes());
        return command + " -s " + line.bytes() + " -n " + iterations;
    }

    private static Comparison arbitration(String tables, Role role, String... options) {
        Bench bench = Bench.of("connectx-2", "4xQDR").with("opensm.qos=true").with(options);
        return new Comparison(
                "qdr-cx2-vl-" + tables,
                role,
                "Gb/s",
                Published.read("qdr-cx2-vl-arbitration")
                        .where(line -> line.text("qos").equals(tables)),
                line -> threeFlows(bench, line));
    }

    /** Counts what each flow delivers while all three run, for long enough to see many of its messages. */
    private static List<Point> threeFlows(Bench idle, Published.Line line) {
        int bytes = (int) line.number("message_bytes");
        long durationMs = bytes < 1 << 20 ? 10 : 250;
        String[] sls = line.text("SLs").split(",", -1);
        Bench bench = idle.with("time_limit=" + durationMs + "ms");
        for (int flow = 0; flow < sls.length; flow++) {
            bench = bench.running(
                    "flow" + flow, Map.of("command", "ib_write_bw -D 1 -Q 1 -s " + bytes + " -S " + sls[flow]));
        }
        Simulation simulation = new Simulation(bench.scenario());
        simulation.run(fraction -> {});
        List<Point> points = new ArrayList<>();
        for (int flow = 0; flow < sls.length; flow++) {
            String measured = line.text("flow" + flow + "_bytes_per_10s");
            long delivered = simulation.setup().jobs().get(flow).workload().deliveredBytes();
            points.add(Point.of(
                    Quantities.formatBytes(bytes) + ", SLs " + line.text("SLs") + ", flow " + flow,
                    bytes,
                    measured.equals("none") ? 0 : Workload.gbps(Double.parseDouble(measured), 10 * Time.SECOND),
                    Workload.gbps((double) delivered, durationMs * Time.MILLISECOND)));
        }
        return points;
    }

    /** What one more switch, with its cable, adds to a round trip. */
    private static Comparison switchHop() {
        Bench near = Bench.of("connectx-5", "4xFDR");
        Bench far = near.with("fabric.generate=ring:switches=3");
        return new Comparison(
                "switch-hop",
                HELD_OUT,
                "ns",
                Published.read("switch-hop").where(line -> line.text("protocol").equals("raw")),
                line -> List.of(Point.of(
                        "round trip",
                        0,
                        line.number("switched_rtt_ns") - line.number("back_to_back_rtt_ns"),
                        2000 * (far.meanLatencyUs("ib_send_lat") - near.meanLatencyUs("ib_send_lat")))));
    }
}
