package io.ibemu.verbs.internal.poll;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.core.kapi.module.Revisions;
import io.ibemu.core.kapi.wire.WireSettings;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.internal.driver.VerbsQp;
import io.ibemu.verbs.kapi.Testbed;
import io.ibemu.verbs.kapi.device.HostSettings;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import io.ibemu.verbs.kapi.profile.DeviceProfiles;
import io.ibemu.verbs.moderation.PollContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** One host with kernel CQs. Completions are made without traffic, by posting receives to QPs that have failed. */
final class Rig implements AutoCloseable {
    static final int DEPTH = 2048;

    final Kernel kernel;
    final Notes notes = new Notes();
    final KernelDevice device;

    /** In the order of handling. */
    final List<Handled> handled = new ArrayList<>();

    record Handled(Source source, long id, long timePs) {}

    Rig(String profile, String... settings) {
        this(CoreModule.virtualKernel(), Revision.CURRENT, profile, settings);
    }

    /** A setting is a module's parameter, or {@code profile.} and a constant, with its value. */
    Rig(Kernel kernel, Revision revision, String profile, String... settings) {
        this.kernel = kernel;
        List<ModuleParameters.Setting> parameters = new ArrayList<>();
        List<DeviceProfile.Constant> constants = new ArrayList<>();
        for (String setting : settings) {
            String[] parts = setting.split("=", 2);
            String[] key = parts[0].split("\\.", 2);
            if (key[0].equals("profile")) {
                constants.add(new DeviceProfile.Constant(key[1], parts[1], "test", Origin.NONE));
            } else {
                parameters.add(new ModuleParameters.Setting(key[0], key[1], parts[1], Origin.of("test")));
            }
        }
        HostSettings host = new HostSettings(
                new DeviceProfiles().named(profile, Origin.NONE).with(profile, constants),
                4,
                1,
                new ModuleParameters(parameters),
                new Revisions(Map.of(Mechanism.CQ_MODERATION, revision)));
        Topology topology = Topologies.generate("star:hosts=2", new LinkRate(4, LinkSpeed.EDR));
        Testbed testbed = new Testbed(
                kernel,
                CoreModule.wire(kernel, CoreModule.shortestPathSubnet(topology), WireSettings.DEFAULT, 1),
                unused -> host,
                1,
                notes);
        device = ask(() -> IbCore.open(testbed.device(topology.hosts().get(0).defaultPort())));
    }

    <T> T ask(Supplier<T> question) {
        return kernel.query(kernel.hostLoop(), question);
    }

    void at(long delayPs, Runnable action) {
        kernel.command(kernel.hostLoop(), () -> kernel.hostLoop().after(delayPs, action));
    }

    Source source(PollContext context, int vector, long costPs) {
        return ask(() -> new Source(device.allocate(DEPTH, vector, context), costPs));
    }

    void await(BooleanSupplier condition) {
        assertThat(kernel.await(() -> ask(condition::getAsBoolean), 20 * Time.SECOND))
                .as("came to pass")
                .isTrue();
    }

    void awaitHandled(int count) {
        await(() -> handled.size() >= count);
    }

    void sleep(long durationPs) {
        kernel.await(() -> false, durationPs);
    }

    @Override
    public void close() {
        kernel.close();
    }

    /** A QP and its handler. */
    final class Source implements CompletionHandler {
        final KernelCq cq;
        final VerbsQp qp;
        private final long costPs;
        private final ReceiveRequest request = new ReceiveRequest();

        Source(KernelCq cq, long costPs) {
            this.cq = cq;
            this.costPs = costPs;
            qp = device.verbs()
                    .allocateProtectionDomain()
                    .createQueuePair(QueuePair.Type.RC, cq.verbs(), 1, cq.verbs(), DEPTH);
            qp.toInit(Subnet.DEFAULT_PKEY, 0);
            cq.attach(qp, this);
        }

        /** Posts receives, whose ids count from 0. */
        void post(int count) {
            for (int i = 0; i < count; i++, request.id++) {
                assertThat(qp.postReceive(request)).isTrue();
            }
        }

        void complete(int count) {
            boolean flushes = qp.state() == QueuePair.State.ERROR;
            post(count);
            if (!flushes) {
                qp.toError();
            }
        }

        @Override
        public long costPs(Completion completion) {
            return costPs;
        }

        @Override
        public void handle(Completion completion) {
            handled.add(new Handled(this, completion.id, kernel.hostLoop().nowPs()));
        }
    }
}
