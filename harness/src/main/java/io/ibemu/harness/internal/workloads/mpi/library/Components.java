package io.ibemu.harness.internal.workloads.mpi.library;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.util.Optional;
import java.util.stream.Stream;

/** The variables by which Open MPI, Intel MPI and libfabric pick a {@link Library}. */
public final class Components {
    private static final String USE_UCX = "--mca pml ucx";
    private static final String USE_PSM2 = "--mca pml cm --mca mtl psm2";

    private final Variables variables;
    private final NameList pml;
    private final NameList mtl;
    private final NameList btl;
    private final NameList provider;
    private final Optional<Setting> fabrics;

    public Components(Variables variables) {
        this.variables = variables;
        pml = variables.list("OMPI_MCA_pml");
        mtl = variables.list("OMPI_MCA_mtl");
        btl = variables.list("OMPI_MCA_btl");
        provider = variables.list(
                "I_MPI_OFI_PROVIDER",
                "MPIR_CVAR_OFI_USE_PROVIDER",
                "OMPI_MCA_mtl_ofi_provider_include",
                "OMPI_MCA_opal_common_ofi_provider_include",
                "FI_PROVIDER");
        fabrics = variables.find("I_MPI_FABRICS");
    }

    /** This decides on hosts that have InfiniBand too. */
    public boolean askForOmniPath() {
        return mtl.asksFor("psm2") || provider.asksFor("psm2") || variables.tunes("PSM2_") || variables.tunes("HFI_");
    }

    public boolean haveSharedMemoryBtl() {
        return btl.allows("vader", "sm", "smcuda");
    }

    /** Without it, ranks of one host meet through the library under Intel MPI. */
    public boolean haveIntelsSharedMemory() {
        return fabrics.map(named -> named.text().startsWith("shm")).orElse(true);
    }

    public boolean haveUcxSharedMemory() {
        NameList allowed = variables.list("UCX_TLS");
        return (allowed.excludes() && allowed.allows("sm", "shm", "mm"))
                || allowed.asksFor("sm", "shm", "mm", "posix", "sysv", "xpmem");
    }

    /** Whether one of UCX's devices is for sockets, and not an adapter's port. */
    public static boolean isNetworkInterface(String device) {
        return device.matches("(ib|opa|eth|en|em|bond|lo)[^:]*");
    }

    public boolean haveOfiMtl() {
        return mtl.asksFor("ofi");
    }

    /** An Open MPI that has the ofi MTL has that BTL too. */
    public boolean haveOfiBtl() {
        return btl.asksFor("ofi") || (haveOfiMtl() && btl.allows("ofi"));
    }

    /**
     * The library that they pick.
     *
     * @throws InputException if that is one that is not modelled
     */
    public Library library(boolean omniPath) {
        if (!variables.spread().spansHosts() && haveSharedMemoryBtl() && haveIntelsSharedMemory()) {
            return omniPath ? Library.PSM2 : !pml.allows("ucx") ? Library.OPENIB : ucxOrMvapich();
        }
        if (fabrics.filter(Components::namesTcp).isPresent()) {
            return Library.INTEL_TCP;
        }
        return omniPath ? onOmniPath() : onInfiniBand();
    }

    private Library onInfiniBand() {
        if (pml.asksFor("ucx") || provider.asksFor("mlx", "MLX", "ucx")) {
            return ucx();
        }
        if (provider.asksFor("verbs", "Verbs", "verbs;ofi_rxm")) {
            return Library.LIBFABRIC_VERBS;
        }
        if (haveTcpProvider()) {
            return Library.LIBFABRIC_TCP;
        }
        refuseAnyProvider("mlx or verbs, or tcp");
        if (fabrics.filter(named -> named.text().matches("(.*:)?(dapl|ofa)")).isPresent()) {
            return Library.DAPL_OR_OFA;
        }
        boolean namesOpenib =
                btl.asksFor("openib") || (btl.allows("openib") && variables.tunes("OMPI_MCA_btl_openib_"));
        if (!pml.allows("ucx")) {
            boolean enablesOpenib = btl.allows("openib")
                    && (variables.find("OMPI_MCA_btl_openib_allow_ib").isPresent() || !btl.allows("tcp"));
            if (pml.allows("ob1") && (namesOpenib || enablesOpenib)) {
                return Library.OPENIB;
            }
            return underOtherPml(USE_UCX);
        }
        if (variables.tunes("UCX_")) {
            return ucx();
        }
        if (namesOpenib) {
            return Library.OPENIB;
        }
        return asksForTcpBtl() ? Library.TCP_BTL : ucxOrMvapich();
    }

    private Library onOmniPath() {
        if (pml.asksFor("ucx") && ucx() == Library.UCX_TCP) {
            return Library.UCX_TCP;
        }
        if (!pml.allows("cm")) {
            return underOtherPml(USE_PSM2);
        }
        if (!mtl.allows("psm2") && !mtl.allows("ofi")) {
            throw Variables.refusal(
                    mtl.source(), "leaves out PSM2, the only transport that is modelled on Omni-Path; use psm2 or ofi");
        }
        if (!mtl.asksFor("psm2") && !provider.asksFor("psm2", "PSM2")) {
            if (haveTcpProvider()) {
                return Library.LIBFABRIC_TCP;
            }
            refuseAnyProvider("psm2 or tcp");
        }
        return !pml.asksFor("cm") && mtl.excludes() && asksForTcpBtl() ? Library.TCP_BTL : Library.PSM2;
    }

    private Library ucxOrMvapich() {
        return variables.tunes("MV2_") && !variables.tunes("UCX_") ? Library.MVAPICH : ucx();
    }

    /** UCX takes TCP only where its transports or its devices leave it nothing else. */
    private Library ucx() {
        NameList transports = variables.list("UCX_TLS");
        NameList devices = variables.list("UCX_NET_DEVICES", "FI_MLX_DEVICES");
        boolean hasVerbs = Stream.of("rc", "dc", "ud")
                .anyMatch(kind -> transports.allows("ib", kind, kind + "_x", kind + "_mlx5")
                        || transports.allows("ib", kind, kind + "_v", kind + "_verbs"));
        boolean hasPorts = devices.excludes() || !devices.names().stream().allMatch(Components::isNetworkInterface);
        boolean staysInMemory = !variables.spread().spansHosts() && haveUcxSharedMemory();
        return transports.allows("tcp") && !(hasVerbs && hasPorts) && !staysInMemory ? Library.UCX_TCP : Library.UCX;
    }

    /** Without a PML, what Open MPI makes of it depends on how it was built. The line's author wants sockets. */
    private boolean asksForTcpBtl() {
        return btl.asksFor("tcp") && !btl.asksFor("openib");
    }

    private boolean haveTcpProvider() {
        return provider.asksFor("tcp", "TCP", "tcp;ofi_rxm");
    }

    private Library underOtherPml(String instead) {
        if (pml.allows("ob1") && btl.allows("tcp") && !btl.asksFor("openib", "uct", "ofi")) {
            return Library.TCP_BTL;
        }
        throw Variables.refusal(pml.source(), "picks no transport that is modelled on these hosts; use " + instead);
    }

    private void refuseAnyProvider(String instead) {
        if (!provider.excludes()) {
            throw Variables.refusal(
                    provider.source(), "picks no provider that is modelled on these hosts; use " + instead);
        }
    }

    /** Intel MPI's, as {@code WITHIN:BETWEEN} hosts. */
    private static boolean namesTcp(Setting fabrics) {
        return switch (fabrics.text().substring(fabrics.text().indexOf(':') + 1)) {
            case "ofi", "ofa", "dapl", "tmi" -> false;
            case "tcp" -> true;
            default -> throw Variables.refusal(fabrics, "names no fabric between hosts; use shm:ofi");
        };
    }
}
