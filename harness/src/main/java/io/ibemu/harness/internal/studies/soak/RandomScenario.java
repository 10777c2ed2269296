package io.ibemu.harness.internal.studies.soak;

import io.ibemu.core.Origin;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.event.FaultKind;
import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.core.topology.Host;
import io.ibemu.harness.internal.input.scenario.Scenario;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The scenario of a round: a small fabric, random settings, and a mix of all workloads. */
final class RandomScenario {
    /** The workload that a death must end. */
    static final String DOOMED = "doomed";

    private static final int HOSTS = 6;

    private final Dice dice;
    private final boolean reroutes;
    private final boolean omniPath;
    private final Map<Mechanism, Revision> revisions = new EnumMap<>(Mechanism.class);
    private final Set<FaultKind> scheduled = EnumSet.noneOf(FaultKind.class);

    /** The host that dies or loses its adapter, or -1. Only {@link #DOOMED} runs on it. */
    private final int victim;

    private Scenario scenario = Scenario.empty();
    private int workloads;
    private final Set<String> unreliable = new HashSet<>();

    RandomScenario(long seed) {
        dice = new Dice(seed, "scenario");
        omniPath = dice.between(0, 2) == 0;
        set("seed", seed);
        String shape = dice.oneOf(
                "star:hosts=6",
                "fat-tree:leaves=3,spines=2,hosts_per_leaf=2",
                "ring:switches=3,hosts_per_switch=2",
                "torus:dims=3x2",
                "fat-tree:leaves=2,spines=4,hosts_per_leaf=3",
                "rail:hosts=6,rails=2,radix=8",
                "dragonfly+:groups=3,leaves=2,spines=2,hosts_per_leaf=1");
        reroutes = !shape.startsWith("star") && dice.flip();
        set("fabric.generate", shape);
        set("fabric.sweep_delay", reroutes ? dice.between(100, 3000) + "us" : "1h");
        if (reroutes) {
            set("fabric.link_training", dice.oneOf("0us", "20us", "500us"));
            set("fabric.smp_time", dice.oneOf("0us", "1us", "10us"));
            set("fabric.sm_takeover", dice.oneOf("0us", "1ms"));
        }
        // The subnet manager runs on the first host.
        victim = dice.oneOf(List.of(-1, -1, -1, -1, -1, -1, 0, HOSTS - 1));
        set("fabric.link_delay", dice.oneOf("0ns", "50ns", "50ns", "1us"));
        set("fabric.vl_buffer", dice.oneOf("11KiB", "32KiB", "64KiB"));
        String engine = shape.startsWith("dragonfly+")
                ? "dfp,dfsssp"
                : dice.oneOf("minhop", "ftree", "dfsssp", "ar_updn", "ar_updn", "ar_ftree,ar_updn");
        set("opensm.routing_engine", engine);
        // A route that changes under traffic can close a credit loop for a moment; this lifetime of 17 ms breaks it.
        set("opensm.head_of_queue_lifetime", 12);
        RandomSwitching.draw(dice, omniPath).forEach((key, value) -> set("opensm." + key, value));
        set("opensm.enable_quirks", dice.flip());
        for (Mechanism mechanism : Mechanism.values()) {
            revisions.put(mechanism, dice.oneOf(List.of(Revision.values())));
            set("revisions." + mechanism.label(), revisions.get(mechanism));
        }
        chooseHosts(engine.endsWith("dfsssp"));
        for (int count = dice.between(3, 6); count > 0; count--) {
            addWorkload();
        }
        if (omniPath && dice.flip()) {
            addTidRdma();
        }
        if (victim >= 0) {
            addDeath();
        }
        if (dice.between(0, 3) == 0) {
            addFault(
                    FaultKind.SLOT_DEGRADED,
                    "slot = '" + survivor(dice.between(0, HOSTS)) + "'\nrate = 'gen1x4'\nfor = '"
                            + dice.between(10, 2000) + "us'\nevery = '" + dice.between(3, 10) + "ms'");
        }
    }

    /** The kinds of the faults that the scenario itself has. */
    Set<FaultKind> scheduledFaults() {
        return scheduled;
    }

    boolean survives(Host host) {
        return !host.name().equals("node" + victim);
    }

    Scenario scenario() {
        return scenario.readingThrough(RandomSwitching.inputs());
    }

    /** Its scenario file, with any policy that it names in comments below. */
    String text() {
        String toml = scenario.toToml();
        return toml.contains(RandomSwitching.POLICY_FILE)
                ? toml
                        + ("\n" + RandomSwitching.POLICY_FILE + ":\n" + RandomSwitching.POLICY)
                                .replaceAll("(?m)^(?=.)", "# ")
                : toml;
    }

    /** Whether the subnet manager sweeps within the life of a fault. */
    boolean reroutes() {
        return reroutes;
    }

    boolean isOmniPath() {
        return omniPath;
    }

    /** Whether a workload's error is fair: the faults may well lose every datagram, or every echo of a ping. */
    boolean excuses(String workload, String error) {
        return unreliable.contains(workload) && error.startsWith("none of");
    }

    private void chooseHosts(boolean needsAllVls) {
        set(
                "hosts.device",
                omniPath ? "omni-path-100" : dice.oneOf("tavor", "connectx-2", "connectx-5", "connectx-7", "ideal"));
        set("hosts.cores", dice.oneOf(List.of(2, 4, 8)));
        boolean current = revisions.get(Mechanism.IPOIB_QUEUES) == Revision.CURRENT;
        set(current ? "hosts.ib_ipoib.send_queue_size" : "hosts.ib_ipoib.sendq_size", dice.oneOf("64", "128", "1024"));
        set(current ? "hosts.ib_ipoib.recv_queue_size" : "hosts.ib_ipoib.recvq_size", dice.oneOf("16", "64", "512"));
        if (current) {
            set("hosts.ipoib.mode", dice.oneOf("datagram", "datagram", "connected"));
            set("hosts.ipoib.rx_ring", dice.oneOf("16", "512"));
            set("hosts.ipoib.txqueuelen", dice.oneOf("8", "256"));
            set("hosts.ipoib." + dice.oneOf("tso", "gro", "rx_checksum"), dice.oneOf("on", "off"));
        }
        if (dice.flip()) {
            set("hosts.cq.moderation", dice.oneOf("off", "fixed", "net_dim", "blk_dim", "rdma_dim", "lean_dim"));
        }
        if (omniPath) {
            set("hosts.hfi1.num_user_contexts", dice.oneOf("16", "64", "140"));
            set("hosts.hfi1.num_vls", needsAllVls ? "8" : dice.oneOf("1", "4", "8"));
            set("hosts.hfi1.piothreshold", dice.oneOf("0", "256", "2048"));
            set("hosts.hfi1.sdma_descq_cnt", dice.oneOf("64", "2048"));
            set("hosts.hfi1.sdma_comp_size", dice.oneOf("4", "128"));
        }
    }

    private void addWorkload() {
        String size = dice.oneOf("2", "300", "4096", "20000");
        switch (dice.between(0, 9)) {
            case 0 ->
                between("ib_" + dice.oneOf("write", "read", "send") + "_bw -s " + size + " -n " + dice.between(20, 300)
                        + " -t " + dice.between(1, 64) + dice.oneOf("", " -b", " -q 3", " -m 1024", " -R"));
            case 1 ->
                between(dice.oneOf(
                                "ib_write_lat -s " + size,
                                "ib_read_lat -s " + size,
                                "ib_send_lat -s " + size,
                                "ib_atomic_lat",
                                "ib_atomic_bw")
                        + " -n " + dice.between(10, 100));
            case 2 -> {
                between(dice.oneOf("ib_send_bw -c UD -r 8", "ib_send_bw -c UC -r 8", "ib_write_bw -c UC")
                        + " -s 1000 -n " + dice.between(20, 500));
                unreliable.add("w" + workloads);
            }
            case 3 -> {
                String command = "iperf3 -n " + dice.oneOf("100K", "2M")
                        + dice.oneOf("", " -P 3", " -R", " -u -b 2G -l 1400", " -u -b 1G -l 9000");
                between(command);
                if (command.contains(" -u ")) {
                    unreliable.add("w" + workloads);
                }
            }
            case 4 -> {
                between("ping -c " + dice.between(3, 20) + " -i 0.001 -W 1 -s " + dice.oneOf("56", "5000"));
                unreliable.add("w" + workloads);
            }
            case 5 -> add(Map.of("pattern", pattern(), "transport", "tcp", "size", size, "rounds", "2"));
            case 6 ->
                between("fio --name=io --ioengine=libaio --direct=1 --rw="
                        + dice.oneOf("randread", "randwrite", "randrw")
                        + " --bs=" + dice.oneOf("4k", "64k") + " --iodepth=" + dice.between(1, 64) + " --numjobs="
                        + dice.between(1, 3) + " --number_ios=" + dice.between(50, 500));
            case 7 ->
                add(Map.of(
                        "command",
                        dice.oneOf("osu_latency", "osu_bw", "osu_bibw") + " -i 4 -x 1 -m " + mpiSizes(),
                        "on",
                        survivor(0) + "," + survivor(dice.between(1, survivors() - 1))));
            case 8 ->
                add(Map.of(
                        "command",
                        dice.oneOf("osu_alltoall", "osu_allreduce", "osu_mbw_mr") + " -i 2 -x 1 -m " + mpiSizes(),
                        "ranks_per_host",
                        dice.oneOf("1", "2")));
            default -> add(Map.of("pattern", pattern(), "size", size, "rounds", "3"));
        }
    }

    /** The cores of a dead host never give back what Omni-Path's receive rings hold, so there only adapters die. */
    private void addDeath() {
        String dying = "node" + victim;
        String peer = survivor(dice.between(0, HOSTS));
        boolean serves = dice.flip();
        Map<String, String> keys = Map.of(
                "command",
                "ib_write_bw -s 4096 -t 4 -u 10 -D 100",
                "from",
                serves ? peer : dying,
                "to",
                serves ? dying : peer);
        scenario = scenario.withWorkload(DOOMED, new TreeMap<>(keys), Origin.NONE);
        boolean whole = !omniPath && dice.flip();
        addFault(
                whole ? FaultKind.HOST_DEATH : FaultKind.ADAPTER_DEATH,
                (whole ? "host" : "adapter") + " = '" + dying + "'");
    }

    private void addFault(FaultKind kind, String keys) {
        scheduled.add(kind);
        scenario = Scenario.parse(
                scenario.toToml() + "\n[[fault]]\nat = '" + dice.between(0, 500) + "us'\n" + keys + "\n", "soak.toml");
    }

    private int survivors() {
        return victim < 0 ? HOSTS : HOSTS - 1;
    }

    /** Numbers past the last wrap round. */
    private String survivor(int number) {
        return "node" + (number % survivors() + (victim == 0 ? 1 : 0));
    }

    private void addTidRdma() {
        set("hosts.hfi1.cap_mask", "0x4c09a09cbba");
        between("ib_" + dice.oneOf("write", "read") + "_bw -s " + dice.oneOf("262144", "528384") + " -n "
                + dice.between(5, 12) + dice.oneOf("", " -b", " -q 3"));
    }

    private String mpiSizes() {
        return dice.oneOf("4:16", "4096:8192", "65536:65536");
    }

    private String pattern() {
        return dice.oneOf("permutation", "incast", "uniform", "all-to-all");
    }

    private void between(String command) {
        int from = dice.between(0, survivors() - 1);
        add(Map.of(
                "command", command, "from", survivor(from), "to", survivor(from + dice.between(1, survivors() - 1))));
    }

    private void add(Map<String, String> keys) {
        Map<String, String> all = new TreeMap<>(keys);
        if (victim >= 0 && !all.containsKey("from")) {
            all.putIfAbsent("on", "node[1-4]");
        }
        scenario = scenario.withWorkload("w" + ++workloads, all, Origin.NONE);
    }

    private void set(String key, Object value) {
        scenario = scenario.with(key, value.toString(), Origin.NONE);
    }
}
