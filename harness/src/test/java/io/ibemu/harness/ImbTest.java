package io.ibemu.harness;

import static io.ibemu.harness.MpiJobs.job;
import static io.ibemu.harness.MpiJobs.placed;
import static io.ibemu.harness.MpiJobs.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.workloads.Row;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.NumericChars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** IMB-MPI1. */
class ImbTest {
    /** 4xEDR at MTU 4096. */
    private static final double LINK_MB_PER_S = 12_421;

    private static List<Double> column(List<Row> rows, String name) {
        return rows.stream().map(row -> row.extras().get(name)).toList();
    }

    @Test
    void pingPongIsTheExchangeOfOsuLatency() {
        String device = "hosts.device=connectx-5";
        List<Row> imb = rows("mpirun -np 2 ./IMB-MPI1 -msglog 18:19 -iter 4 pingpong", 2, device);
        List<Row> osu = rows("osu_latency -m 262144:524288 -i 4", 2, device);
        assertThat(imb).extracting(Row::sizeBytes).containsExactly(0L, 262_144L, 524_288L);
        assertThat(imb.get(2).latency().meanNs()).isCloseTo(osu.get(1).latency().meanNs(), withinPercentage(2));
    }

    @Test
    void withNoNamesItRunsItsUsualBenchmarksOnDoublingGroups() {
        List<Row> rows = rows("IMB-MPI1 -msgsize 8 -iter 1", 6);
        assertThat(rows)
                .extracting(Row::label)
                .hasSize(2 + 17 * 3)
                .startsWith("PingPong", "PingPing", "Sendrecv, 2 ranks", "Sendrecv, 4 ranks", "Sendrecv, 6 ranks")
                .endsWith("Barrier, 6 ranks");
        assertThat(rows("IMB-MPI1 -msgsize 8 -iter 1 -npmin 5 Bcast,Gather -include Uniband -exclude gather", 7))
                .extracting(Row::label)
                .containsExactly("Uniband, 6 ranks", "Bcast, 5 ranks", "Bcast, 7 ranks");
    }

    @ParameterizedTest
    @CsvSource({"PingPong,1", "PingPing,1", "Sendrecv,2", "Exchange,2", "Uniband,2", "Biband,4"})
    void megabytesCountWhatImbCounts(String benchmark, int links) {
        Row row = rows("IMB-MPI1 -npmin 4 -msgsize 1048576 -iter 1 -window_size 2 " + benchmark, 4)
                .get(0);
        assertThat(row.extras().get("mb_per_s")).isCloseTo(links * LINK_MB_PER_S, withinPercentage(3));
    }

    @Test
    void repetitionsKeepToTheVolumeAndTheTime() {
        assertThat(column(rows("IMB-MPI1 -msgsize 0,41943,65536 -iter 1000 Reduce_local", 2), "repetitions"))
                .containsExactly(1000.0, 999.0, 640.0);
        assertThat(column(rows("IMB-MPI1 -msgsize 4,524288 -iter 7,1 Reduce_local", 2), "repetitions"))
                .containsExactly(7.0, 2.0);
        assertThat(column(rows("IMB-MPI1 -msgsize 8 -time 0.001 Sendrecv", 2, "fabric.link_delay=50us"), "repetitions"))
                .containsExactly(10.0);
        assertThat(column(rows("IMB-MPI1 -msgsize 8 -npmin 3 -iter 11 -iter_policy auto Bcast", 3), "repetitions"))
                .containsExactly(9.0);
    }

    @Test
    void withoutIterItRepeatsAsImbDoes() {
        assertThat(column(rows("IMB-MPI1 -msgsize 1024,1048576 PingPong", 2), "repetitions"))
                .containsExactly(1000.0, 40.0);
    }

    @Test
    void multiRunsAllGroupsAndMapPairsRanksAcrossHosts() {
        String line = "mpirun -np 4 -ppn 2 IMB-MPI1 -msgsize 1048576 -iter 2 PingPing -multi ";
        assertThat(Runs.finished(job(line + "0", 2)).totals().dataPacketsDelivered())
                .isLessThan(100);
        List<Row> mapped = rows(line + "1 -map 2x2", 2);
        assertThat(mapped)
                .extracting(Row::label)
                .containsExactly("Multi-PingPing, 2 x 2 ranks, group 0", "Multi-PingPing, 2 x 2 ranks, group 1");
        assertThat(column(mapped, "mb_per_s"))
                .allSatisfy(rate -> assertThat(rate).isCloseTo(LINK_MB_PER_S / 2, withinPercentage(3)));
    }

    @Test
    void lengthsAreWholeElementsWithinTheLargestAndTheMemory(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("lengths"), "# bytes\r\n0\r\n\r\n5\r\n1k\r\n1M\r\n");
        assertThat(rows("IMB-MPI1 -iter 1 -msglog 12 -msglen " + file + " Allreduce", 2))
                .extracting(Row::sizeBytes)
                .containsExactly(0L, 8L, 1024L, 4096L);
        assertThat(rows("IMB-MPI1 -iter 1 -msglog 3 -zero_size off -off_cache -1 Reduce", 2))
                .extracting(Row::sizeBytes)
                .containsExactly(4L, 8L);
        assertThat(rows("IMB-MPI1 -iter 1 -msglog 17:20 -mem 0.001 Alltoall", 2))
                .extracting(Row::sizeBytes)
                .containsExactly(0L, 131_072L, 262_144L);
    }

    @Property(tries = 40)
    void aFileOfLengthsIsReadOrRefused(
            @ForAll @NumericChars @Chars({'k', 'M', '#', '-', ' ', '\n', '\r'}) @StringLength(max = 16) String text)
            throws IOException {
        Path file = Files.write(Files.createTempFile("lengths", ""), text.getBytes(StandardCharsets.UTF_8));
        try {
            assertThat(placed(job("IMB-MPI1 PingPong -msglen " + file, 2)).size())
                    .isEqualTo(2);
        } catch (InputException refusal) {
            assertThat(refusal).hasMessageContaining(file.getFileName().toString());
        } finally {
            Files.delete(file);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            IMB-MPI1 PingPnog                  | did you mean 'PingPong'
            IMB-MPI1 -itr 3                    | did you mean '--iter'
            IMB-MPI1 -msglog 9:3               | from 9 to 30
            IMB-MPI1 -map 3x2                  | 4 ranks
            IMB-MPI1 -mem_alloc_type device    | GPU memory
            IMB-MPI1 -contig_type resize       | not modelled
            mpirun -np 1 IMB-MPI1 PingPong     | at least 2 ranks
            """)
    void anImpossibleLineGetsItsCause(String command, String hint) {
        assertThatThrownBy(() -> placed(job(command, 4)))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("test.toml:5:", hint);
    }
}
