package io.ibemu.verbs.internal.driver;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.event.Trace;
import io.ibemu.core.kapi.kernel.Callers;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.wire.EndPort;
import io.ibemu.core.subnet.CongestionControl;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Port;
import io.ibemu.verbs.AsyncEvent;
import io.ibemu.verbs.CompletionChannel;
import io.ibemu.verbs.DeviceInfo;
import io.ibemu.verbs.DeviceLimits;
import io.ibemu.verbs.PortStatus;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.internal.memory.RegionTable;
import io.ibemu.verbs.internal.queue.WorkEntry;
import io.ibemu.verbs.internal.queue.WorkQueue;
import io.ibemu.verbs.internal.transport.GrhWriter;
import io.ibemu.verbs.internal.transport.PortTransport;
import io.ibemu.verbs.internal.transport.Spreading;
import io.ibemu.verbs.internal.transport.Throttles;
import io.ibemu.verbs.kapi.device.Carriage;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.IbHost;
import io.ibemu.verbs.kapi.device.VerbsCosts;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import io.ibemu.verbs.kapi.provider.Adapter;
import io.ibemu.verbs.kapi.provider.Provider;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An open port, on the provider that its adapter's driver gave. */
public final class VerbsDevice implements IbDevice {
    final Callers callers;
    final Provider provider;
    final RegionTable regions;
    final EventQueue<AsyncEvent> events;

    private final Adapter.Slot slot;
    private final Port port;
    private final int node;
    private final Trace trace;
    private final PortView view;

    private final PortTransport transport;
    private final VerbsCosts costs;
    private final DeviceLimits limits;
    private final boolean moderates;
    private final WorkEntry loneWorkView = new WorkEntry();
    private WorkQueue.@Nullable Shape recentShape;
    private final AtomicInteger handles = new AtomicInteger();
    private int sharedQueues;

    public VerbsDevice(Adapter.Slot slot, EndPort end, Provider provider, Spreading spreading, long seed) {
        this.slot = slot;
        this.provider = provider;
        port = end.port();
        node = port.node().index();
        trace = machine().loop().trace();
        callers = kernel().callers();
        events = new EventQueue<>(host());
        view = new PortView(kernel(), end, events);
        limits = profile().constants(DeviceLimits.class, Limits::of);
        costs = profile().constants(VerbsCosts.class, VerbsCosts::of);
        CongestionControl.Throttling throttling = kernel().query(
                        kernel().deviceLoop(), () -> Optional.ofNullable(end.throttling()))
                .orElse(null);
        transport = new PortTransport(
                provider,
                port,
                end.lmc(),
                profile().constants(PortTransport.Constants.class, PortTransport.Constants::of),
                new PortTransport.Surroundings(
                        new GrhWriter(() -> end.subnetInfo().gidPrefix(), host().sa()::guidOf),
                        spreading,
                        throttling == null || !profile().flag("adapter.congestion_control")
                                ? null
                                : new Throttles(end, throttling, seed)),
                seed);
        transport.showOn(machine().track(() -> name() + " transport"));
        regions = transport.regions();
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
    public long receivedBytes(int slid, Carriage how) {
        return transport.receivedBytes(slid, how);
    }

    @Override
    public boolean takesOutOfOrder() {
        return transport.takesOutOfOrder();
    }

    @Override
    public Port port() {
        return port;
    }

    @Override
    public int lid() {
        return view.lid();
    }

    @Override
    public DeviceInfo query() {
        Kernel kernel = kernel();
        return kernel.query(
                kernel.hostLoop(),
                () -> new DeviceInfo(
                        profile().name(),
                        port.node().guid(),
                        profile().count("adapter.vendor_id", 0, 0xff_ffff),
                        profile().count("adapter.device_id", 0, 0xffff),
                        port.node().portCount()));
    }

    @Override
    public DeviceLimits limits() {
        return limits;
    }

    @Override
    public PortStatus queryPort() {
        callers.looks();
        return view.status();
    }

    @Override
    public Optional<AsyncEvent> pollEvent() {
        return events.poll();
    }

    @Override
    public Optional<AsyncEvent> awaitEvent(Duration timeout) {
        return events.await(timeout);
    }

    @Override
    public void onEvent(Consumer<AsyncEvent> handler) {
        events.divert(handler);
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
        callers.checkRunning();
        return new VerbsPd(this, handles.incrementAndGet());
    }

    @Override
    public VerbsCq createCompletionQueue(int capacity) {
        callers.checkRunning();
        return new VerbsCq(this, handles.incrementAndGet(), capacity, null);
    }

    @Override
    public VerbsCq createCompletionQueue(int capacity, CompletionChannel channel) {
        if (!(channel instanceof VerbsChannel own) || own.device != this) {
            throw Checks.invalid("the channel belongs to another device");
        }
        VerbsCq cq = new VerbsCq(this, handles.incrementAndGet(), capacity, own);
        command(own.users::add);
        return cq;
    }

    @Override
    public CompletionChannel createCompletionChannel() {
        callers.checkRunning();
        return new VerbsChannel(this);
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
        trace.record(kind, node, subject, detail, value);
    }

    /** A command that frees an object. Once the cluster is closed, there is nothing left to free. */
    void free(Runnable action) {
        callers.unlessClosed(() -> command(action));
    }

    void foundNothing() {
        callers.foundNothing(costs.pollPs());
    }

    int ownPkey(int pkey) {
        return view.ownPkey(pkey);
    }

    /** In a command. */
    int nextSrqNumber() {
        return sharedQueues++;
    }

    /** For one queue to post through. Where only one thread runs at a time, all share it. */
    WorkEntry workView() {
        return kernel().isLive() ? new WorkEntry() : loneWorkView;
    }

    /** In a command: checks a work queue's shape. Queues that are made alike share one. */
    WorkQueue.Shape shape(int depth, int maxSegments, int maxInlineBytes) {
        Checks.range("a request's segments", maxSegments, 0, limits.maxSegments());
        Checks.range("inline data", maxInlineBytes, 0, limits.maxInlineBytes());
        if (recentShape == null
                || recentShape.depth() != depth
                || recentShape.maxSegments() != maxSegments
                || recentShape.maxInlineBytes() != maxInlineBytes) {
            recentShape = new WorkQueue.Shape(kernel().ringMemory(), depth, maxSegments, maxInlineBytes);
        }
        return recentShape;
    }
}
