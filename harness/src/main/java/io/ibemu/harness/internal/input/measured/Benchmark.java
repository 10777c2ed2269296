package io.ibemu.harness.internal.input.measured;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A program whose output can be read. */
public enum Benchmark {
    IB_WRITE_BW("RDMA_Write(_imm)? (Bidirectional )?(Post List )?BW"),
    IB_READ_BW("RDMA_Read (Bidirectional )?(Post List )?BW"),
    IB_SEND_BW("Send(_imm)? (Bidirectional )?(Post List )?BW"),
    IB_WRITE_LAT("RDMA_Write(_imm)? Latency"),
    IB_READ_LAT("RDMA_Read Latency"),
    IB_SEND_LAT("Send(_imm)? Latency"),
    OSU_LATENCY("OSU MPI(-\\w+)? Latency"),
    OSU_BW("OSU MPI(-\\w+)? Bandwidth"),
    OSU_BIBW("OSU MPI(-\\w+)? Bi-Directional Bandwidth"),
    OSU_MBW_MR("OSU MPI(-\\w+)? Multiple Bandwidth / Message Rate");

    static final String ALL =
            "ib_write_bw, ib_read_bw, ib_send_bw, their _lat twins, osu_latency, osu_bw, osu_bibw and osu_mbw_mr";

    private final Pattern title;

    Benchmark(String title) {
        this.title = Pattern.compile(title + " Test", Pattern.CASE_INSENSITIVE);
    }

    static Optional<Benchmark> titled(String title) {
        return Stream.of(values())
                .filter(benchmark -> benchmark.title.matcher(title).matches())
                .findFirst();
    }

    public String program() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isPerftest() {
        return name().startsWith("IB_");
    }

    public boolean isLatency() {
        return name().contains("_LAT");
    }
}
