package io.ibemu.harness.internal.workloads.mpi.rc;

import io.ibemu.core.subnet.PortQos;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.mpi.library.Components;
import io.ibemu.harness.internal.workloads.mpi.library.Sizes;
import io.ibemu.harness.internal.workloads.mpi.library.Variables;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.kapi.device.PathChoice;
import java.util.List;

/** Reads the variables of the libraries that drive verbs without UCX: Open MPI's openib BTL, and MVAPICH2. */
final class OlderVariables {
    private static final String OPENIB = "OMPI_MCA_btl_openib_";

    /** 4.3 s in both. */
    private static final int TIMEOUT = 20;

    private static final int OPENIB_EAGER_BYTES = 12 << 10;
    private static final int OPENIB_RNR_TIMER = 25;
    private static final int MVAPICH_RNR_TIMER = 12;

    private OlderVariables() {}

    /** It stripes over every port. */
    static void readOpenib(Variables variables, RcSettings settings) {
        variables
                .find(OPENIB + "if_include", OPENIB + "if_exclude")
                .ifPresent(list -> settings.devices =
                        new DeviceList(list, split(list, ","), list.key().endsWith("exclude")));
        int most = variables.integer(OPENIB + "max_btls", -1, -1, Integer.MAX_VALUE);
        settings.mostDevices = most > 0 ? most : Integer.MAX_VALUE;
        settings.rails = Integer.MAX_VALUE;
        settings.slowestRailRatio = Double.POSITIVE_INFINITY;
        settings.sharesMemory = new Components(variables).haveSharedMemoryBtl();
        settings.eagerBytes = Sizes.of(variables, OPENIB + "eager_limit", OPENIB_EAGER_BYTES);
        settings.segmentBytes = Math.max(settings.eagerBytes, RcRank.LEAST_SEGMENT_BYTES);
        settings.sharedEagerBytes = Sizes.ofSharedMemoryBtl(variables);
        settings.sl = variables.integer(OPENIB + "ib_service_level", 0, 0, PortQos.SLS - 1);
        if (variables.integer(OPENIB + "ib_path_record_service_level", 0, 0, Integer.MAX_VALUE) > 0) {
            settings.sl = PathChoice.FROM_PATH;
        }
        int pkey = variables.integer(OPENIB + "pkey", 0, 0, 0xffff) & RcSettings.PKEY_MASK;
        settings.pkey = pkey == 0 ? RcSettings.UNSET : pkey;
        settings.retries = new QueuePair.Retries(
                variables.integer(OPENIB + "ib_timeout", TIMEOUT, 0, 31),
                variables.integer(OPENIB + "ib_retry_count", 7, 0, 7),
                variables.integer(OPENIB + "ib_rnr_retry", 7, 0, 7),
                variables.integer(OPENIB + "ib_min_rnr_timer", OPENIB_RNR_TIMER, 0, 31));
    }

    /** It binds each rank to one adapter, unless it is told how many adapters or ports to share. */
    static void readMvapich(Variables variables, RcSettings settings) {
        variables
                .find("MV2_IBA_HCA")
                .ifPresent(list -> settings.devices = new DeviceList(list, split(list, "[:,]"), false));
        settings.portNumber = variables.integer("MV2_DEFAULT_PORT", 0, 1, 255);
        settings.portsPerAdapter = variables.integer("MV2_NUM_PORTS", 1, 1, 2);
        int adapters = variables.integer("MV2_NUM_HCAS", 0, 1, Lanes.MAX_RAILS);
        settings.mostDevices = adapters > 0 ? adapters * settings.portsPerAdapter : Integer.MAX_VALUE;
        boolean shares = variables
                .find("MV2_RAIL_SHARING_POLICY")
                .map(OlderVariables::sharesRails)
                .orElse(adapters > 0);
        settings.rails = shares ? Integer.MAX_VALUE : settings.portsPerAdapter;
        settings.eagerBytes = Sizes.of(variables, "MV2_IBA_EAGER_THRESHOLD", RcSettings.UNSET);
        int bufferBytes = Sizes.of(variables, "MV2_VBUF_TOTAL_SIZE", settings.eagerBytes);
        settings.segmentBytes = bufferBytes < 0 ? RcSettings.UNSET : Math.max(bufferBytes, RcRank.LEAST_SEGMENT_BYTES);
        settings.sharesMemory = variables.integer("MV2_USE_SHARED_MEM", 1, 0, 1) == 1;
        settings.sharedEagerBytes = Sizes.of(variables, "MV2_SMP_EAGERSIZE", RcSettings.UNSET);
        variables
                .find("MV2_RNDV_PROTOCOL")
                .ifPresent(protocol -> settings.writes = switch (protocol.text()) {
                    case "RGET" -> false;
                    case "RPUT" -> true;
                    default -> throw Variables.refusal(protocol, "is not modelled; use RGET or RPUT");
                });
        settings.sl = variables.integer("MV2_DEFAULT_SERVICE_LEVEL", 0, 0, PortQos.SLS - 1);
        variables
                .find("MV2_DEFAULT_PKEY")
                .ifPresent(pkey -> settings.pkey = (int) pkey.integer(0, 0xffff) & RcSettings.PKEY_MASK);
        variables.find("MV2_DEFAULT_MTU").ifPresent(mtu -> {
            if (!mtu.text().matches("IBV_MTU_(256|512|1024|2048|4096)")) {
                throw mtu.mustBe("one of IBV_MTU_256 to IBV_MTU_4096");
            }
            settings.mtuBytes = Integer.parseInt(mtu.text().substring("IBV_MTU_".length()));
        });
        settings.retries = new QueuePair.Retries(
                variables.integer("MV2_DEFAULT_TIME_OUT", TIMEOUT, 0, 31),
                variables.integer("MV2_DEFAULT_RETRY_COUNT", 7, 0, 7),
                variables.integer("MV2_DEFAULT_RNR_RETRY", 7, 0, 7),
                variables.integer("MV2_DEFAULT_MIN_RNR_TIMER", MVAPICH_RNR_TIMER, 0, 31));
    }

    private static boolean sharesRails(Setting policy) {
        return switch (policy.text()) {
            case "FIXED_MAPPING" -> false;
            case "ROUND_ROBIN", "USE_FIRST" -> true;
            default -> throw Variables.refusal(policy, "is not modelled; use FIXED_MAPPING, ROUND_ROBIN or USE_FIRST");
        };
    }

    private static List<String> split(Setting list, String separators) {
        return List.of(list.text().split("\\s*" + separators + "\\s*", -1));
    }
}
