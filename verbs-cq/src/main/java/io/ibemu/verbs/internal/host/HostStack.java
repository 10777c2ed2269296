package io.ibemu.verbs.internal.host;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.kernel.Jitter;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.verbs.internal.driver.Adapter;
import io.ibemu.verbs.internal.driver.VerbsDevice;
import io.ibemu.verbs.internal.hca.Hca;
import io.ibemu.verbs.internal.profile.DeviceProfile;
import java.util.HashMap;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Function;

/** One host, with whatever of it has been used so far. It belongs to the host loop. */
public final class HostStack {
    private static final String HCA_DRIVER = "hca";

    /** What a profile says of the host around the adapter. */
    private record Constants(int cores, Jitter jitter) {
        static Constants of(DeviceProfile profile) {
            return new Constants(
                    profile.count("host.cores", 1, 4096),
                    new Jitter(
                            profile.number("host.jitter", 0, 1),
                            profile.picos("host.pause"),
                            profile.picos("host.pause_every")));
        }
    }

    private final Testbed testbed;
    private final Host host;
    private final HostSettings settings;
    private final Machine machine;
    private final Map<Node, Adapter> adapters = new HashMap<>(2);
    private final Map<Port, VerbsDevice> devices = new HashMap<>(2);
    private final Map<Class<?>, Object> modules = new HashMap<>(2);

    HostStack(Testbed testbed, Host host, HostSettings settings) {
        this.testbed = testbed;
        this.host = host;
        this.settings = settings;
        Constants constants =
                profileOf(testbed, settings, host.adapters().get(0)).constants(Constants.class, Constants::of);
        int cores = settings.cores() > 0 ? settings.cores() : constants.cores();
        machine = new Machine(
                testbed.kernel(),
                host.name(),
                cores,
                constants.jitter().scaled(settings.jitterScale()),
                testbed.seed());
    }

    public Testbed testbed() {
        return testbed;
    }

    public Host host() {
        return host;
    }

    public HostSettings settings() {
        return settings;
    }

    public Machine machine() {
        return machine;
    }

    /** The host's name, and the adapter's place in it if there are several. */
    public String nameOf(Node adapter) {
        return host.adapters().size() == 1
                ? host.name()
                : host.name() + ":" + (host.adapters().indexOf(adapter) + 1);
    }

    public Adapter adapter(Node node) {
        Adapter adapter = adapters.get(node);
        if (adapter == null) {
            adapter = probe(node, profileOf(testbed, settings, node));
            adapters.put(node, adapter);
        }
        return adapter;
    }

    public VerbsDevice device(Port port) {
        VerbsDevice device = devices.get(port);
        if (device == null) {
            device = adapter(port.node()).open(port);
            devices.put(port, device);
        }
        return device;
    }

    /** The host's one instance of a kernel module's state, which is loaded on first use. */
    public <T> T module(Class<T> type, Function<HostStack, T> load) {
        Object loaded = modules.get(type);
        if (loaded == null) {
            loaded = load.apply(this);
            modules.put(type, loaded);
        }
        return type.cast(loaded);
    }

    private static DeviceProfile profileOf(Testbed testbed, HostSettings settings, Node adapter) {
        return settings.profile() != null
                ? settings.profile()
                : testbed.profiles().of(adapter, testbed.notes());
    }

    private Adapter probe(Node node, DeviceProfile profile) {
        testbed.noteUseOf(profile);
        String name = profile.text("adapter.driver");
        Adapter.Slot slot = new Adapter.Slot(
                nameOf(node), node, profile, machine, testbed.wire(), testbed.administrator(), testbed.notes());
        if (name.equals(HCA_DRIVER)) {
            return new Hca(slot);
        }
        for (AdapterDriver driver : ServiceLoader.load(AdapterDriver.class)) {
            if (driver.name().equals(name)) {
                return driver.probe(this, slot);
            }
        }
        throw new InputException(
                Origin.NONE,
                "the profile " + profile.name() + " needs the driver '" + name + "'; put its module on the class path");
    }
}
