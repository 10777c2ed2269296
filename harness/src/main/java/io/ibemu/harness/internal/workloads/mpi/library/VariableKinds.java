package io.ibemu.harness.internal.workloads.mpi.library;

import java.util.regex.Pattern;

/** The variables of MPI libraries that have no bearing on how a message travels. */
final class VariableKinds {
    /** They place ranks or choose the algorithms of collectives. */
    private static final Pattern FOR_THE_LAUNCHER = Pattern.compile("""
            OMPI_MCA_(rmaps|hwloc|orte_default_|coll|mca_base_env_list) | PRTE_MCA_ | SLURM_
            | HCOLL_ | UCC_ | SHARP_
            | (MPIR_CVAR|MPICH)_(?!\\w*(NETMOD|PROVIDER|EAGER|RNDV|LMT|ASYNC_PROGRESS|NO_?LOCAL|CLIQUES|NIC))
            | I_MPI_(PIN|PERHOST|JOB_|ADJUST_|COLL_|TUNING) | (I_MPI_)?HYDRA_HOST_FILE | MPIEXEC_TIMEOUT
            | MV[2P]_(CPU_|ENABLE_AFFINITY|HYBRID_|THREADS_PER_PROCESS|USE_SHMEM_COLL|USE_MCAST|ENABLE_SHARP)
            | MV[2P]_\\w*(ALLTOALL|BCAST|REDUCE|GATHER|SCATTER|BARRIER)
            """, Pattern.COMMENTS);

    /** Starts of {@code NAME=VALUE}. */
    private static final Pattern HARMLESS = Pattern.compile("""
            # What is printed, and any variable that is left to the library.
            \\w*(LOG_|DEBUG|VERBOSE|verbose|WARN|warn|STATS|TRACE|PRINT|SHOW_|SUPPRESS_) | \\w+=(auto|default|)$
            | UCX_(HANDLE_ERRORS|ERROR_|PROTO_INFO|PROFILE_|VFS_) | PSM2_IDENTIFY | I_MPI_(OFI_PROVIDER_DUMP|VAR_CHECK)

            # Start-up, connection set-up and the registration of memory, which take no time here.
            | UCX_(MODULE|MEM_|SOCKADDR_|RDMA_CM_|ADDRESS_|UNIFIED_MODE|KEEPALIVE_|NUM_EPS|NUM_PPN|ASYNC_|POSIX_|SYSV_)
            | UCX_(PROTO_ENABLE|USE_MT_MUTEX|(IB_)?RCACHE_(MAX|MEM|OVERHEAD)|IB_(FORK_INIT|MLX5_DEVX|ASYNC_EVENTS))
            | I_MPI_(HYDRA_|ROOT|PMI|FALLBACK|OFI_LIBRARY|MPIRUN|PLATFORM|LIBRARY_KIND|DYNAMIC_CONNECTION|EXTRA_FILE)
            | I_MPI_(CC|CXX|FC|F77|F90|STARTUP_|AUTH_|SPAWN)
            | FI_(PROVIDER_PATH|FORK_UNSAFE|MR_CACHE_MONITOR|UNIVERSE_SIZE|PSM2_(UUID|NAME_SERVER|CONN_TIMEOUT|DISCONNECT))
            | MV[2P]_(HOMOGENEOUS_CLUSTER|ON_DEMAND_|USE_RDMA_CM|USE_THREAD_|NDREG_|USE_MPIRUN_|FASTSSH_|MPIRUN_TIMEOUT)
            | PSM2_((DIS)?CONNECT_|CLOSE_|MEMORY|RCVTHREAD|DISABLE_CCA|CCA_PRESCAN) | HFI_(NO_CPUAFFINITY|NO_BACKTRACE|PORT=[01]$)
            | OMPI_MCA_(btl_openib_(allow_ib|cpc_|want_fork|cuda_|want_cuda)|pml_ucx_(priority|tls|devices|opal_mem_hooks))
            | OMPI_MCA_(mtl_\\w+_(priority|connect_timeout|enable_sep)|btl_(vader|sm)_backing_)

            | UCX_(IB_)?(REG_METHODS=rcache|RCACHE_ENABLE=(y|try)|ALLOC) | I_MPI_(MALLOC|SHM_HEAP|NETMASK|PORT_RANGE|HOST|TMPDIR)
            | MV[2P]_(USE_ALIGNED_ALLOC|USE_HUGEPAGES) | FI_PSM2_LAZY_CONN | PSM2_MQ_(SEND|RECV)REQS_MAX
            # Where a library is installed, and MPI's files and old interfaces.
            | UCX_(HOME|DIR|ROOT|PATH|PREFIX|VERSION|INC|LIB) | I_MPI_(FILESYSTEM|COMPATIBILITY)
            # GPUs, one-sided operations, Ethernet, and transports that the job does not use.
            | \\w*(CUDA|ROCM|GDR|GPU|MEMTYPE_) | UCX_(ZE_|RNDV_FRAG_|RNDV_PIPELINE_|MAX_RMA_|ATOMIC_MODE|TCP_|UD_|DC_)
            | UCX_IB_(GID_INDEX|TRAFFIC_CLASS|ROCE_|HOP_LIMIT) | I_MPI_OFFLOAD | FI_(TCP|SOCKETS|EFA|CXI|PSM3|OPX)_

            # What the model does in any case.
            | UCX_IB_(PCI_RELAXED_ORDERING=(on|y|try|1)|PREFER_NEAREST_DEVICE=(y|on|1)|NUM_PATHS=1$|LID_PATH_BITS=0$)
            | UCX_IB_IS_GLOBAL=(n|off|0) | UCX_RC\\w*_(TM_ENABLE=(n|off|0)|FC_ENABLE=(y|on|1))
            | PSM2_(EXPECTED_HEADERS=16$|RTS_CTS_INTERLEAVE=0$|KASSIST_MODE=cma) | MV2_(SMP_USE_CMA=1|USE_SRQ=1|USE_BLOCKING=0|USE_RoCE=0|NUM_QP_PER_PORT=1$)
            | OMPI_MCA_(mpi_leave_pinned=(1|true)|btl_vader_single_copy_mechanism=cma) | I_MPI_(WAIT_MODE|ASYNC_PROGRESS)=0
            | UCX_(SHM|SELF|ACC)_DEVICES=all$ | UCX_RC\\w*_MAX_NUM_EPS=inf | UCX_BCOPY_THRESH=0$ | MV2_USE_(UD_HYBRID|ONLY_UD|XRC)=0
            | I_MPI_(THREAD_SPLIT=0|DAPL_UD=(0|off|no|disable)|TMI_PROVIDER=psm2) | MPI\\w+(_NETMOD=ucx|_(NO_?LOCAL|ASYNC_PROGRESS)=0)
            """, Pattern.COMMENTS);

    /** They bear only on messages between ranks of one host. */
    private static final Pattern WITHIN_HOSTS = Pattern.compile("""
            UCX_(SHM_|SM_|MM_|CMA_|KNEM_|XPMEM_) | I_MPI_(SHM|INTRANODE_) | MV[2P]_(SMP|USE_LIMIC) | PSM2_(KASSIST|SHM_)
            | OMPI_MCA_btl_(vader|sm)_ | MPI\\w+(NO_?LOCAL|CLIQUES|_SHM_|_LMT)
            """, Pattern.COMMENTS);

    /** They only choose among a host's ports. */
    private static final Pattern AMONG_PORTS = Pattern.compile("""
            FI_VERBS_(IFACE|DEVICE_NAME) | I_MPI_(OFA_(ADAPTER_NAME|NUM_|RAIL_)|MULTIRAIL|DAPL_PROVIDER=ofa-v2-(ib|mlx|mthca))
            | UCX_IB_PREFER_NEAREST_DEVICE | MV2_(PROCESS_TO_RAIL_MAPPING|SM_SCHEDULING) | MPI\\w+NIC
            """, Pattern.COMMENTS);

    /** They tune sockets, and so are {@link #HARMLESS} only to a job that has none. */
    private static final Pattern FOR_SOCKETS = Pattern.compile("(UCX|FI)_TCP_");

    /** Starts of {@code NAME=VALUE}, for a job over TCP. */
    private static final Pattern HARMLESS_OVER_TCP = Pattern.compile("""
            \\w+=(auto|default|)$
            # Other transports.
            | UCX_(IB|RC|DC|UD)_ | FI_(VERBS|PSM2)_ | I_MPI_(DAPL|OFA|TMI)_
            # Ports, keep-alives, and the choice among interfaces of which one is left.
            | UCX_TCP_(PORT_RANGE|CM_|KEEP|AF_PRIO|PREFER_DEFAULT|MAX_CONN_RETRIES) | FI_TCP_PORT_ | UCX_MAX_(RNDV|EAGER)_(RAILS|LANES)
            | OMPI_MCA_btl_tcp_(port_|disable_family=[06]$|free_list_(num|inc)|bandwidth|latency)
            # What the model does in any case.
            | UCX_TCP_NODELAY=(y|on|1) | OMPI_MCA_btl_tcp_(links=1|(use_nagle|sndbuf|rcvbuf|progress_thread)=0)$
            """, Pattern.COMMENTS);

    private VariableKinds() {}

    static boolean isForTheLauncher(String name) {
        return FOR_THE_LAUNCHER.matcher(name).lookingAt();
    }

    static boolean isHarmless(String name, String value) {
        return HARMLESS.matcher(name + "=" + value.strip()).lookingAt();
    }

    /** Whether it could change a job that runs over DC. Such a variable is as harmless as its twin for RC. */
    static boolean tunesDc(String name, String value) {
        return name.startsWith("UCX_DC_")
                && !isHarmless(name.replaceFirst("DC", "RC"), value)
                && !(name.endsWith("_TX_POLICY") && value.strip().equals("dcs_quota"));
    }

    static boolean mattersOverTcp(String name, String value) {
        return (FOR_SOCKETS.matcher(name).lookingAt() || !isHarmless(name, value))
                && !HARMLESS_OVER_TCP.matcher(name + "=" + value.strip()).lookingAt();
    }

    /** Whether a job has nothing that the variable bears on. */
    static boolean isIdle(String name, String value, Spread job) {
        return (!job.sharesHosts() && WITHIN_HOSTS.matcher(name).lookingAt())
                || (!job.hasRails()
                        && AMONG_PORTS.matcher(name + "=" + value.strip()).lookingAt());
    }
}
