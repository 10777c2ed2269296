package io.ibemu.verbs.kapi;

import io.ibemu.core.Notes;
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
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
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

    private HostStack stackOf(Node adapter) {
        Host host = hostByNode[adapter.index()];
        if (host == null) {
            throw new IllegalArgumentException(adapter + " is not a cabled adapter of a host");
        }
        int first = host.adapters().get(0).index();
        HostStack stack = stackByNode[first];
        if (stack == null) {
            HostSettings own = settings.apply(host);
            int cores = Math.max(HostStack.cores(site, host, own), own.cores() > 0 ? 0 : leastCores[first]);
            stack = new HostStack(site, host, own, cores);
            stackByNode[first] = stack;
            stacks.add(stack);
        }
        return stack;
    }
}
