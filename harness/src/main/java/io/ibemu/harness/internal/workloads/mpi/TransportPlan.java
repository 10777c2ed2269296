package io.ibemu.harness.internal.workloads.mpi;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.mpi.library.Components;
import io.ibemu.harness.internal.workloads.mpi.library.Library;
import io.ibemu.harness.internal.workloads.mpi.library.Spread;
import io.ibemu.harness.internal.workloads.mpi.library.Variables;
import io.ibemu.harness.internal.workloads.mpi.psm.PsmSettings;
import io.ibemu.harness.internal.workloads.mpi.psm.PsmTransport;
import io.ibemu.harness.internal.workloads.mpi.rank.Launch;
import io.ibemu.harness.internal.workloads.mpi.rank.Slot;
import io.ibemu.harness.internal.workloads.mpi.rank.Transport;
import io.ibemu.harness.internal.workloads.mpi.rc.RcSettings;
import io.ibemu.harness.internal.workloads.mpi.rc.RcTransport;
import io.ibemu.harness.internal.workloads.mpi.tcp.SocketSettings;
import io.ibemu.harness.internal.workloads.mpi.tcp.TcpTransport;
import io.ibemu.hfi1.kapi.Hfi1Module;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.PathChoice;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;

/** Picks the transport that a job's adapters and variables call for. The workload's own keys override the variables. */
final class TransportPlan {
    private final PathChoice path;
    private final Optional<Setting> sharing;
    private final Optional<Boolean> mayShareContexts;

    TransportPlan(WorkloadTable table) {
        path = table.path();
        sharing = table.section().find("shared_contexts");
        mayShareContexts = sharing.map(Setting::bool);
    }

    Launch launch(WorkloadContext context, List<Slot> slots) {
        List<List<IbDevice>> devices = new ArrayList<>(slots.size());
        for (Slot slot : slots) {
            devices.add(slot.endpoint().ports().stream()
                    .map(context.testbed()::device)
                    .toList());
        }
        Variables first = new Variables(slots.get(0).environment(), spreadOf(devices), context.origin());
        boolean omniPath = isOverOmniPath(devices, first, context.origin());
        if (new Components(first).library(omniPath).usesTcp()) {
            return new Launch(slots, overTcp(context, slots, devices, omniPath));
        }
        devices.replaceAll(all -> ofKind(all, omniPath));
        Spread spread = spreadOf(devices);
        if (omniPath) {
            List<PsmSettings> settings = settingsOf(
                    context,
                    slots,
                    spread,
                    true,
                    (library, variables) -> new PsmSettings(variables, path, mayShareContexts));
            keepActive(context, devices, (rank, device) -> !settings.get(rank).namesUnits(), "HFI_UNIT");
            return new Launch(slots, new PsmTransport(devices, settings, context.origin()));
        }
        if (sharing.isPresent()) {
            throw new InputException(
                    sharing.get().origin(),
                    "shared_contexts is for Omni-Path adapters, and "
                            + devices.get(0).get(0).name() + " has none; remove it");
        }
        List<RcSettings> settings = settingsOf(
                context, slots, spread, false, (library, variables) -> RcSettings.read(library, variables, path));
        keepActive(context, devices, (rank, device) -> settings.get(rank).allows(device), "UCX_NET_DEVICES");
        return new Launch(slots, new RcTransport(devices, settings, context.origin()));
    }

    private Transport overTcp(
            WorkloadContext context, List<Slot> slots, List<List<IbDevice>> devices, boolean omniPath) {
        if (sharing.isPresent() || path.sl() != PathChoice.FROM_PATH || path.mtuBytes() != PathChoice.FROM_PATH) {
            throw new InputException(
                    context.origin(),
                    "sl, mtu and shared_contexts do not apply to MPI over TCP, which takes IPoIB's paths; remove them, and"
                            + " see hosts.ipoib.mtu");
        }
        List<SocketSettings> settings = settingsOf(
                context,
                slots,
                spreadOf(devices),
                omniPath,
                (library, variables) -> SocketSettings.read(library, variables, context.notes()));
        keepActive(context, devices, (rank, device) -> settings.get(rank).allows(device), "the name of an interface");
        return new TcpTransport(context, devices, settings);
    }

    /**
     * Takes out the ports that the subnet manager does not reach. A rank with no other keeps them, and fails for want of
     * a path.
     *
     * @throws InputException if the ranks of several hosts would take such ports, since another manager may serve them
     */
    private static void keepActive(
            WorkloadContext context,
            List<List<IbDevice>> devices,
            BiPredicate<Integer, IbDevice> wanted,
            String variable) {
        IbDevice first = null;
        for (int rank = 0; rank < devices.size(); rank++) {
            List<IbDevice> active = new ArrayList<>(devices.get(rank));
            active.removeIf(device -> context.testbed().wire().subnet().lid(device.port()) == 0);
            if (active.isEmpty()) {
                continue;
            }
            for (IbDevice device : devices.set(rank, active)) {
                if (active.contains(device) || !wanted.test(rank, device)) {
                    continue;
                }
                if (first != null && first.machine() != device.machine()) {
                    throw new InputException(
                            context.origin(),
                            first.port() + " and " + device.port()
                                    + " are on another subnet than the subnet manager's, and "
                                    + "MPI over several subnets is not modelled; keep the job to one with " + variable
                                    + ", or name an adapter of each host in 'on'");
                }
                first = device;
            }
        }
    }

    private static boolean isOverOmniPath(List<List<IbDevice>> devices, Variables first, Origin origin) {
        Optional<IbDevice> withoutOmniPath = firstWithout(devices, true);
        Optional<IbDevice> withoutInfiniBand = firstWithout(devices, false);
        if (withoutOmniPath.isPresent() && withoutInfiniBand.isPresent()) {
            throw new InputException(
                    origin,
                    "only one of " + withoutOmniPath.get().name() + " and "
                            + withoutInfiniBand.get().name()
                            + " has an Omni-Path adapter; run the job on hosts of one kind");
        }
        return withoutOmniPath.isEmpty() && (withoutInfiniBand.isPresent() || new Components(first).askForOmniPath());
    }

    private static Optional<IbDevice> firstWithout(List<List<IbDevice>> devices, boolean omniPath) {
        for (List<IbDevice> ofRank : devices) {
            if (ofKind(ofRank, omniPath).isEmpty()) {
                return Optional.of(ofRank.get(0));
            }
        }
        return Optional.empty();
    }

    private static List<IbDevice> ofKind(List<IbDevice> devices, boolean omniPath) {
        return devices.stream()
                .filter(device -> Hfi1Module.drives(device) == omniPath)
                .toList();
    }

    /** Those of each rank. Ranks with the same variables share them. */
    private static <T> List<T> settingsOf(
            WorkloadContext context,
            List<Slot> slots,
            Spread spread,
            boolean omniPath,
            BiFunction<Library, Variables, T> read) {
        Map<Map<String, String>, T> known = new HashMap<>();
        Set<Library> libraries = EnumSet.noneOf(Library.class);
        List<T> settings = new ArrayList<>(slots.size());
        for (Slot slot : slots) {
            settings.add(known.computeIfAbsent(slot.environment(), environment -> {
                Variables variables = new Variables(environment, spread, context.origin());
                Library library = new Components(variables).library(omniPath);
                libraries.add(library);
                if (libraries.stream().map(Library::usesTcp).distinct().count() > 1) {
                    throw new InputException(
                            context.origin(),
                            "the variables of only some ranks pick TCP; give all ranks the same, as with -x");
                }
                T found = read.apply(library, variables);
                variables.settle(library, context.notes());
                return found;
            }));
        }
        return settings;
    }

    private static Spread spreadOf(List<List<IbDevice>> devices) {
        long hosts = devices.stream()
                .map(ofRank -> ofRank.get(0).machine())
                .distinct()
                .count();
        return new Spread(
                devices.size(),
                hosts > 1,
                hosts < devices.size(),
                devices.stream().anyMatch(ofRank -> ofRank.size() > 1),
                devices.stream().flatMap(List::stream).anyMatch(RcTransport::hasDc));
    }
}
