package io.ibemu.verbs.internal.host;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.kernel.Jitter;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.kapi.module.Plugins;
import io.ibemu.core.kapi.subnet.SaClient;
import io.ibemu.core.kapi.wire.EndPort;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.verbs.internal.driver.VerbsDevice;
import io.ibemu.verbs.internal.driver.Waits;
import io.ibemu.verbs.internal.hca.Hca;
import io.ibemu.verbs.kapi.device.HostSettings;
import io.ibemu.verbs.kapi.device.IbHost;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import io.ibemu.verbs.kapi.provider.Adapter;
import io.ibemu.verbs.kapi.provider.AdapterDriver;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Brings up one host's adapters, devices and modules, each when it is first asked for. */
public final class HostStack implements IbHost {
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

    record Probed(Adapter.Slot slot, Adapter adapter) {}

    private final Site site;
    private final Host host;
    private final HostSettings settings;
    private final Machine machine;
    private @Nullable Map<Class<?>, Object> modules;

    public HostStack(Site site, Host host, HostSettings settings, int cores) {
        this.site = site;
        this.host = host;
        this.settings = settings;
        Jitter jitter = constants(site, host, settings).jitter().scaled(settings.jitterScale());
        machine = new Machine(site.kernel, host.name(), cores, jitter, site.seed);
    }

    /** Those of its settings, or else its profile's guess. */
    public static int cores(Site site, Host host, HostSettings settings) {
        return settings.cores() > 0
                ? settings.cores()
                : constants(site, host, settings).cores();
    }

    private static Constants constants(Site site, Host host, HostSettings settings) {
        return site.profileOf(host.adapters().get(0), settings).constants(Constants.class, Constants::of);
    }

    @Override
    public Host topologyHost() {
        return host;
    }

    @Override
    public HostSettings settings() {
        return settings;
    }

    @Override
    public Machine machine() {
        return machine;
    }

    @Override
    public SaClient sa() {
        return site.sa;
    }

    @Override
    public Notes notes() {
        return site.notes;
    }

    @Override
    public boolean await(BooleanSupplier condition, Duration timeout) {
        return Waits.await(site.kernel, condition, timeout);
    }

    public VerbsDevice device(Port port) {
        VerbsDevice device = site.opened(port);
        if (device == null) {
            device = open(port);
            site.devices[port.index()] = device;
        }
        return device;
    }

    @Override
    public <T> T module(Class<T> type, Function<IbHost, T> load) {
        if (modules == null) {
            modules = new HashMap<>();
        }
        Object loaded = modules.get(type);
        if (loaded == null) {
            loaded = load.apply(this);
            modules.put(type, loaded);
        }
        return type.cast(loaded);
    }

    private VerbsDevice open(Port port) {
        Node first = port.node().card().adapters().get(0);
        Probed probed = site.cards[first.index()];
        if (probed == null) {
            Adapter.Slot slot = new Adapter.Slot(this, first, site.profileOf(first, settings));
            probed = new Probed(slot, probe(slot));
            site.cards[first.index()] = probed;
            site.applySlotLimit(first.index());
        }
        EndPort end = site.kernel.query(site.kernel.deviceLoop(), () -> site.wire.endPort(port));
        return new VerbsDevice(probed.slot(), end, probed.adapter().open(end), site.spreadingFrom(end), site.seed);
    }

    private Adapter probe(Adapter.Slot slot) {
        DeviceProfile profile = slot.profile();
        site.noteUseOf(profile);
        String name = profile.text("adapter.driver");
        if (name.equals(HCA_DRIVER)) {
            settings().parameters().load(profile.text("adapter.module"));
            return new Hca(slot);
        }
        return Plugins.load(AdapterDriver.class, AdapterDriver::name)
                .findExactly(name)
                .orElseThrow(() -> new InputException(
                        Origin.NONE,
                        "the profile " + profile.name() + " needs the driver '" + name
                                + "'; put its module on the class path"))
                .get()
                .probe(slot);
    }
}
