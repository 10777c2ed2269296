package io.ibemu.harness.internal.workloads.perftest;

import io.ibemu.harness.internal.input.command.ToolOptions;

/** Every option of perftest, by what becomes of it: modelled, passed over or refused. */
final class KnownOptions {
    private static final String[] MODELLED = {
        "-s --size=",
        "-a --all",
        "-n --iters=",
        "-D --duration=",
        "-f --margin=",
        "--run_infinitely",
        "--perform_warm_up",
        "-b --bidirectional",
        "--reversed",
        "-c --connection=",
        "-A --atomic_type=",
        "--write_with_imm",
        "--send_with_imm",
        "--latency_gap=",
        "-q --qp=",
        "-t --tx-depth=",
        "-r --rx-depth=",
        "-Q --cq-mod=",
        "-I --inline_size=",
        "-l --post_list=",
        "--recv_post_list=",
        "--use-srq",
        "-e --events",
        "--cqe_poll=",
        "--pin_cores=",
        "-o --outs=",
        "-d --ib-dev=",
        "-i --ib-port=",
        "-O --dualport",
        "--force-link=",
        "-R --rdma_cm",
        "-m --mtu=",
        "-S --sl=",
        "--pkey_index=",
        "--dlid=",
        "-x --gid-index=",
        "-p --port=",
        "-T --tos=",
        "-u --qp-timeout=",
        "--retry_count=",
        "--rate_limit=",
        "--rate_limit_type=",
        "--rate_units=",
        "--burst_size=",
        "-w --limit_bw=",
        "-y --limit_msgrate=",
        "--report_gbits"
    };

    /** These change how perftest prints, how its two sides find each other, or what it does before and after the test. */
    private static final String[] OUTSIDE_THE_TEST = {
        "-F --CPU-freq",
        "-N --noPeak",
        "-C --report-cycles",
        "-H --report-histogram --report-histogrm",
        "-U --report-unsorted",
        "-W --report-counters=",
        "--report-both",
        "--report-per-port",
        "--cpu_util",
        "--output=",
        "--out_json",
        "--out_json_file=",
        "--data_validation_debug",
        "-z --comm_rdma_cm --com_rdma_cm",
        "--bind_source_ip=",
        "--ipv6",
        "--ipv6-addr",
        "--dont_xchg_versions",
        "--wait_destroy=",
        "--payload_file_path=",
        "-M --MGID=",
        "--aes_block_size=",
        "--data_enc_keys_number="
    };

    /** These tune a host towards the best case, which is the one that a profile describes, or matter only on other fabrics. */
    private static final String[] WITHOUT_EFFECT = {
        "--use_hugepages",
        "--mr_per_qp",
        "--mmap=",
        "--mmap-offset=",
        "--numa_node=",
        "--disable_numa",
        "--no_lock",
        "--use_old_post_send",
        "--disable_pcie_relaxed",
        "--disable_dynamic_polling",
        "-X --vector=",
        "--tclass=",
        "--flow_label=",
        "--use_ooo",
        "--no_enhanced_reorder"
    };

    static final ToolOptions ALL = ToolOptions.of(MODELLED)
            .and(OUTSIDE_THE_TEST)
            .ignoring(WITHOUT_EFFECT)
            .refusing(
                    "needs GPU memory, whose path to the adapter is not modelled; remove it to test host memory",
                    "--use_cuda=",
                    "--use_cuda_bus_id=",
                    "--use_cuda_dmabuf",
                    "--use_cuda_pcie_mapping",
                    "--cuda_mem_type=",
                    "--use_data_direct",
                    "--gpu_touch=",
                    "--use_rocm=",
                    "--use_rocm_dmabuf",
                    "--use_musa=",
                    "--use_musa_bus_id=",
                    "--use_musa_dmabuf",
                    "--use_musa_pcie_mapping",
                    "--use_mlu=",
                    "--use_mlu_dmabuf",
                    "--use_neuron=",
                    "--use_neuron_dmabuf",
                    "--use_hl=",
                    "--use_opencl=",
                    "--opencl_platform_id=")
            .refusing(
                    "changes how the adapter reaches memory, which is not modelled; remove it to test pinned host memory",
                    "--odp",
                    "--use-null-mr",
                    "--use_ib_dm_dmabuf=",
                    "--inline_recv=",
                    "--tph_mem=",
                    "--ph=",
                    "--cpu_id=")
            .refusing(
                    "has the payload encrypted, signed or checked, at a cost that is not modelled; remove it",
                    "--aes_xts",
                    "--encrypt_on_tx",
                    "--sig_before",
                    "--credentials_path=",
                    "--kek_path=",
                    "--data_enc_key_app_path=",
                    "--sig_offload",
                    "--data_validation")
            .refusing(
                    "needs a multicast group, and only IPoIB's are modelled; remove it, and test one server with -c UD",
                    "-g --mcg",
                    "--connectionless")
            .refusing(
                    "belongs to DC, which is not modelled; remove it",
                    "--log_dci_streams=",
                    "--log_active_dci_streams=")
            .refusing("is not for InfiniBand or Omni-Path; remove it", "--congest_type=", "--unsolicited_write")
            .refusing(
                    "belongs to the raw_ethernet programs; remove it",
                    "-P --client",
                    "-Z --server",
                    "-B --source_mac=",
                    "-E --dest_mac=",
                    "-j --source_ip=",
                    "-J --dest_ip=",
                    "-k --source_port=",
                    "-K --dest_port=",
                    "--local_mac=",
                    "--remote_mac=",
                    "--local_ip=",
                    "--remote_ip=",
                    "--local_port=",
                    "--remote_port=",
                    "-Y --ethertype=",
                    "-L --hop_limit=",
                    "-v --mac_fwd",
                    "--flows=",
                    "--flows_burst=",
                    "--promiscuous",
                    "--sniffer",
                    "--raw_ipv6",
                    "--raw_mcast",
                    "--reply_every=",
                    "--tcp",
                    "--typical_pkt_size=",
                    "--use_rss",
                    "--vlan_en",
                    "--vlan_pcp=")
            .refusing("runs no test; remove it, and see docs/perftest.md for the options", "-h --help", "-V --version")
            .replacing("-s", "-a")
            .replacing("-a", "--run_infinitely")
            .replacing("-n", "-D", "--run_infinitely")
            .replacing("-i", "-O");

    private KnownOptions() {}
}
