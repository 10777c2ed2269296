package io.ibemu.harness.internal.workloads.mpi.library;

import java.util.Arrays;

/** What carries a job's messages between hosts. Each has the families of variables that count when it does. */
public enum Library {
    UCX("UCX_ OMPI_MCA_pml_ucx_ I_MPI_ FI_MLX_ MVP_ MPIR_CVAR_ MPICH_"),
    /** Open MPI's own verbs transport, up to version 4. */
    OPENIB("OMPI_MCA_btl_openib_ OMPI_MCA_btl_vader_ OMPI_MCA_btl_sm_ OMPI_MCA_pml_ob1_ OMPI_MCA_mpi_leave_"),
    MVAPICH("MV2_ MVP_ MPIR_CVAR_ MPICH_"),
    /** Intel MPI's own transports, up to version 2018. */
    DAPL_OR_OFA("I_MPI_ DAPL_ DAT_"),
    LIBFABRIC_VERBS("FI_ I_MPI_ OMPI_MCA_mtl_ofi_ MPIR_CVAR_ MPICH_"),
    PSM2("PSM2_ HFI_ FI_ I_MPI_ OMPI_MCA_mtl_ MVP_ MPIR_CVAR_ MPICH_"),
    /** Open MPI's own sockets. */
    TCP_BTL("OMPI_MCA_btl_tcp_ OMPI_MCA_btl_vader_ OMPI_MCA_btl_sm_ OMPI_MCA_pml_ob1_"),
    UCX_TCP(UCX.families),
    LIBFABRIC_TCP(LIBFABRIC_VERBS.families),
    /** Intel MPI's own sockets, up to version 2018. */
    INTEL_TCP("I_MPI_");

    private final String families;

    Library(String families) {
        this.families = families;
    }

    public boolean usesTcp() {
        return this == TCP_BTL || this == UCX_TCP || this == LIBFABRIC_TCP || this == INTEL_TCP;
    }

    boolean heeds(String variable) {
        return Arrays.stream(families.split(" ", -1)).anyMatch(variable::startsWith);
    }
}
