package io.ibemu.ipoib.internal.ip;

import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.ipoib.internal.driver.InterfaceSettings;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.IbHost;
import java.util.Collection;
import java.util.LinkedHashMap;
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
                device.port().mtuCapBytes(),
                host.notes());
        boolean live = host.machine().kernel().isLive();
        return new IpStack(device, stacks.size(), settings, live);
    }
}
