package io.ibemu.opensm.internal.options;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The keys beside those of {@link Key}, whose values are kept as they were written. */
public final class OtherKeys {
    // The plain keys that are ibemu's and not OpenSM's.
    public static final String PATH_RULES = "path_rules";
    public static final String PORT_CHOICE = "port_choice";

    /** Keys of later releases and of NVIDIA's build that would change an answer, each with the values under which it does not. */
    public static final Map<String, List<String>> FOREIGN = Map.of(
            "max_rate_enum",
            List.of("63", "24"),
            "max_neighbor_mtu",
            List.of("0", "5"),
            "default_mcg_mtu",
            List.of("4"),
            "default_mcg_rate",
            List.of("3"),
            "mlnx_congestion_control",
            List.of("0", "1"),
            "enhanced_qos_policy_file",
            List.of(Setting.UNSET),
            "updn_lid_tracking_mode",
            List.of("FALSE"),
            "enable_ar_by_device_cap",
            List.of("TRUE"),
            "adv_routing_engine",
            List.of("auto"),
            "held_back_sw_file",
            List.of(Setting.UNSET));

    /**
     * Keys for the SM's own running and memory, for checks that adapters make too, for ports that carry no data here, and those that
     * count only under a key or an engine that is refused.
     */
    private static final Set<String> HARMLESS = Set.of("""
            m_key m_key_lease_period m_key_protection_level m_key_lookup sm_key sa_key sm_sl
            local_phy_errors_threshold overrun_errors_threshold use_mfttop keep_pkey_indexes sm_assigned_guid
            force_heavy_sweep do_mesh_analysis lash_start_vl nue_max_num_vls nue_include_switches
            sa_db_dump torus_config sm_priority ignore_other_sm sminfo_polling_timeout polling_retry_number max_wire_smps
            max_wire_smps2 max_smps_timeout transaction_timeout transaction_retries long_transaction_timeout
            max_msg_fifo_timeout single_thread daemon babbling_port_policy drop_event_subscriptions
            ipoib_mcgroup_creation_validation mcgroup_join_validation use_optimized_slvl fsync_high_avail_files perfmgr
            perfmgr_redir perfmgr_sweep_time_s perfmgr_max_outstanding_queries perfmgr_ignore_cas perfmgr_rm_nodes
            perfmgr_log_errors perfmgr_query_cpi perfmgr_xmit_wait_log perfmgr_xmit_wait_threshold event_db_dump_file
            event_plugin_name event_plugin_options node_name_map_name log_flags force_log_flush log_file log_max_size
            accum_log_file per_module_logging_file dump_files_dir no_clients_rereg exit_on_fatal console console_port
            suppress_sl2vl_mad_status_errors qos_max_vls qos_ca_max_vls qos_swe_max_vls qos_sw0_max_vls
            qos_sw0_high_limit qos_sw0_vlarb_high qos_sw0_vlarb_low qos_sw0_sl2vl qos_rtr_max_vls qos_rtr_high_limit
            qos_rtr_vlarb_high qos_rtr_vlarb_low qos_rtr_sl2vl cc_key cc_max_outstanding_mads

            cc_sw_cong_setting_credit_starvation_return_delay
            cc_ca_cong_setting_trigger_threshold
            prefix_routes_file consolidate_ipv6_snm_req log_prefix reassign_lfts ucast_dump_file no_multicast_option
            vl_stall_count leaf_vl_stall_count no_partition_enforcement part_enforce lid_matrix_dump_file sa_db_file
            honor_guid2lid_file
            """.strip().split("\\s+"));

    private OtherKeys() {}

    /** Whether a key is one of these, or a {@link Key}. */
    public static boolean isKnown(String key) {
        return Key.named(key).isPresent()
                || FOREIGN.containsKey(key)
                || HARMLESS.contains(key)
                || key.equals(PATH_RULES)
                || key.equals(PORT_CHOICE);
    }

    /** Whether a key has the form {@code ENGINE.NAME}, which none of OpenSM's has. */
    public static boolean isOfEngine(String key) {
        return key.indexOf('.') > 0 && key.matches("[^\\s=]+\\.[A-Za-z][\\w-]*");
    }

    /** Every key of opensm.conf, those that take effect first. */
    public static List<String> withModelledKeys() {
        return Stream.concat(
                        Stream.concat(
                                Arrays.stream(Key.values()).map(Key::toString), Stream.of(PATH_RULES, PORT_CHOICE)),
                        Stream.concat(FOREIGN.keySet().stream(), HARMLESS.stream())
                                .sorted())
                .toList();
    }

    /** The key that a name stands for: OpenSM has two names for one, and the opensm.opts of 2006 had others. */
    public static String presentName(String name) {
        return switch (name) {
            case "dimn_ports_file" -> "port_search_ordering_file";
            case "updn_guid_file" -> "root_guid_file";
            case "routing_engine_name" -> "routing_engine";
            default -> name;
        };
    }
}
