package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A workload's {@code option} keys give the run that the command would give if it were written that way. */
class OptionKeysTest {
    private static final String FIO = "fio --direct=1 --rw=randread --number_ios=20 --ioengine=libaio";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ib_write_bw -n 9 -s 64            | s=512               | ib_write_bw -n 9 -s 512
            ib_write_bw -n9 -s64 -s 8         | size=512            | ib_write_bw -n 9 -s 512
            ib_write_bw -n 9 -a               | --size=512          | ib_write_bw -n 9 -s 512
            ib_write_bw -n 9 -s 64            | s=8 size=16 s=512   | ib_write_bw -n 9 -s 512
            ib_write_bw -n 9 -s 64 -q 3       | Q=1 q=2             | ib_write_bw -n 9 -s 64 -q 2 -Q 1
            ib_write_bw -s 64 -D 0.0001       | n=9                 | ib_write_bw -n 9 -s 64
            ib_write_bw -n 9 -s 64            | b=true              | ib_write_bw -n 9 -s 64 -b
            ib_write_bw -n 9 -Fbs 64 -q 2     | b=false qp=false    | ib_write_bw -n 9 -s 64
            env -u A ib_send_lat -n 9         | s=64                | ib_send_lat -n 9 -s 64
            mpirun -x A=1 osu_bw -m 8:8 -i 2  | x=1 m=1:2           | osu_bw -m 1:2 -i 2 -x 1
            mpirun -np 2 osu_barrier -x1 -i2  | np=4                | mpirun -np 4 osu_barrier -x1 -i2
            srun -n 2 -m block osu_bcast -x1  | np=3 m=1:1 i=2      | srun -n 3 osu_bcast -x1 -i2 -m 1:1
            osu_barrier -x1 -i2               | np=3                | mpirun -np 3 osu_barrier -x1 -i2
            IMB-MPI1 Bcast -iter 2 -msgsize 9 | msglog=1 sync=false | IMB-MPI1 Bcast -iter 2 -msglog 1 -sync off
            iperf3 -t 0.0001 -R               | n=256K bidir=true   | iperf3 -n 256K --bidir
            ping -c 2 -i 0.001                | s=900 f=true        | ping -c 2 -s 900 -f
            FIO --name=a --iodepth=2 --name=b | iodepth=4           | FIO --iodepth=4 --name=a --name=b
            FIO --name=a --bsrange=1k-2k      | blocksize=8k,16k    | FIO --name=a --bs=8k
            FIO --name=a --rate_iops=100000   | rate=9m             | FIO --name=a --rate=9m
            FIO --name=a --buffered=1         | direct=true         | FIO --name=a
            FIO --ioengine=io_uring --name=a --hipri | ioengine=aio | FIO --name=a
            """)
    void anOptionReplacesWhatTheCommandSays(String command, String options, String same) {
        Scenario scenario = scenario(command);
        for (String option : options.split(" ", -1)) {
            scenario = scenario.with("workload.w.option." + option);
        }

        RunResult result = Runs.finished(Scenario.parse(scenario.toToml(), "saved.toml"));

        assertThat(result.digest()).isEqualTo(Runs.finished(scenario(same)).digest());
    }

    @Test
    void anOptionHoldsInEverySectionOfEveryJobFile() throws IOException {
        String global = "[global]\nioengine=libaio\ndirect=1\nnumber_ios=20\nrw=randread\n";
        Path own = Files.writeString(
                folder.resolve("own.fio"), global + "iodepth=2\n[a]\n[b]\niodepth=${DEPTH}\nblocksize=1k\n");
        Path same = Files.writeString(folder.resolve("same.fio"), global + "iodepth=4\nbs=8k\n[a]\n[b]\n");

        RunResult result = Runs.finished(
                scenario("fio " + own + " " + own), "workload.w.option.iodepth=4", "workload.w.option.bs=8k");

        assertThat(result.digest())
                .isEqualTo(Runs.finished(scenario("fio " + same + " " + same)).digest());
    }

    @Test
    void aValueIsNeverSplitOrExpanded() {
        String name = "it's \"a, b\"; $(c) --bs=1k";

        RunResult result = Runs.finished(scenario("FIO --name=a"), "workload.w.option.name=" + name);

        assertThat(Runs.row(result, 0).label()).contains(name);
        assertThat(Runs.row(result, 0).sizeBytes()).isEqualTo(4096);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            FIO --name=a  | iodept=4     | fio has no option 'iodept'; did you mean 'iodepth'?
            FIO --name=a  | iodepth=x    | iodepth must be a whole number
            FIO --name=a  | bs=[1,2]     | takes a single value
            ib_write_bw   | tx_depth=4   | did you mean 'tx-depth'?
            ib_write_bw   | b=2          | -b must be true or false
            ib_write_bw   | use_cuda=0   | needs GPU memory
            ib_write_bw   | np=2         | has no option 'np'
            ping          | count=2      | choose from c, i, s
            """)
    void aSlipIsRefusedWhereItWasMade(String command, String option, String message) {
        assertThatThrownBy(() -> Runs.run(scenario(command), "workload.w.option." + option))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("--set workload.w.option." + option, message);
    }

    @Test
    void aWorkloadWithoutACommandHasNoOptions() {
        Cli run = Cli.run("run", "--topology", "star:hosts=2", "--set", "workload.permutation.option.size=1");

        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err()).contains("has a pattern and no command", "workload.permutation.size");
    }

    @Test
    void aCommandAfterTheDashesTakesTheOptionsOfSetButNotThoseOfTheFile() throws IOException {
        Path file = saved(scenario("FIO --name=a").with("workload.w.option.iodepth=4"));

        Cli run = Cli.run("run", file, "--json", "--set", "workload.w.option.s=512", "--", "ib_write_bw -n 9 -s 8");

        assertThat(run.json().get("digest").getAsString())
                .isEqualTo(Runs.finished(scenario("ib_write_bw -n 9 -s 512")).digest());
    }

    @Test
    void aSweepCallsAnOptionByItsOwnName() throws IOException {
        Path file = saved(scenario("ib_write_bw -n 9"));
        Path out = folder.resolve("out");

        Cli sweep = Cli.run(
                "sweep",
                file,
                "--vary",
                "workload.w.option.qp=1,2",
                "--vary",
                "workload.w.option.size=8",
                "--out",
                out);

        assertThat(sweep.out()).containsPattern("(?m)^ *qp +w.size +workload");
        assertThat(out.resolve("sweep.csv")).content().startsWith("\"qp\",\"size\",\"workload\"");
        assertThat(out.resolve("sweep.json")).content().contains("workload.w.option.qp");
    }

    @Test
    void aSweepDoesNotResumeFromRunsInWhichAnotherSpellingWon() throws IOException {
        Scenario both =
                scenario("ib_write_bw -n 9").with("workload.w.option.s=8").with("workload.w.option.size=64");
        Path out = folder.resolve("out");
        Cli.run("sweep", saved(both), "--seeds", 1, "--out", out);

        Cli again = Cli.run(
                "sweep", saved(both.with("workload.w.option.s=8")), "--seeds", 1, "--out", out, "--force", "--json");

        assertThat(again.out()).containsPattern("size_bytes.: ?8,");
    }

    private Path saved(Scenario scenario) throws IOException {
        return Files.writeString(folder.resolve("saved.toml"), scenario.toToml());
    }

    private static Scenario scenario(String command) {
        return Runs.scenario("""
                fabric.generate = "star:hosts=4"
                [[workload]]
                name = "w"
                command = "%s"
                """, command.replace("FIO", FIO));
    }
}
