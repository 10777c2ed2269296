package io.ibemu.ipoib.internal.ip;

import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Port;
import io.ibemu.ipoib.internal.driver.InterfaceSettings;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.IbHost;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A host's {@code ib_ipoib}: one interface for each port that something has asked for. */
public final class Interfaces {
    private final IbHost host;
    private final Map<IbDevice, IpStack> stacks = new LinkedHashMap<>();

    private Interfaces(IbHost host) {
        this.host = host;
    }

    public static Interfaces of(IbHost host) {
        return host.module(Interfaces.class, Interfaces::new);
    }

    /** The ports of {@code ib0}, {@code ib1} and so on. */
    public static List<Port> ports(Host host) {
        return host.adapters().stream()
                .flatMap(adapter -> adapter.cabledPorts().stream())
                .toList();
    }

    /** The interface of one of the host's ports, set up by the host's settings. It is down at first. */
    public IpStack on(IbDevice device) {
        return stacks.computeIfAbsent(device, this::create);
    }

    /** The interfaces made so far. */
    public Collection<IpStack> all() {
        return stacks.values();
    }

    private IpStack create(IbDevice device) {
        InterfaceSettings settings = InterfaceSettings.read(
                host.settings().revisions().of(Mechanism.IPOIB_QUEUES),
                host.settings().parameters(),
                device.profile(),
                device.port().mtuCapBytes(),
                host.notes());
        boolean live = host.machine().kernel().isLive();
        int index = ports(host.topologyHost()).stream()
                .map(Port::index)
                .toList()
                .indexOf(device.port().index());
        return new IpStack(device, index, settings, live);
    }
}
