package io.ibemu.harness.internal.workloads.iperf;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.command.ToolArguments;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.input.command.ToolOptions;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.ipoib.kapi.net.DatagramSocket;
import io.ibemu.ipoib.kapi.net.TcpSettings;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The command line of an iperf3 client. */
final class IperfOptions {
    /** iperf3's own limits. */
    private static final int MAX_STREAMS = 128;

    private static final int MAX_SECONDS = 86_400;
    private static final int MAX_TCP_LENGTH_BYTES = 1 << 20;
    private static final int MIN_UDP_LENGTH_BYTES = 16;
    private static final int MAX_BUFFER_BYTES = 512 << 20;

    /** A number, a decimal prefix, and a burst size that is ignored. */
    private static final Pattern RATE =
            Pattern.compile("(\\d{1,15}(?:\\.\\d{0,9})?)([kmgt]?)(/\\d+)?", Pattern.CASE_INSENSITIVE);

    private static final ToolOptions OPTIONS = ToolOptions.of(
                    "-u --udp",
                    "-R --reverse",
                    "--bidir",
                    "-p --port=",
                    "-t --time=",
                    "-n --bytes=",
                    "-P --parallel=",
                    "-l --length --len=",
                    "-b --bitrate --bandwidth=",
                    "-w --window=",
                    "-C --congestion=",
                    "-s --server",
                    "-N --no-delay",
                    "-4 --version4")
            .ignoring(
                    "-c --client=",
                    "-i --interval=",
                    "-f --format=",
                    "-J --json",
                    "-V --verbose",
                    "-d --debug",
                    "-B --bind=",
                    "-A --affinity=",
                    "-Z --zerocopy",
                    "-O --omit=",
                    "-T --title=",
                    "-M --set-mss=",
                    "-S --tos=",
                    "--dscp=",
                    "--cport=",
                    "--logfile=",
                    "--forceflush",
                    "--timestamps=?",
                    "--get-server-output",
                    "--connect-timeout=",
                    "--pacing-timer=",
                    "--fq-rate=",
                    "--bind-dev=",
                    "--udp-counters-64bit",
                    "--repeating-payload",
                    "--dont-fragment");

    final Origin origin;
    final boolean udp;
    final boolean reverse;
    final boolean bothWays;
    final int port;
    final long durationPs;

    /** Per client, or 0 to go by time. */
    final long totalBytes;

    final int streams;

    /** Of each write, or 0 for one datagram per packet. */
    final int lengthBytes;

    /** Per stream, or 0 for no limit. */
    final double bitsPerSecond;

    /** Or 0 to leave it to the host. */
    final int windowBytes;

    final Optional<TcpSettings.Algorithm> algorithm;

    /** The workload's key {@code sample}, or 0 to go by the packets sent. */
    final long samplePs;

    IperfOptions(ToolCommand command, WorkloadTable table) {
        Notes notes = table.notes();
        ToolArguments arguments = OPTIONS.parse(command, notes);
        if (arguments.has("-s")) {
            throw new InputException(
                    command.origin(),
                    "iperf3 -s is the server, which starts by itself; give the client's command line");
        }
        if (arguments.has("-t") && arguments.has("-n")) {
            throw new InputException(command.origin(), "iperf3 takes only one of -t and -n; remove the other");
        }
        arguments
                .operands()
                .forEach(word -> notes.add(command.origin(), "iperf3's argument " + word.text() + " is ignored"));
        udp = arguments.has("-u");
        double seconds =
                arguments.find("-t").map(time -> time.decimal(0, MAX_SECONDS)).orElse(10.0);
        long askedWindowBytes = size(arguments, "-w", 0, TcpSettings.MIN_WINDOW_BYTES, MAX_BUFFER_BYTES);
        if (!udp && askedWindowBytes > TcpSettings.MAX_WINDOW_BYTES) {
            askedWindowBytes = TcpSettings.MAX_WINDOW_BYTES;
            notes.add(
                    command.origin(),
                    "iperf3 -w is cut to " + Quantities.formatBytes(askedWindowBytes)
                            + ", the largest window that is modelled");
        }
        origin = command.origin();
        reverse = arguments.has("-R");
        bothWays = arguments.has("--bidir");
        port = (int) arguments.integer("-p", 5201, 1, 0xffff);
        // To iperf3, a time of 0 is no end.
        durationPs = Math.round((seconds == 0 || arguments.has("-n") ? MAX_SECONDS : seconds) * Time.SECOND);
        totalBytes = size(arguments, "-n", 0, 1, 1L << 50);
        streams = (int) arguments.integer("-P", 1, 1, MAX_STREAMS);
        lengthBytes = (int)
                (udp
                        ? size(arguments, "-l", 0, MIN_UDP_LENGTH_BYTES, DatagramSocket.MAX_DATA_BYTES)
                        : size(arguments, "-l", 128 << 10, 1, MAX_TCP_LENGTH_BYTES));
        bitsPerSecond =
                arguments.find("-b").map(rate -> bitsPerSecond(rate, notes)).orElse(udp ? 1 << 20 : 0.0);
        windowBytes = (int) askedWindowBytes;
        algorithm = arguments.find("-C").map(name -> name.choice(TcpSettings.Algorithm.class));
        samplePs = table.section().picos("sample", 0);
    }

    /** A host's TCP settings as the command line changes them. */
    TcpSettings applyTo(TcpSettings host) {
        TcpSettings chosen = host.with(algorithm.orElse(host.algorithm()));
        return windowBytes == 0 || udp ? chosen : chosen.withWindow(windowBytes);
    }

    private static long size(ToolArguments arguments, String option, long fallback, long min, long max) {
        Optional<Setting> given = arguments.find(option);
        if (given.isPresent() && (given.get().bytes() < min || given.get().bytes() > max)) {
            throw given.get().mustBe("from " + Quantities.formatBytes(min) + " to " + Quantities.formatBytes(max));
        }
        return given.map(Setting::bytes).orElse(fallback);
    }

    private static double bitsPerSecond(Setting rate, Notes notes) {
        Matcher parts = RATE.matcher(rate.text());
        if (!parts.matches()) {
            throw rate.mustBe("bits per second, such as 500M or 10G, or 0 for no limit");
        }
        if (parts.group(3) != null) {
            notes.add(rate.origin(), "the burst size in iperf3 -b " + rate.text() + " is ignored");
        }
        int thousands =
                parts.group(2).isEmpty() ? 0 : 1 + "kmgt".indexOf(parts.group(2).toLowerCase(Locale.ROOT));
        return Double.parseDouble(parts.group(1)) * StrictMath.pow(1000, thousands);
    }
}
