package io.ibemu.verbs.kapi;

import io.ibemu.core.Notes;
import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.core.kapi.event.FaultKind;
import io.ibemu.core.kapi.event.Trace;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.verbs.internal.host.HostStack;
import io.ibemu.verbs.internal.host.Site;
import io.ibemu.verbs.kapi.device.HostSettings;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.IbHost;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A running cluster. A host costs nothing until it is first asked for, which must be on the host loop. */
public final class Testbed {
    private final Kernel kernel;
    private final Wire wire;
    private final Site site;
    private final Function<Host, HostSettings> settings;
    private final long seed;
    private final Notes notes;
    private final @Nullable Host[] hostByNode;
    private final @Nullable HostStack[] stackByNode;
    private final List<IbHost> stacks = new ArrayList<>();
    private final int[] leastCores;
    private final BitSet deadAdapters = new BitSet();

    /** By the index of their first adapter. */
    private final BitSet deadHosts = new BitSet();

    public Testbed(Kernel kernel, Wire wire, Function<Host, HostSettings> settings, long seed, Notes notes) {
        this.kernel = kernel;
        this.settings = settings;
        this.seed = seed;
        this.notes = notes;
        this.wire = wire;
        Subnet subnet = wire.subnet();
        site = new Site(kernel, wire, settings, seed, notes);
        hostByNode = new Host[subnet.topology().nodes().size()];
        stackByNode = new HostStack[hostByNode.length];
        leastCores = new int[hostByNode.length];
        for (Host host : subnet.topology().hosts()) {
            for (Node adapter : host.adapters()) {
                hostByNode[adapter.index()] = host;
            }
        }
    }

    public Kernel kernel() {
        return kernel;
    }

    /** It belongs to the device loop. */
    public Wire wire() {
        return wire;
    }

    public long seed() {
        return seed;
    }

    public Notes notes() {
        return notes;
    }

    /** The hosts that have been used, in order of first use. */
    public List<IbHost> hostsInUse() {
        return Collections.unmodifiableList(stacks);
    }

    /** The host that an adapter sits in. */
    public IbHost host(Node adapter) {
        return stackOf(adapter);
    }

    /** Gives a host that is not in use yet at least so many cores, unless its settings give their number. */
    public void reserveCores(Host host, int cores) {
        int first = host.adapters().get(0).index();
        leastCores[first] = Math.max(leastCores[first], cores);
    }

    /** The cores of a host's settings, or else its profile's guess. Asking does not bring it into use. */
    public int usualCores(Host host) {
        return HostStack.cores(site, host, settings.apply(host));
    }

    public IbDevice device(Port port) {
        Port built = wire.topology().ports().get(port.index());
        if (!built.isCabled()) {
            throw new IllegalArgumentException(built + " has no cable");
        }
        IbDevice opened = site.opened(built);
        return opened != null ? opened : stackOf(built.node()).device(built);
    }

    /** The host that an adapter sits in, if it has been used. */
    public Optional<IbHost> hostIfInUse(Node adapter) {
        return Optional.ofNullable(stackByNode[firstIndex(adapter)]);
    }

    /** The profile of an adapter's card. Asking does not bring it into use. */
    public DeviceProfile profile(Node adapter) {
        return site.profileOfCard(adapter, hostOf(adapter));
    }

    /** A fault: the PCIe link of an adapter's card carries no more than so much. An infinite rate mends it. */
    public void limitSlot(Node adapter, double bitsPerSecond) {
        site.limitSlot(adapter, ByteRate.ofBitsPerSecond(bitsPerSecond));
        record(adapter, FaultKind.SLOT_DEGRADED, Double.isFinite(bitsPerSecond) ? (long) bitsPerSecond : 0);
    }

    /** A fault: an adapter's card dies for good. */
    public void killCard(Node adapter) {
        record(adapter, FaultKind.ADAPTER_DEATH, 0);
        adapter.card().adapters().forEach(this::switchOff);
    }

    /** A fault: the host that an adapter sits in dies for good, with its cores and all its cards. */
    public void killHost(Node adapter) {
        record(adapter, FaultKind.HOST_DEATH, 0);
        deadHosts.set(firstIndex(adapter));
        hostIfInUse(adapter).ifPresent(host -> host.machine().halt());
        hostOf(adapter).adapters().forEach(this::switchOff);
    }

    /** Whether a node is an adapter that has died, alone or with its host. */
    public boolean isDead(Node node) {
        return deadAdapters.get(node.index());
    }

    public boolean isHostDead(Node adapter) {
        return deadHosts.get(firstIndex(adapter));
    }

    private void switchOff(Node adapter) {
        deadAdapters.set(adapter.index());
        kernel.command(kernel.deviceLoop(), () -> wire.faults().setNodeDown(adapter, true));
    }

    private void record(Node adapter, FaultKind kind, long size) {
        kernel.hostLoop().trace().record(Trace.Kind.FAULT, adapter.index(), 0, kind.ordinal(), size);
    }

    private Host hostOf(Node adapter) {
        Host host = hostByNode[adapter.index()];
        if (host == null) {
            throw new IllegalArgumentException(adapter + " is not a cabled adapter of a host");
        }
        return host;
    }

    private int firstIndex(Node adapter) {
        return hostOf(adapter).adapters().get(0).index();
    }

    private HostStack stackOf(Node adapter) {
        int first = firstIndex(adapter);
        HostStack stack = stackByNode[first];
        if (stack == null) {
            Host host = hostOf(adapter);
            HostSettings own = settings.apply(host);
            int cores = Math.max(HostStack.cores(site, host, own), own.cores() > 0 ? 0 : leastCores[first]);
            stack = new HostStack(site, host, own, cores);
            stackByNode[first] = stack;
            stacks.add(stack);
            if (deadHosts.get(first)) {
                stack.machine().halt();
            }
        }
        return stack;
    }
}
