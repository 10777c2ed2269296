package io.ibemu.hfi1.internal.config;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.core.kapi.module.ModuleParameters.Setting;
import io.ibemu.core.kapi.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** The driver's parameters that have no mechanism here. Each is passed over where it cannot change a result, or refused. */
final class OtherParameters {
    private static final List<String> MODELLED = words(
            "cap_mask num_vls krcvqs num_user_contexts num_sdma piothreshold max_mtu cache_size"
                    + " hdrq_entsize rcvhdrcnt user_credit_return_threshold sdma_descq_cnt desct_intr sdma_idle_cnt sdma_comp_size");

    private static final Map<String, String> PASSED_OVER = Map.of(
            "max_pds max_ahs max_cqs max_cqes max_qps max_qp_wrs max_sges max_srqs max_srq_sges max_srq_wrs max_mcast_grps"
                    + " max_mcast_qp_attached lkey_table_size qp_table_size kdeth_qp gpu_cache_size",
            "it only sizes or numbers the driver's tables",
            "pcie_caps pcie_force pcie_retry pcie_pset pcie_ctle",
            "the bus is taken to be set up as the profile's pcie keys say",
            "sge_copy_mode wss_threshold wss_clean_period",
            "copies take the time of the profile's hfi1.verbs_copy, whatever the CPU's caches hold");

    /** These must keep their defaults, and those of the next may also be larger. */
    private static final Map<String, Long> FIXED =
            Map.of("loopback", 0L, "cu", 1L, "aspm", 0L, "pcie_target", 3L, "rcvarr_split", 25L, "port_reorder", 0L);

    private static final Map<String, Long> AT_LEAST = Map.of("eager_buffer_size", 8L << 20);

    /** These change only the interrupts of the kernel's receive contexts. */
    private static final Map<String, Long> FOR_VERBS =
            Map.of("rcv_intr_timeout", 840L, "rcv_intr_count", 16L, "rcv_intr_dynamic", 1L);

    private OtherParameters() {}

    /** Deals with all that the module has not read, and returns the first that verbs could not run with. */
    static Optional<Setting> settle(ModuleParameters given, Notes notes) {
        List<Setting> forVerbs = new ArrayList<>();
        for (Setting setting : given.takeRest("hfi1")) {
            String name = setting.name();
            if (!given.find("hfi1", name).orElseThrow().equals(setting)) {
                continue;
            }
            if (FOR_VERBS.containsKey(name)) {
                if (number(setting) != FOR_VERBS.get(name)) {
                    forVerbs.add(setting);
                }
            } else if (FIXED.containsKey(name) || AT_LEAST.containsKey(name)) {
                long usual = FIXED.getOrDefault(name, AT_LEAST.getOrDefault(name, 0L));
                if (FIXED.containsKey(name) ? number(setting) != usual : number(setting) < usual) {
                    throw refusal(setting, "is not modelled; remove it, or give its default of " + usual);
                }
                notes.add(setting.origin(), setting + " is passed over: the model behaves so already");
            } else {
                setting.passOver(reason(name), notes);
            }
        }
        return forVerbs.stream().findFirst();
    }

    static InputException refusal(Setting setting, String causeAndAdvice) {
        return new InputException(setting.origin(), setting + " " + causeAndAdvice);
    }

    private static long number(Setting setting) {
        return setting.value().matches("[YyNn]?") ? (setting.asBoolean() ? 1 : 0) : setting.asLong(0, Long.MAX_VALUE);
    }

    private static String reason(String name) {
        TreeSet<String> known = new TreeSet<>(MODELLED);
        for (Map.Entry<String, String> group : PASSED_OVER.entrySet()) {
            if (words(group.getKey()).contains(name)) {
                return group.getValue();
            }
            known.addAll(words(group.getKey()));
        }
        List.of(FIXED, AT_LEAST, FOR_VERBS).forEach(group -> known.addAll(group.keySet()));
        return "Linux's driver has no such parameter, and loads without it"
                + Spelling.nearest(name, known)
                        .map(meant -> "; did you mean '" + meant + "'?")
                        .orElse("");
    }

    private static List<String> words(String names) {
        return List.of(names.split(" ", -1));
    }
}
