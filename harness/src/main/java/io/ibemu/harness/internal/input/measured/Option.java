package io.ibemu.harness.internal.input.measured;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A setting that shapes a run, with its place in the banner and on the command line. */
public enum Option {
    CONNECTION("ib_.*", "-c --connection", "Connection type ?: ?(\\w+)", "RC"),
    QPS("ib_.*_bw", "-q --qp", "Number of qp'?s(?: running)? ?:? ?(\\d+)", "1"),
    TX_DEPTH("ib_.*_bw", "-t --tx-depth", "TX depth ?: ?(\\d+)", "128"),
    RX_DEPTH("ib_send_bw", "-r --rx-depth", "RX depth ?: ?(\\d+)", "512"),
    POST_LIST("ib_.*_bw", "-l --post_list", "(?<!Recv )Post List ?: ?(\\d+)", "1"),
    RECEIVE_LIST("ib_send_bw", "--recv_post_list", "Recv Post List ?: ?(\\d+)", "1"),
    CQ_MODERATION("ib_.*_bw", "-Q --cq-mod", "CQ Moderation ?: ?(\\d+)", ""),
    MTU("ib_.*", "-m --mtu", "\\bMtu ?: ?(\\d+)", ""),
    INLINE("ib_(write|send).*", "-I --inline_size", "(?:Max inline data ?: ?|Inline data is used up to )(\\d+)", ""),
    READS("ib_read_bw", "-o --outs", "Outstand(?:ing)? reads ?: ?(\\d+)", "16"),
    TWO_WAY("ib_.*_bw", "-b --bidirectional", "Bidirectional (?:Post List )?BW Test", null),
    EVENTS("ib_(read|send).*", "-e --events", "Test with events", null),
    SHARED_QUEUE("ib_send.*", "--use-srq", "Using SRQ ?: ?ON", null),
    WRITE_IMMEDIATE("ib_write.*", "--write_with_imm", "RDMA_Write_imm ", null),
    SEND_IMMEDIATE("ib_send.*", "--send_with_imm", "Send_imm ", null),
    WINDOW("osu_.*bw.*", "-W --window-size", "\\[ ?window size ?: ?(\\w+)", "64"),
    PAIRS("osu_mbw_mr", "-p --num-pairs", "\\[ ?pairs ?: ?(\\d+)", "");

    private final Pattern programs;
    private final String flag;
    private final Pattern onCommandLine;
    private final Pattern inBanner;
    private final @Nullable String usual;

    /** @param usual the value without the option: empty if that depends on the rest, and null if it takes none */
    Option(String programs, String flags, String inBanner, @Nullable String usual) {
        this.programs = Pattern.compile(programs);
        this.flag = flags.split(" ", -1)[0];
        this.onCommandLine =
                Pattern.compile(" (?:" + flags.replace(' ', '|') + ")" + (usual == null ? "(?= |$)" : "[ =]?(\\S+)"));
        this.inBanner = Pattern.compile(inBanner, Pattern.CASE_INSENSITIVE);
        this.usual = usual;
    }

    boolean appliesTo(Benchmark benchmark) {
        return programs.matcher(benchmark.program()).matches();
    }

    Optional<String> inBanner(String line) {
        return valueIn(inBanner.matcher(line));
    }

    Optional<String> onCommandLine(String arguments) {
        return valueIn(onCommandLine.matcher(arguments));
    }

    boolean isUsual(String value) {
        return value.equals(usual);
    }

    boolean takesCount() {
        return usual != null && this != CONNECTION;
    }

    public String flag() {
        return flag;
    }

    int usualCount() {
        return usual == null || usual.isEmpty() ? 0 : Integer.parseInt(usual);
    }

    private Optional<String> valueIn(Matcher matcher) {
        return matcher.find() ? Optional.of(usual == null ? "" : matcher.group(1)) : Optional.empty();
    }
}
