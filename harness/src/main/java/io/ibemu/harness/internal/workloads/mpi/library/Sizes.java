package io.ibemu.harness.internal.workloads.mpi.library;

import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.mpi.rank.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the variables that give sizes, whatever carries the job. */
public final class Sizes {
    /** No variable gives it. */
    public static final int UNSET = Transport.Home.FROM_PROFILE;

    /** The largest messages without a rendezvous, between hosts and within one. */
    public record EagerLimits(int between, int within) {}

    private Sizes() {}

    public static int of(Variables variables, String name, int fallback) {
        return variables.find(name).map(size -> bytes(size, size.text())).orElse(fallback);
    }

    /** Its units are powers of two. */
    public static int bytes(Setting variable, String size) {
        if (size.equalsIgnoreCase("inf")) {
            return Integer.MAX_VALUE;
        }
        Matcher match = Pattern.compile("(\\d{1,18})([kmgt]?)b?").matcher(size.toLowerCase(Locale.ROOT));
        if (!match.matches()) {
            throw variable.mustBe("a size such as 16k, or inf");
        }
        int exponent = match.group(2).isEmpty() ? 0 : 10 * (1 + "kmgt".indexOf(match.group(2)));
        return (int) Math.scalb((double) Long.parseLong(match.group(1)), exponent);
    }

    /** Open MPI's eager limit within a host. */
    public static int ofSharedMemoryBtl(Variables variables) {
        return of(variables, "OMPI_MCA_btl_vader_eager_limit", of(variables, "OMPI_MCA_btl_sm_eager_limit", UNSET));
    }

    /** UCX takes one size, or {@code intra:SIZE,inter:SIZE}. A message of that size is the first to go by rendezvous. */
    public static EagerLimits ofUcx(Variables variables) {
        Setting thresholds = variables.find("UCX_RNDV_THRESH").orElse(null);
        int between = UNSET;
        int within = UNSET;
        if (thresholds != null) {
            List<String> parts = new ArrayList<>(List.of(thresholds.text().split(",", -1)));
            parts.sort((a, b) -> Boolean.compare(a.contains(":"), b.contains(":")));
            for (String part : parts) {
                String size = part.replaceFirst("^(intra|inter):", "");
                int eagerBytes = size.matches("(?i)auto|default") ? UNSET : Math.max(0, bytes(thresholds, size) - 1);
                between = part.startsWith("intra:") ? between : eagerBytes;
                within = part.startsWith("inter:") ? within : eagerBytes;
            }
        }
        return new EagerLimits(between, within);
    }
}
