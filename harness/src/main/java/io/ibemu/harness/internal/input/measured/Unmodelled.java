package io.ibemu.harness.internal.input.measured;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import java.util.List;
import java.util.regex.Pattern;

/** Refuses the output of runs that were not between the memories of two hosts, over one InfiniBand or Omni-Path link. */
final class Unmodelled {
    static final String GPU =
            "this run had buffers in GPU memory, which is not modelled; measure with buffers in the hosts' memory";

    private static final String TWO_PORTS = "this run used two ports (-O); measure one";
    private static final String MULTICAST = "this run sent by multicast; measure without -g";

    private record Sign(Pattern pattern, String message) {
        Sign(String pattern, String message) {
            this(Pattern.compile(pattern), message);
        }

        void check(String text, Origin origin) {
            if (pattern.matcher(text).find()) {
                throw new InputException(origin, message);
            }
        }
    }

    private static final List<Sign> IN_OUTPUT = List.of(
            new Sign(
                    "(?i)Link type ?: ?Ethernet|Transport type ?: ?IW",
                    "this run was over Ethernet (RoCE or iWARP), which is not modelled; measure on an InfiniBand or Omni-Path port"),
            new Sign(
                    "(?i)^initializing CUDA|allocated .{0,30}GPU buffer|Use \\w+ memory ?: ?ON|Buffer on (DEVICE|MANAGED)",
                    GPU),
            new Sign("(?i)Dual-port ?: ?ON", TWO_PORTS),
            new Sign("(?i)Multicast Test", MULTICAST));

    private static final List<Sign> IN_PERFTEST_COMMAND = List.of(
            new Sign(" --use_(cuda|rocm|neuron|hl|mlu|opencl|musa)", GPU),
            new Sign(" (-O|--dualport)( |$)", TWO_PORTS),
            new Sign(" (-g|--mcg)( |$)", MULTICAST),
            new Sign(
                    " --(rate_limit|latency_gap)",
                    "this run was paced, so it does not show what the hosts can do;"
                            + " measure without --rate_limit and --latency_gap"),
            new Sign(" --odp", "this run paged its memory on demand, which is not modelled; measure without --odp"));

    private static final List<Sign> IN_OSU_COMMAND = List.of(
            new Sign(" (D|M[DH]?)( |$)", GPU),
            new Sign(" (-D|--ddt)", "this run packed derived datatypes, which is not modelled; measure without -D"));

    private Unmodelled() {}

    static void checkOutput(String line, Origin origin) {
        IN_OUTPUT.forEach(sign -> sign.check(line, origin));
    }

    static void checkCommand(Benchmark benchmark, String arguments, Origin origin) {
        (benchmark.isPerftest() ? IN_PERFTEST_COMMAND : IN_OSU_COMMAND).forEach(sign -> sign.check(arguments, origin));
    }
}
