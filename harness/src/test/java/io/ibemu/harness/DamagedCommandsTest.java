package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.scenario.Scenario;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Whatever is typed on a command line gives a result or one message. */
class DamagedCommandsTest {
    private static final List<String> TOOLS = List.of(
            "$ sudo ib_send_bw -s 4096 -n 3 -q 2 -t 16 -r 16 -c RC --mtu=2048 -bF node1",
            "ib_read_lat --size=1K -n 3 -S 1 -u 14 --retry_count=7",
            "mpirun -np 4 --map-by ppr:2:node ./osu_alltoall -m 64:512 -i 2 -x 1",
            "srun -N2 --ntasks=4 osu_mbw_mr -m 8:8 -i 1 -W 4 -p 2",
            "iperf3 -c node1 -n 64K -P 2 -l 8K -w 256K -C reno -R",
            "iperf3 -u -b 1G -t 0.001 -l 1400 --bidir",
            "ping -c 2 -s 3000 -i 0.0002 -W 1 node1",
            "fio --name=j --rw=randrw --bsrange=4k-16k --iodepth=4 --number_ios=8 --rate_iops=90000");

    private static final List<String> ASSIGNMENTS = List.of(
            "workload.incast.from=[\"node[4-5]\", \"node7\"]",
            "fabric.generate=\"fat-tree:k=8,levels=2\"",
            "opensm.qos_vlarb_low=0:64,1:32",
            "hosts.ib_ipoib.recv_queue_size=0x200",
            "workload.incast.size=1.5KiB");

    @Property(tries = 800)
    void aToolsCommandLine(@ForAll long seed) {
        String command = Damage.of(TOOLS.get(Math.floorMod(seed, TOOLS.size())), seed);
        Scenario scenario = Runs.scenario("time_limit = '1ms'\nfabric.generate = 'star:hosts=2'")
                .withWorkload("w", Map.of("command", command), Origin.of("typed"));
        try {
            assertThat(Runs.run(scenario).workloads())
                    .singleElement()
                    .matches(workload ->
                            workload.error() != null || !workload.rows().isEmpty());
        } catch (InputException e) {
            // A stray word of fio's is taken for a job file, which the message then names.
            assertThat(e).hasMessageMatching("(?s)typed: .+|.*: (no such file|cannot be read).*");
        }
    }

    @Property(tries = 200)
    void anAssignment(@ForAll long seed) {
        String assignment = Damage.of(ASSIGNMENTS.get(Math.floorMod(seed, ASSIGNMENTS.size())), seed);
        Cli cli = Cli.run("run", "--set", "time_limit=1us", "--set", assignment);
        assertThat(cli.exitCode()).as(cli.err()).isIn(1, 2);
        assertThat(cli.exitCode() == 1 ? cli.out() : cli.err())
                .contains(cli.exitCode() == 1 ? "time_limit" : "ibemu: --set ");
    }

    @Property(tries = 200)
    void aPathsSelectors(@ForAll long seed) {
        String option = seed % 2 == 0 ? "--mtu=" + Damage.of(">1024", seed) : "--rate=" + Damage.of("0x87", seed);
        Cli cli = Cli.run(
                "path", StoredFormatsTest.fixture("files/cluster.topo"), "--slid=1", "--dlid=4", "--json", option);
        assertThat(cli.exitCode()).as(cli.err()).isIn(0, 1, 2);
        assertThat(cli.exitCode() == 2 ? cli.err() : cli.out())
                .contains(cli.exitCode() == 2 ? option.substring(0, option.indexOf('=')) : "records");
    }
}
