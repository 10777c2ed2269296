package io.ibemu.ipoib.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.core.kapi.module.Revisions;
import io.ibemu.core.kapi.wire.WireSettings;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import io.ibemu.ipoib.internal.driver.NetDevice;
import io.ibemu.ipoib.internal.ip.IpStack;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.Udp;
import io.ibemu.ipoib.kapi.IpoibModule;
import io.ibemu.verbs.kapi.Testbed;
import io.ibemu.verbs.kapi.device.HostSettings;
import io.ibemu.verbs.kapi.profile.DeviceProfiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;

/** Hosts on one switch, in virtual time, with their interfaces up. */
public final class Rig {
    public final Kernel kernel = CoreModule.virtualKernel();
    public final Notes notes = new Notes();
    public final Testbed testbed;
    public final List<IpStack> stacks = new ArrayList<>();

    /** Settings are written as {@code module.name=value}. */
    public Rig(int hosts, Revision revision, String... settings) {
        this("connectx-2", hosts, revision, settings);
    }

    public Rig(String device, int hosts, Revision revision, String... settings) {
        Topology topology = Topologies.generate("star:hosts=" + hosts, new LinkRate(4, LinkSpeed.QDR));
        HostSettings host = new HostSettings(
                new DeviceProfiles().named(device, Origin.NONE),
                0,
                1,
                parameters(settings),
                new Revisions(Map.of(Mechanism.IPOIB_QUEUES, revision)));
        testbed = new Testbed(
                kernel,
                CoreModule.wire(kernel, CoreModule.shortestPathSubnet(topology), WireSettings.DEFAULT, 1),
                any -> host,
                1,
                notes);
        for (Host each : topology.hosts()) {
            Port port = each.defaultPort();
            IpStack stack = IpStack.of(IpoibModule.interfaceOf(testbed.device(port)));
            stack.bringUp(() -> {}, Assertions::fail);
            stacks.add(stack);
        }
        until(() -> stacks.stream().allMatch(stack -> stack.net().hasCarrier()));
    }

    public static ModuleParameters parameters(String... settings) {
        return new ModuleParameters(Stream.of(settings)
                .map(setting -> setting.replaceFirst("\\.", "=").split("=", 3))
                .map(parts -> new ModuleParameters.Setting(parts[0], parts[1], parts[2], new Origin("test.conf", 1)))
                .toList());
    }

    public NetDevice net(int host) {
        return stacks.get(host).net();
    }

    public Port port(int host) {
        return net(host).device().port();
    }

    public void pass(long ps) {
        kernel.await(() -> false, ps);
    }

    public void until(BooleanSupplier condition) {
        assertThat(kernel.await(condition, 3000 * Time.SECOND))
                .as("the awaited condition")
                .isTrue();
    }

    /** Hands UDP datagrams straight to IP, all in one instant. */
    public void burst(int from, int toAddress, int count, int dataBytes) {
        IpStack stack = stacks.get(from);
        for (int i = 0; i < count; i++) {
            NetBuffer packet = stack.newPacket(Ipv4.UDP, toAddress, Udp.HEADER_BYTES + dataBytes);
            Udp.write(packet, 1, 2);
            stack.transmit(packet);
        }
    }

    /** Has one host look another up, and in connected mode connect to it. */
    public void introduce(int from, int to) {
        burst(from, net(to).address(), 1, 0);
        pass(Time.MILLISECOND);
    }

    public List<String> log(int host) {
        return net(host).device().machine().logLines().stream()
                .map(Machine.LogLine::text)
                .toList();
    }

    public Readings readings(int host) {
        List<Readings> parts = new ArrayList<>();
        net(host).device().machine().counters(parts::add);
        return parts.stream()
                .filter(part -> part.part() == Part.IPOIB_INTERFACE)
                .findFirst()
                .orElseThrow();
    }

    public List<String> audit() {
        return stacks.stream().flatMap(stack -> stack.audit().stream()).toList();
    }
}
