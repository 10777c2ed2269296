package io.ibemu.harness.internal.workloads.perftest;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.harness.internal.input.command.ToolArguments;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.input.command.ToolOptions;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.kapi.device.PathChoice;
import java.util.List;
import java.util.stream.Stream;

/** A perftest command line, with perftest's defaults. */
final class PerftestOptions {
    private static final ToolOptions OPTIONS = ToolOptions.of(
                    "-s --size=",
                    "-a --all",
                    "-n --iters=",
                    "-D --duration=",
                    "-t --tx-depth=",
                    "-r --rx-depth=",
                    "-q --qp=",
                    "-m --mtu=",
                    "-b --bidirectional",
                    "-c --connection=",
                    "-S --sl=",
                    "-Q --cq-mod=",
                    "-I --inline_size=",
                    "-u --qp-timeout=",
                    "--retry_count=",
                    "--pkey_index=",
                    // These change only how perftest prints, or how its two sides find each other.
                    "-F --CPU-freq",
                    "--report_gbits",
                    "-p --port=",
                    "-N --noPeak",
                    "-z --com_rdma_cm")
            .ignoring(
                    "-d --ib-dev=",
                    "-i --ib-port=",
                    "-R --rdma_cm",
                    "-x --gid-index=",
                    "-l --post_list=",
                    "-e --events",
                    "-f --margin=",
                    "-o --outs=",
                    "-T --tos=",
                    "-H --report-histogram",
                    "-U --report-unsorted",
                    "-C --report-cycles",
                    "-O --dualport",
                    "--cpu_util",
                    "--use_hugepages",
                    "--use_cuda=",
                    "--use-srq",
                    "--output=",
                    "--perform_warm_up",
                    "--report-both",
                    "--tclass=",
                    "--mr_per_qp",
                    "--odp");

    private static final int LARGEST_SWEPT_BYTES = 8 << 20;
    private static final int MAX_DEPTH = 1 << 15;
    private static final int MAX_QPS = 1 << 14;

    /** Above this size perftest signals every send. */
    private static final int LARGEST_MODERATED_BYTES = 8192;

    final Origin origin;
    final Operation operation;
    final boolean latency;
    final QueuePair.Type type;
    final List<Integer> sizes;

    /** For each QP and size, unless {@code durationPs} is above 0. */
    final long iterations;

    final long durationPs;
    final int txDepth;
    final int rxDepth;
    final int qps;

    /** One send in so many asks for a completion. */
    final int signalEvery;

    /** Messages up to this size ask to go inline. */
    final int inlineBytes;

    final boolean bidirectional;
    final PathChoice choice;

    private enum Connection {
        RC,
        UD
    }

    PerftestOptions(ToolCommand command, Notes notes) {
        ToolArguments arguments = OPTIONS.parse(command, notes);
        arguments
                .operands()
                .forEach(server -> notes.add(
                        server.origin(),
                        "the server '" + server.text() + "' is ignored; 'from' and 'to' name the hosts"));
        operation = command.program().contains("write")
                ? Operation.RDMA_WRITE
                : command.program().contains("read") ? Operation.RDMA_READ : Operation.SEND;
        latency = command.program().endsWith("_lat");
        boolean datagram =
                arguments.find("-c").map(type -> type.choice(Connection.class)).orElse(Connection.RC) == Connection.UD;
        refuseIf(
                datagram && operation != Operation.SEND,
                command,
                "UD carries only sends; use ib_send_bw or ib_send_lat");
        refuseIf(
                latency && (arguments.has("-b") || arguments.has("-q")),
                command,
                "-b and -q belong to bandwidth tests; remove them");
        refuseIf(arguments.has("-D") && arguments.has("-n"), command, "-D and -n exclude each other; keep one");

        sizes = sizes(arguments, latency ? 2 : 65536);
        txDepth = (int) arguments.integer("-t", latency ? 1 : 128, 1, MAX_DEPTH);
        boolean small = arguments.has("-a") || sizes.get(0) <= LARGEST_MODERATED_BYTES;
        QueuePair.Retries usual = QueuePair.Retries.DEFAULT;
        origin = command.origin();
        type = datagram ? QueuePair.Type.UD : QueuePair.Type.RC;

        iterations =
                arguments.integer("-n", !latency && operation == Operation.RDMA_WRITE ? 5000 : 1000, 1, 100_000_000);
        durationPs = arguments.find("-D").map(PerftestOptions::durationPs).orElse(0L);

        rxDepth = (int) arguments.integer("-r", 512, 1, MAX_DEPTH);
        qps = (int) arguments.integer("-q", 1, 1, MAX_QPS);
        signalEvery = (int) Math.min(txDepth, arguments.integer("-Q", small ? 100 : 1, 1, 1024));
        inlineBytes = (int) arguments.integer("-I", latency ? 1024 : 0, 0, 1024);
        bidirectional = arguments.has("-b");
        choice = new PathChoice(
                (int) arguments.integer("-S", PathChoice.FROM_PATH, 0, PortQos.SLS - 1),
                arguments.find("-m").map(Setting::mtuBytes).orElse(PathChoice.FROM_PATH),
                (int) arguments.integer("--pkey_index", 0, 0, 127),
                new QueuePair.Retries(
                        (int) arguments.integer("-u", usual.timeout(), 0, 31),
                        (int) arguments.integer("--retry_count", usual.retryCount(), 0, 7),
                        usual.rnrRetry(),
                        usual.minRnrTimer()));
    }

    boolean isTimed() {
        return durationPs > 0;
    }

    private static List<Integer> sizes(ToolArguments arguments, int defaultBytes) {
        if (arguments.has("-a")) {
            return Stream.iterate(2, size -> size <= LARGEST_SWEPT_BYTES, size -> 2 * size)
                    .toList();
        }
        long bytes = arguments.bytes("-s", defaultBytes);
        if (bytes < 1 || bytes > Integer.MAX_VALUE) {
            throw arguments.find("-s").orElseThrow().mustBe("at least 1 byte and below 2GiB");
        }
        return List.of((int) bytes);
    }

    /** perftest takes whole seconds. A fraction is allowed here, since a second is long in a simulation. */
    private static long durationPs(Setting seconds) {
        return Math.round(seconds.decimal(1e-6, 3000) * Time.SECOND);
    }

    private static void refuseIf(boolean wrong, ToolCommand command, String why) {
        if (wrong) {
            throw new InputException(command.origin(), why);
        }
    }
}
