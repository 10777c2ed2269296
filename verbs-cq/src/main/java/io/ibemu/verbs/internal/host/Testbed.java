package io.ibemu.verbs.internal.host;

import io.ibemu.core.Notes;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.subnet.SaClient;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.verbs.internal.driver.VerbsDevice;
import io.ibemu.verbs.internal.profile.DeviceProfile;
import io.ibemu.verbs.internal.profile.DeviceProfiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A running cluster. A host costs nothing until it is first asked for, which must be on the host loop. */
public final class Testbed {
    private final Kernel kernel;
    private final Wire wire;
    private final SaClient administrator;
    private final Function<Host, HostSettings> settings;
    private final long seed;
    private final Notes notes;
    private final DeviceProfiles profiles = new DeviceProfiles();
    private final Set<DeviceProfile> profilesInUse = new HashSet<>();
    private final @Nullable Host[] hostByNode;
    private final @Nullable HostStack[] stackByNode;
    private final List<HostStack> stacks = new ArrayList<>();

    public Testbed(Kernel kernel, Wire wire, Function<Host, HostSettings> settings, long seed, Notes notes) {
        this.kernel = kernel;
        this.settings = settings;
        this.seed = seed;
        this.notes = notes;
        this.wire = wire;
        Subnet subnet = wire.subnet();
        administrator = new SaClient(kernel, subnet);
        hostByNode = new Host[subnet.topology().nodes().size()];
        stackByNode = new HostStack[hostByNode.length];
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

    public SaClient administrator() {
        return administrator;
    }

    public long seed() {
        return seed;
    }

    public Notes notes() {
        return notes;
    }

    /** The hosts that have been used, in order of first use. */
    public List<HostStack> hostsInUse() {
        return Collections.unmodifiableList(stacks);
    }

    /** The host that an adapter sits in. */
    public HostStack host(Node adapter) {
        Host host = hostByNode[adapter.index()];
        if (host == null) {
            throw new IllegalArgumentException(adapter + " is not a cabled adapter of a host");
        }
        int first = host.adapters().get(0).index();
        HostStack stack = stackByNode[first];
        if (stack == null) {
            stack = new HostStack(this, host, settings.apply(host));
            stackByNode[first] = stack;
            stacks.add(stack);
        }
        return stack;
    }

    public VerbsDevice device(Port port) {
        Port built = wire.topology().ports().get(port.index());
        if (!built.isCabled()) {
            throw new IllegalArgumentException(built + " has no cable");
        }
        return host(built.node()).device(built);
    }

    DeviceProfiles profiles() {
        return profiles;
    }

    /** A result that rests on estimates says so. */
    void noteUseOf(DeviceProfile profile) {
        if (profilesInUse.add(profile) && !profile.text("profile.caveat").isEmpty()) {
            notes.add("device " + profile.name() + ": " + profile.text("profile.caveat"));
        }
    }
}
