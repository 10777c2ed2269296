package io.ibemu.harness.internal.cluster.live.verbs;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.mad.SubnetInfo;
import io.ibemu.core.kapi.names.HostSelector;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.verbs.kapi.Testbed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The devices of all hosts. Each is opened when a process first asks for it. */
public final class Devices {
    private static final int LONGEST_NAME = 48;

    /** One of a host's devices, with a name that is fit for a file. */
    public record Named(String name, Port port) {}

    private final Testbed testbed;
    private final HostSelector hosts;
    private final Map<Integer, OpenPort> opened = new HashMap<>();

    public Devices(Testbed testbed) {
        this.testbed = testbed;
        hosts = new HostSelector(topology());
    }

    public Topology topology() {
        return testbed.wire().topology();
    }

    /** The host that {@code IBEMU_HOST} names; the first if that is empty. */
    public Host host(String name) {
        Origin origin = Origin.of("IBEMU_HOST");
        if (name.isBlank()) {
            return topology().hosts().stream()
                    .findFirst()
                    .orElseThrow(() -> new InputException(Origin.NONE, "the fabric has no host to run a program on"));
        }
        List<HostSelector.Endpoint> named = hosts.select(name, origin);
        if (named.size() > 1) {
            throw new InputException(origin, "'" + name + "' is " + named.size() + " hosts; name one");
        }
        return named.get(0).host();
    }

    /** An adapter's later cabled ports are devices of their own, named as in {@code mlx4_0p2}. */
    public static List<Named> of(Host host) {
        List<Named> devices = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        for (Node adapter : host.adapters()) {
            String own = host.deviceName(adapter).replaceAll("[^\\w-]", "_");
            String stem = own.substring(0, Math.min(own.length(), LONGEST_NAME));
            for (Port port : adapter.cabledPorts()) {
                String name = isFirst(port) ? stem : stem + "p" + port.number();
                devices.add(new Named(taken.add(name) ? name : name + "-" + devices.size(), port));
            }
        }
        return devices;
    }

    /** No two devices share one. */
    public static long nodeGuid(Port port) {
        return isFirst(port) ? port.node().guid() : port.guid();
    }

    public OpenPort open(Port port) {
        return opened.computeIfAbsent(port.index(), index -> new OpenPort(testbed.device(port)));
    }

    SubnetInfo subnetInfo(OpenPort port) {
        return testbed.wire().endPort(port.device.port()).subnetInfo();
    }

    OpenPort open(int index) {
        List<Port> ports = topology().ports();
        Refusal.unless(
                index >= 0 && index < ports.size() && ports.get(index).isCabled() && isOfHost(ports.get(index)),
                Refusal.Errno.ENODEV);
        return open(ports.get(index));
    }

    private boolean isOfHost(Port port) {
        return topology().hosts().stream().anyMatch(host -> host.adapters().contains(port.node()));
    }

    private static boolean isFirst(Port port) {
        return port.equals(port.node().cabledPorts().get(0));
    }
}
