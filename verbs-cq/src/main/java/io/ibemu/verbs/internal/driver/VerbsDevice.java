package io.ibemu.verbs.internal.driver;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.event.Trace;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.ring.Ring;
import io.ibemu.core.kapi.wire.EndPort;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Port;
import io.ibemu.verbs.Segment;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.internal.queue.WorkEntry;
import io.ibemu.verbs.internal.transport.PortTransport;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.IbHost;
import io.ibemu.verbs.kapi.device.VerbsCosts;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import io.ibemu.verbs.kapi.provider.Adapter;
import io.ibemu.verbs.kapi.provider.Provider;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** An open port, on the provider that its adapter's driver gave. */
public final class VerbsDevice implements IbDevice {
    private final Adapter.Slot slot;
    private final Port port;
    private final EndPort end;

    private final PortTransport transport;
    private final VerbsCosts costs;
    private final boolean moderates;
    private final AtomicInteger handles = new AtomicInteger();

    public VerbsDevice(Adapter.Slot slot, EndPort end, Provider provider) {
        this.slot = slot;
        port = end.port();
        this.end = end;
        costs = profile().constants(VerbsCosts.class, VerbsCosts::of);
        transport = new PortTransport(
                provider, port, profile().constants(PortTransport.Constants.class, PortTransport.Constants::of));
        command(() -> provider.attach(transport));
        moderates = profile().flag("adapter.cq_moderation");
        machine().register(new Instrumented() {
            @Override
            public void counters(Consumer<Readings> out) {
                out.accept(transport.readings(name()));
            }

            @Override
            public long longestBusyPs() {
                return 0;
            }
        });
    }

    @Override
    public IbHost host() {
        return slot.host();
    }

    @Override
    public DeviceProfile profile() {
        return slot.profile();
    }

    @Override
    public VerbsCosts costs() {
        return costs;
    }

    @Override
    public boolean moderates() {
        return moderates;
    }

    @Override
    public String name() {
        return slot.nameOf(port);
    }

    @Override
    public long outOfBuffer() {
        return transport.outOfBuffer();
    }

    @Override
    public Port port() {
        return port;
    }

    @Override
    public int lid() {
        return end.lid();
    }

    @Override
    public PathRecord pathTo(int dlid) {
        return host().sa()
                .knownPath(lid(), dlid, Subnet.DEFAULT_PKEY)
                .orElseThrow(() -> new VerbsException(
                        VerbsException.Errno.EHOSTUNREACH, "no path from LID " + lid() + " to LID " + dlid));
    }

    @Override
    public VerbsPd allocateProtectionDomain() {
        return new VerbsPd(this, handles.incrementAndGet());
    }

    @Override
    public VerbsCq createCompletionQueue(int capacity) {
        return new VerbsCq(this, handles.incrementAndGet(), checkDepth(capacity, 1));
    }

    Kernel kernel() {
        return machine().kernel();
    }

    PortTransport transport() {
        return transport;
    }

    /** Runs a firmware command. Drivers keep their own shared books in commands too, so those need no lock. */
    void command(Runnable action) {
        kernel().command(transport.loop(), action);
    }

    <T> T query(Supplier<T> question) {
        return kernel().query(transport.loop(), question);
    }

    void trace(Trace.Kind kind, int subject, int detail, long value) {
        machine().loop().trace().record(kind, port.node().index(), subject, detail, value);
    }

    Ring newWorkRing(int depth) {
        return new Ring(kernel().ringMemory(), checkDepth(depth, 1), WorkEntry.BYTES);
    }

    static int checkDepth(int depth, int least) {
        if (depth < least || depth > Ring.MAX_CAPACITY) {
            throw invalid("a queue holds " + least + " to " + Ring.MAX_CAPACITY + " entries, not " + depth);
        }
        return depth;
    }

    /** Returns the length of a message, which is below 2 GiB. */
    static int checkSegments(Segment first, Segment second) {
        int bytes = first.bytes + second.bytes;
        if ((first.bytes | second.bytes | bytes) < 0) {
            throw invalid("segments of " + first.bytes + " and " + second.bytes
                    + " bytes do not make a message of 0 to 2^31 - 1");
        }
        return bytes;
    }

    static VerbsException invalid(String why) {
        return new VerbsException(VerbsException.Errno.EINVAL, why);
    }
}
