package io.ibemu.harness.internal.workloads.mpi.psm;

import io.ibemu.core.subnet.PortQos;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.mpi.library.Components;
import io.ibemu.harness.internal.workloads.mpi.library.NameList;
import io.ibemu.harness.internal.workloads.mpi.library.Variables;
import io.ibemu.harness.internal.workloads.mpi.rank.Transport;
import io.ibemu.hfi1.kapi.psm.PsmOptions;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.PathChoice;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** What a rank's variables say to PSM2. */
public final class PsmSettings {
    /** By PSM2's codes from 1. */
    private static final List<Integer> MTUS = List.of(256, 512, 1024, 2048, 4096, 8192, 10_240);

    final PsmOptions options = new PsmOptions();
    final boolean sharesMemory;
    final int sharedEagerBytes;

    /** The variable that names the units to use. */
    private final Optional<Setting> units;

    /**
     * @param keys the workload's {@code sl} and {@code mtu}, which override the variables
     * @param mayShare likewise, its {@code shared_contexts}
     */
    public PsmSettings(Variables variables, PathChoice keys, Optional<Boolean> mayShare) {
        options.multirail = variables.integer("PSM2_MULTIRAIL", 0, 0, 2) > 0;
        Optional<Setting> unit = variables.find("HFI_UNIT").filter(number -> number.integer(-1, 255) >= 0);
        Optional<Setting> map = variables.find("PSM2_MULTIRAIL_MAP");
        units = options.multirail ? map : unit;
        // Units are equally near to all ranks, so two of its three ways to choose come to the same.
        options.spreads =
                variables.find("HFI_SELECTION_ALG").map(PsmSettings::spreads).orElse(true);
        readContexts(variables);
        options.mayShare = mayShare.orElse(options.mayShare);
        readPath(variables, keys);
        readThresholds(variables);
        NameList devices = variables.list("PSM2_DEVICES");
        if (!devices.allows("hfi", "ips")) {
            throw Variables.refusal(devices.source(), "leaves out the adapter, which is not modelled; add hfi");
        }
        sharesMemory = devices.allows("shm", "amsh", "shmem");
        sharedEagerBytes =
                variables.integer("PSM2_MQ_RNDV_SHM_THRESH", Transport.Home.FROM_PROFILE, 0, Integer.MAX_VALUE);
    }

    /** Whether a variable chooses among the units. */
    public boolean namesUnits() {
        return units.isPresent();
    }

    /** The ports that the library may open, out of those that a rank may use. */
    List<IbDevice> among(List<IbDevice> devices) {
        if (units.isEmpty()) {
            return devices;
        }
        Setting named = units.get();
        if (options.multirail && !named.text().matches("\\d{1,3}:1(,\\d{1,3}:1){0,7}")) {
            throw named.mustBe("a list of units, each with its port 1, such as 0:1,1:1");
        }
        List<IbDevice> chosen = new ArrayList<>();
        for (String part : named.text().split(",", -1)) {
            String name = "hfi1_" + (options.multirail ? part.substring(0, part.indexOf(':')) : named.integer(0, 255));
            chosen.add(devices.stream()
                    .filter(device -> unitOf(device).equals(name))
                    .findFirst()
                    .orElseThrow(() -> Variables.refusal(
                            named,
                            "names a unit that a rank on "
                                    + devices.get(0).machine().name() + " cannot open; it has "
                                    + devices.stream().map(PsmSettings::unitOf).collect(Collectors.joining(", ")))));
        }
        return chosen;
    }

    private static String unitOf(IbDevice device) {
        return device.host().topologyHost().deviceName(device.port().node()).replaceFirst(".*_", "hfi1_");
    }

    /** Through libfabric a process may open several endpoints, and PSM2 then shares no context. */
    private void readContexts(Variables variables) {
        Components components = new Components(variables);
        options.spareEndpoint = components.haveOfiBtl();
        boolean manyEndpoints = flag(variables, "PSM2_MULTI_EP", components.haveOfiMtl() || options.spareEndpoint);
        options.mayShare = flag(variables, "PSM2_SHAREDCONTEXTS", true) && !manyEndpoints;
        options.mostContexts = variables
                .find("PSM2_MAX_CONTEXTS_PER_JOB", "PSM2_SHAREDCONTEXTS_MAX")
                .map(most -> Math.max(1, (int) most.integer(0, Integer.MAX_VALUE)))
                .orElse(Integer.MAX_VALUE);
        options.ranksPerContext = variables
                .find("PSM2_RANKS_PER_CONTEXT")
                .map(ranks -> Math.max(1, (int) ranks.integer(0, Integer.MAX_VALUE)))
                .orElse(0);
    }

    private void readPath(Variables variables, PathChoice keys) {
        int sl = variables.integer("HFI_SL", 0, 0, PortQos.SLS - 1);
        boolean asksForPaths = variables
                .find("PSM2_PATH_REC")
                .filter(kind -> !kind.text().equalsIgnoreCase("none"))
                .isPresent();
        int mtuBytes = variables.find("PSM2_MTU").map(PsmSettings::mtuBytes).orElse(PathChoice.FROM_PATH);
        options.sl = keys.sl() != PathChoice.FROM_PATH || asksForPaths ? keys.sl() : sl;
        options.mtuBytes = keys.mtuBytes() != PathChoice.FROM_PATH ? keys.mtuBytes() : mtuBytes;
        options.pkey = variables.integer("PSM2_PKEY", PsmOptions.UNSET, 0, 0xffff);
    }

    private void readThresholds(Variables variables) {
        int most = PsmOptions.MAX_BURST_BYTES;
        options.eagerBytes = variables.integer("PSM2_MQ_RNDV_HFI_THRESH", PsmOptions.UNSET, 0, Integer.MAX_VALUE);
        options.usesTids = variables.integer("PSM2_TID", 1, 0, 1) == 1;
        options.windowBytes =
                Math.min(most, variables.integer("PSM2_MQ_RNDV_HFI_WINDOW", PsmOptions.UNSET, 4096, Integer.MAX_VALUE));
        int pioBytes = variables.integer("PSM2_MQ_EAGER_SDMA_SZ", PsmOptions.UNSET, 0, Integer.MAX_VALUE);
        int sdma = variables.integer("PSM2_SDMA", 1, 0, 2);
        options.usesSdma = sdma > 0;
        options.pioBytes = sdma == 2 ? 0 : pioBytes;
    }

    private static boolean spreads(Setting algorithm) {
        return switch (algorithm.text().toLowerCase(Locale.ROOT)) {
            case "round robin", "round robin all" -> true;
            case "packed" -> false;
            default -> throw algorithm.mustBe("'Round Robin', 'Round Robin All' or Packed");
        };
    }

    private static int mtuBytes(Setting mtu) {
        int value = (int) mtu.integer(1, 10_240);
        if (value > MTUS.size() && !MTUS.contains(value)) {
            throw mtu.mustBe("a power of two from 256 to 8192, 10240, or a code from 1 to 7");
        }
        return value > MTUS.size() ? value : MTUS.get(value - 1);
    }

    /** PSM2 goes by a first letter y or n, or by a number, and takes any other word for its default. */
    private static boolean flag(Variables variables, String name, boolean fallback) {
        Optional<Setting> found = variables.find(name);
        if (found.isPresent() && !found.get().text().matches("[YyNn].*|\\d+")) {
            throw Variables.refusal(found.get(), "means nothing to PSM2, which would keep its default; write 1 or 0");
        }
        return found.map(flag -> !flag.text().matches("[Nn].*|0+")).orElse(fallback);
    }
}
