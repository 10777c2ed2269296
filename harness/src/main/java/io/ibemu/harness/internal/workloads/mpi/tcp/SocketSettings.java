package io.ibemu.harness.internal.workloads.mpi.tcp;

import io.ibemu.core.Notes;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.mpi.library.Components;
import io.ibemu.harness.internal.workloads.mpi.library.Library;
import io.ibemu.harness.internal.workloads.mpi.library.NameList;
import io.ibemu.harness.internal.workloads.mpi.library.Sizes;
import io.ibemu.harness.internal.workloads.mpi.library.Variables;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.List;
import java.util.stream.Stream;

/** What a rank's variables say of its use of TCP. */
public final class SocketSettings {
    private static final String BTL = "OMPI_MCA_btl_tcp_";

    /** Open MPI's eager limit includes the largest header of its PML. */
    private static final int LARGEST_HEADER_BYTES = 56;

    /** The library's part in the names of profile keys. */
    final String topic;

    final InterfaceList interfaces;
    final boolean sharesMemory;

    /** Whether the sender of a rendezvous waits to hear that its data has arrived. */
    final boolean confirms;

    int eagerBytes = Sizes.UNSET;
    int sharedEagerBytes = Sizes.UNSET;

    private SocketSettings(String topic, InterfaceList interfaces, boolean sharesMemory, boolean confirms) {
        this.topic = topic;
        this.interfaces = interfaces;
        this.sharesMemory = sharesMemory;
        this.confirms = confirms;
    }

    /** Reads the variables of a library that {@link Library#usesTcp}. */
    public static SocketSettings read(Library library, Variables variables, Notes notes) {
        SocketSettings settings = switch (library) {
            case TCP_BTL -> ofBtl(variables);
            case UCX_TCP -> ofUcx(variables);
            case LIBFABRIC_TCP -> ofLibfabric(variables);
            case INTEL_TCP -> ofIntel(variables);
            default -> throw new IllegalArgumentException(library + " does not use TCP");
        };
        if (variables.spread().spansHosts() && !settings.interfaces.namesIpoib()) {
            Setting source = settings.interfaces.list().source();
            notes.add(
                    source.origin(),
                    "the job's TCP is taken to run over IPoIB, since Ethernet is not modelled; on a real cluster, "
                            + source.key().replace("exclude", "include") + "=ib0 makes sure of that");
        }
        return settings;
    }

    /** Whether no variable keeps the library off a port. */
    public boolean allows(IbDevice device) {
        return interfaces.allows(device);
    }

    private static SocketSettings ofBtl(Variables variables) {
        NameList named = variables.list(BTL + "if_include", BTL + "if_exclude");
        boolean excludes = named.excludes() || named.source().key().endsWith("exclude");
        SocketSettings settings = new SocketSettings(
                "btl",
                new InterfaceList(new NameList(named.source(), named.names(), excludes), true),
                new Components(variables).haveSharedMemoryBtl(),
                false);
        int limitBytes = Sizes.of(variables, BTL + "eager_limit", Sizes.UNSET);
        settings.eagerBytes = limitBytes == Sizes.UNSET ? limitBytes : Math.max(0, limitBytes - LARGEST_HEADER_BYTES);
        settings.sharedEagerBytes = Sizes.ofSharedMemoryBtl(variables);
        return settings;
    }

    /** It opens no socket on an adapter's own port, such as {@code mlx5_0:1}. */
    private static SocketSettings ofUcx(Variables variables) {
        NameList named = variables.list("UCX_NET_DEVICES", "FI_MLX_DEVICES");
        List<String> names =
                named.names().stream().filter(name -> !name.contains(":")).toList();
        SocketSettings settings = new SocketSettings(
                "ucx",
                new InterfaceList(new NameList(named.source(), names, named.excludes()), true),
                new Components(variables).haveUcxSharedMemory(),
                true);
        Sizes.EagerLimits limits = Sizes.ofUcx(variables);
        settings.eagerBytes = limits.between();
        settings.sharedEagerBytes = limits.within();
        return settings;
    }

    private static SocketSettings ofLibfabric(Variables variables) {
        SocketSettings settings = new SocketSettings(
                "ofi",
                new InterfaceList(variables.list("FI_TCP_IFACE"), false),
                new Components(variables).haveIntelsSharedMemory(),
                true);
        settings.eagerBytes = Sizes.of(variables, "FI_OFI_RXM_SAR_LIMIT", Sizes.UNSET);
        return settings;
    }

    private static SocketSettings ofIntel(Variables variables) {
        NameList named = variables.list("I_MPI_TCP_NETMASK", "I_MPI_NETMASK");
        List<String> names = named.names().stream()
                .flatMap(each -> Stream.of(each.split(":", -1)))
                .filter(name -> !name.isEmpty())
                .toList();
        SocketSettings settings = new SocketSettings(
                "intel",
                new InterfaceList(new NameList(named.source(), names, named.excludes()), false),
                new Components(variables).haveIntelsSharedMemory(),
                false);
        settings.eagerBytes = Sizes.of(variables, "I_MPI_EAGER_THRESHOLD", Sizes.UNSET);
        return settings;
    }
}
