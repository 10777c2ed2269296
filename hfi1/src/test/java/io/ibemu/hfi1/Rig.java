package io.ibemu.hfi1;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.core.kapi.module.ModuleParameters.Setting;
import io.ibemu.core.kapi.module.Revisions;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.PacketPool;
import io.ibemu.core.kapi.wire.WireSettings;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import io.ibemu.hfi1.internal.config.Parameters;
import io.ibemu.hfi1.internal.config.PioLayout;
import io.ibemu.hfi1.internal.driver.ReceiveContext;
import io.ibemu.hfi1.internal.module.LoadedModule;
import io.ibemu.hfi1.internal.user.UserContexts;
import io.ibemu.hfi1.internal.user.UserProcess;
import io.ibemu.hfi1.kapi.Hfi1Module;
import io.ibemu.hfi1.kapi.psm.PsmJob;
import io.ibemu.hfi1.kapi.psm.PsmOptions;
import io.ibemu.verbs.kapi.Testbed;
import io.ibemu.verbs.kapi.device.HostSettings;
import io.ibemu.verbs.kapi.profile.DeviceProfiles;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Three Omni-Path hosts on a switch, on either kernel. */
final class Rig implements AutoCloseable {
    static final String SDMA_OFF = "cap_mask=0x4c09008cb98";

    final Kernel kernel;
    final Testbed testbed;

    Rig(boolean live, Revision revision, String... parameters) {
        this(live, revision, host -> parameters);
    }

    Rig(boolean live, Revision revision, IntFunction<String[]> parametersOfHost) {
        kernel = live ? CoreModule.liveKernel() : CoreModule.virtualKernel();
        Topology star = Topologies.generate("star:hosts=3", new LinkRate(4, LinkSpeed.OPA))
                .edit()
                .mtuCap(10_240)
                .build();
        IntFunction<HostSettings> settings = host -> new HostSettings(
                new DeviceProfiles().named("omni-path-100", Origin.NONE),
                0,
                1,
                given(parametersOfHost.apply(host)),
                new Revisions(Map.of(Mechanism.PIO_CREDITS, revision, Mechanism.SDMA_DLID, revision)));
        testbed = new Testbed(
                kernel,
                CoreModule.wire(kernel, CoreModule.shortestPathSubnet(star), WireSettings.DEFAULT, 1),
                host -> settings.apply(star.hosts().indexOf(host)),
                1,
                new Notes());
    }

    Rig(String... parameters) {
        this(false, Revision.CURRENT, parameters);
    }

    /** From {@code name=value} of hfi1, or {@code table.name=value}. */
    static ModuleParameters given(String... parameters) {
        return new ModuleParameters(Stream.of(parameters)
                .map(text -> (text.matches("\\w+\\..*") ? text : "hfi1." + text).split("[.=]", 3))
                .map(parts -> new Setting(parts[0], parts[1], parts[2], new Origin("hfi1.conf", 1)))
                .toList());
    }

    static Parameters parameters(Revision revision, String... parameters) {
        return new Parameters(given(parameters), 32, revision, new Notes());
    }

    static PioLayout layout(Revision revision, String... parameters) {
        return new PioLayout(revision, parameters(revision, parameters), given(parameters), new Notes());
    }

    Port port(int host) {
        return testbed.wire().topology().hosts().get(host).defaultPort();
    }

    UserContexts contexts(int host) {
        return LoadedModule.open(testbed.device(port(host))).contexts();
    }

    UserProcess process(int host) {
        return contexts(host).open(1, () -> false).get(0);
    }

    /** So many ranks on the first host, whose library has the given options. */
    PsmJob job(int ranks, Consumer<PsmOptions> setUp) {
        PsmOptions options = new PsmOptions();
        setUp.accept(options);
        PsmJob.Member member = new PsmJob.Member(List.of(testbed.device(port(0))), options);
        return Hfi1Module.psmJob(Collections.nCopies(ranks, member), Origin.NONE);
    }

    /** Opens a process that hands each packet to a consumer, which must not keep it. */
    UserProcess sink(int host, Consumer<Packet> consumer) {
        UserProcess process = process(host);
        Packet packet = new PacketPool().take();
        ReceiveContext[] queue = new ReceiveContext[1];
        queue[0] = process.openReceiveQueue(() -> {
            while (!queue[0].isEmpty()) {
                queue[0].take(packet);
                consumer.accept(packet);
            }
        });
        return process;
    }

    static void address(Packet packet, UserProcess to, int sl) {
        packet.opcode = Opcode.MANUFACTURER;
        packet.dlid = to.hfi().end().lid();
        packet.destinationQp = to.address();
        packet.sl = (byte) sl;
        packet.pkey = Subnet.DEFAULT_PKEY;
    }

    void onHosts(Runnable action) {
        kernel.command(kernel.hostLoop(), action);
    }

    /** Waits for a condition that is tested on the host loop. */
    void await(BooleanSupplier condition) {
        assertThat(kernel.await(() -> kernel.query(kernel.hostLoop(), condition::getAsBoolean), 20 * Time.SECOND))
                .as("done in time")
                .isTrue();
    }

    /** The sum of one of a host's counters, at places whose names contain a word. */
    long counter(int host, String place, Metric wanted) {
        long[] sum = {0};
        testbed.host(port(host).node())
                .machine()
                .counters(part -> part.forEach(
                        Metric.Role.COUNTER,
                        (metric, value) ->
                                sum[0] += metric == wanted && part.where().contains(place) ? value : 0));
        return sum[0];
    }

    @Override
    public void close() {
        kernel.close();
    }
}
