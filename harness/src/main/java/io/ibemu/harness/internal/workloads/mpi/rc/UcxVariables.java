package io.ibemu.harness.internal.workloads.mpi.rc;

import io.ibemu.core.kapi.text.Hostlist;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.mpi.library.Components;
import io.ibemu.harness.internal.workloads.mpi.library.NameList;
import io.ibemu.harness.internal.workloads.mpi.library.Sizes;
import io.ibemu.harness.internal.workloads.mpi.library.Variables;
import io.ibemu.verbs.QueuePair;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the variables of UCX 1.23, in its own notation. */
final class UcxVariables {
    private static final String INFINITE = "inf";
    private static final double TIMEOUT_UNIT_S = 4.096e-6;
    private static final int TIMER_CODES = 32;
    private static final int MOST_RETRIES = 7;

    /** UCX reckons that RC's latency grows by 1 ns with each peer, and that DC's is 60 ns longer with any number. */
    private static final int MOST_PEERS_OVER_RC = 60;

    private final Variables variables;
    private final RcSettings settings;

    private UcxVariables(Variables variables, RcSettings settings) {
        this.variables = variables;
        this.settings = settings;
    }

    static void read(Variables variables, RcSettings settings) {
        UcxVariables ucx = new UcxVariables(variables, settings);
        ucx.readTransports();
        ucx.readRails();
        ucx.readProtocols();
        ucx.readPath();
        ucx.readRetries();
    }

    private void readTransports() {
        NameList allowed = variables.list("UCX_TLS");
        settings.sharesMemory = new Components(variables).haveUcxSharedMemory();
        if (settings.sharesMemory && !variables.spread().spansHosts()) {
            variables.find("UCX_NET_DEVICES", "FI_MLX_DEVICES");
            return;
        }
        chooseRcOrDc(allowed);
        find("UCX_NET_DEVICES", "FI_MLX_DEVICES").ifPresent(this::readDevices);
    }

    private void chooseRcOrDc(NameList allowed) {
        boolean hasMlx5Rc = allowed.allows("ib", "rc", "rc_x", "rc_mlx5");
        boolean hasRc = hasMlx5Rc || allowed.allows("ib", "rc", "rc_v", "rc_verbs");
        boolean hasDc = allowed.allows("ib", "dc", "dc_x", "dc_mlx5");
        if (!hasRc && !hasDc) {
            throw Variables.refusal(
                    allowed.source(), "leaves out rc and dc, and ud is not modelled; allow rc, or only tcp");
        }
        int peers = find("UCX_NUM_EPS")
                .map(number -> count(number, 0))
                .orElse(variables.spread().ranks());
        settings.prefersDc = hasDc
                && (!hasRc || (peers > MOST_PEERS_OVER_RC && variables.spread().hasMlx5()));
        settings.dcOnly = hasRc ? null : allowed.source();
        settings.drivesMlx5 = hasMlx5Rc || settings.prefersDc;
        if (settings.prefersDc) {
            variables.useDc();
            find("UCX_DC_MLX5_NUM_DCI").ifPresent(number -> settings.initiators = count(number, 1));
        }
    }

    private void readDevices(Setting list) {
        if (list.text().equals("all")) {
            return;
        }
        boolean excludes = list.text().startsWith("^");
        String listed = list.text().substring(excludes ? 1 : 0);
        if (listed.replace(",", "").isBlank()) {
            throw list.mustBe("all, or ports such as mlx5_0:1");
        }
        List<String> names = new ArrayList<>(Hostlist.expand(listed, list.origin()));
        names.removeIf(Components::isNetworkInterface);
        if (names.isEmpty() && !excludes) {
            throw Variables.refusal(
                    list,
                    "names only interfaces for tcp, which UCX_TLS leaves out; allow tcp, or name an adapter's port such as mlx5_0:1");
        }
        settings.devices = new DeviceList(list, names, excludes);
    }

    private void readRails() {
        find("UCX_MAX_RNDV_RAILS", "UCX_MAX_RNDV_LANES").ifPresent(rails -> settings.rails = count(rails, 1));
        find("UCX_MULTI_LANE_MAX_RATIO").ifPresent(ratio -> settings.slowestRailRatio = ratio.decimal(1, 1e9));
        find("UCX_MIN_RNDV_CHUNK_SIZE")
                .ifPresent(size -> settings.leastStripeBytes = Math.max(1, Sizes.bytes(size, size.text())));
        find("UCX_MAX_EAGER_RAILS", "UCX_MAX_EAGER_LANES")
                .filter(rails -> count(rails, 1) > 1 && variables.spread().hasRails())
                .ifPresent(rails -> settings.forOneSegmentOnly = rails);
    }

    private void readProtocols() {
        settings.streamsWithoutCopy = true;
        Sizes.EagerLimits limits = Sizes.ofUcx(variables);
        settings.eagerBytes = limits.between();
        settings.sharedEagerBytes = limits.within();
        find("UCX_RNDV_SCHEME")
                .ifPresent(scheme -> settings.writes = switch (scheme.text()) {
                    case "get_zcopy" -> false;
                    case "put_zcopy" -> true;
                    default -> throw Variables.refusal(scheme, "is not modelled; use get_zcopy or put_zcopy");
                });
        ofRc("SEG_SIZE", true).ifPresent(size -> {
            settings.segmentBytes = Sizes.bytes(size, size.text());
            if (settings.segmentBytes < RcRank.LEAST_SEGMENT_BYTES) {
                throw size.mustBe("at least " + RcRank.LEAST_SEGMENT_BYTES);
            }
        });
        find("UCX_ZCOPY_THRESH")
                .ifPresent(size -> settings.zeroCopyBytes = Math.max(1, Sizes.bytes(size, size.text())));
    }

    private void readPath() {
        OptionalInt givenSl = ofRc("SL", true).stream()
                .mapToInt(sl -> (int) sl.integer(0, PortQos.SLS - 1))
                .findFirst();
        settings.sl = givenSl.orElse(0);
        ofRc("AR_ENABLE", true).ifPresent(wish -> settings.adaptiveSl = AdaptiveSl.of(wish, givenSl));
        ofRc("PKEY", true).ifPresent(pkey -> settings.pkey = (int) pkey.integer(0, RcSettings.PKEY_MASK));
        ofRc("PATH_MTU", true).ifPresent(mtu -> {
            if (!List.of("512", "1024", "2048", "4096").contains(mtu.text())) {
                throw mtu.mustBe("default, 512, 1024, 2048 or 4096");
            }
            settings.mtuBytes = Integer.parseInt(mtu.text());
        });
    }

    private void readRetries() {
        QueuePair.Retries usual = settings.retries;
        settings.retries = new QueuePair.Retries(
                ofRc("TIMEOUT", false).map(time -> timeoutCode(seconds(time))).orElse(usual.timeout()),
                ofRc("RETRY_COUNT", false).map(UcxVariables::retryCount).orElse(usual.retryCount()),
                ofRc("RNR_RETRY_COUNT", false).map(UcxVariables::retryCount).orElse(usual.rnrRetry()),
                ofRc("RNR_TIMEOUT", false).map(time -> rnrCode(seconds(time))).orElse(usual.minRnrTimer()));
    }

    /** A transport's own spelling overrides that of all RC, which overrides that of all InfiniBand. */
    private Optional<Setting> ofRc(String name, boolean ofAllInfiniBand) {
        List<String> spellings =
                new ArrayList<>(List.of("UCX_RC_MLX5_" + name, "UCX_RC_VERBS_" + name, "UCX_RC_" + name));
        if (settings.prefersDc) {
            spellings.addAll(0, List.of("UCX_DC_MLX5_" + name, "UCX_DC_" + name));
        }
        if (ofAllInfiniBand) {
            spellings.add("UCX_IB_" + name);
        }
        return find(spellings.toArray(String[]::new));
    }

    private Optional<Setting> find(String... names) {
        return variables
                .find(names)
                .filter(found ->
                        !found.text().equalsIgnoreCase("auto") && !found.text().equalsIgnoreCase("default"));
    }

    private static int count(Setting number, int least) {
        return number.text().equalsIgnoreCase(INFINITE)
                ? Integer.MAX_VALUE
                : (int) number.integer(least, Integer.MAX_VALUE);
    }

    private static int retryCount(Setting number) {
        return Math.min(count(number, 0), MOST_RETRIES);
    }

    private static double seconds(Setting time) {
        if (time.text().equalsIgnoreCase(INFINITE)) {
            return Double.POSITIVE_INFINITY;
        }
        Matcher match = Pattern.compile("(\\d{1,18}(?:\\.\\d{0,18})?|\\.\\d{1,18})(m|s|ms|us|ns|)")
                .matcher(time.text());
        if (!match.matches()) {
            throw time.mustBe("a time such as 1.5s, 100ms or 500us");
        }
        return Double.parseDouble(match.group(1))
                * switch (match.group(2)) {
                    case "m" -> 60;
                    case "ms" -> 1e-3;
                    case "us" -> 1e-6;
                    case "ns" -> 1e-9;
                    default -> 1;
                };
    }

    /** The nearest exponent. A time beyond the last is no time-out at all. */
    private static int timeoutCode(double seconds) {
        long exponent = Math.round(StrictMath.log(seconds / TIMEOUT_UNIT_S) / StrictMath.log(2));
        return exponent >= TIMER_CODES ? 0 : (int) Math.max(1, exponent);
    }

    /** The nearest wait. They run 10, 20, 30, 40, 60, 80, 120 us and on, and the longest has the code 0. */
    private static int rnrCode(double seconds) {
        int step = 1;
        while (step < TIMER_CODES && 2 * seconds >= rnrSeconds(step) + rnrSeconds(step + 1)) {
            step++;
        }
        return step % TIMER_CODES;
    }

    private static double rnrSeconds(int step) {
        return step == 1 ? 10e-6 : Math.scalb(step % 2 == 0 ? 10e-6 : 15e-6, step / 2);
    }
}
