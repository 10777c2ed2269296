package io.ibemu.verbs.internal.driver;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.PacketPool;
import io.ibemu.core.testing.HeapMemory;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topologies;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.internal.queue.CompletionRing;
import io.ibemu.verbs.internal.queue.WorkEntry;
import io.ibemu.verbs.internal.queue.WorkQueue;
import io.ibemu.verbs.internal.transport.GrhWriter;
import io.ibemu.verbs.internal.transport.PortTransport;
import io.ibemu.verbs.internal.transport.QpContext;
import io.ibemu.verbs.internal.transport.QpQueues;
import io.ibemu.verbs.internal.transport.Spreading;
import io.ibemu.verbs.kapi.provider.PacketSource;
import io.ibemu.verbs.kapi.provider.Provider;
import io.ibemu.verbs.kapi.provider.Transport;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** The driver posts a receive just as the device fails the QP. */
@JCStressTest
@Outcome(
        id = {"true, false", "false, true", "true, true"},
        expect = ACCEPTABLE,
        desc = "The receive is flushed, or the driver asks for another flush.")
@Outcome(id = "false, false", expect = FORBIDDEN, desc = "The receive never completes.")
@State
public class FlushStress {
    private static final Provider PROVIDER = new NoWire();
    private static final Port PORT =
            Topologies.generate("star:hosts=2", new LinkRate(4, LinkSpeed.EDR)).smPort();

    private final WorkQueue.Shape shape = new WorkQueue.Shape(new HeapMemory(), 1, 1, 0);
    private final WorkQueue receives = new WorkQueue(shape);
    private final CompletionRing cq = new CompletionRing(new HeapMemory(), 1, PROVIDER.loop(), () -> {}, () -> {});
    private final QpContext qp = new PortTransport(
                    PROVIDER,
                    PORT,
                    0,
                    new PortTransport.Constants(1, 1, 0),
                    new PortTransport.Surroundings(new GrhWriter(() -> 0, lid -> 0), Spreading.NOWHERE, null),
                    1)
            .create(QueuePair.Type.UD, new QpQueues(1, new WorkQueue(shape), cq, receives, null, cq, event -> {}));

    public FlushStress() {
        receives.write(new ReceiveRequest(), 0, new WorkEntry());
    }

    @Actor
    public void driver(ZZ_Result result) {
        receives.publish();
        result.r1 = VerbsQp.needsFlush(qp);
    }

    @Actor
    public void device(ZZ_Result result) {
        qp.toError();
        result.r2 = cq.size() == 1;
    }

    /** Its loop is only read, so all the QPs can share it. */
    private static final class NoWire implements Provider {
        @Override
        public void attach(Transport transport) {}

        private final EventLoop loop = new EventLoop();
        private final PacketPool packets = new PacketPool();

        NoWire() {
            loop.trace().mute();
        }

        @Override
        public EventLoop loop() {
            return loop;
        }

        @Override
        public PacketPool packets() {
            return packets;
        }

        @Override
        public void schedule(PacketSource source) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void acknowledge(Packet ack, int qpNumber) {
            throw new UnsupportedOperationException();
        }
    }
}
