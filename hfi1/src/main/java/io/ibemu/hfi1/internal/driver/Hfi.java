package io.ibemu.hfi1.internal.driver;

import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.kapi.packet.PacketPool;
import io.ibemu.core.kapi.wire.EndPort;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.topology.Port;
import io.ibemu.hfi1.PioAllocation.ContextType;
import io.ibemu.hfi1.internal.chip.Chip;
import io.ibemu.hfi1.internal.config.Costs;
import io.ibemu.hfi1.internal.config.Parameters;
import io.ibemu.hfi1.internal.config.PioLayout;
import io.ibemu.hfi1.internal.selection.EngineChooser;
import io.ibemu.hfi1.internal.selection.VlMap;
import io.ibemu.verbs.kapi.provider.Adapter;
import io.ibemu.verbs.kapi.provider.Pcie;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** One port of an adapter with its driver loaded. Send contexts and engines cost nothing until they are used. */
public final class Hfi {
    final Chip chip;

    private final String name;
    private final Machine machine;
    private final Parameters parameters;
    private final PioLayout layout;
    private final Costs costs;
    private final Iommu iommu;
    private final EngineChooser chooser;
    private final VlMap engineMap;
    private final VlMap kernelMap;
    private final PacketPool packets = new PacketPool();
    private final @Nullable SdmaEngine[] engines;
    private final @Nullable SendContext[] sendContexts;
    private final Int2ObjectHashMap<ReceiveContext> userQueues = new Int2ObjectHashMap<>();
    private @Nullable PortSelection selection;

    public Hfi(
            Adapter.Slot slot, EndPort end, Pcie pcie, Parameters parameters, PioLayout layout, EngineChooser chooser) {
        this.parameters = parameters;
        this.layout = layout;
        this.chooser = chooser;
        name = slot.nameOf(end.port());
        machine = slot.machine();
        costs = slot.profile().constants(Costs.class, Costs::new);
        iommu = new Iommu(name, costs, machine.loop());
        machine.register(iommu);
        Kernel kernel = machine.kernel();
        chip = kernel.query(kernel.deviceLoop(), () -> new Chip(end, pcie, costs, parameters.kernelContexts));
        int vls = vlsInOperation(chip.end(), parameters.dataVls);
        engineMap = new VlMap(parameters.engines, parameters.dataVls, vls);
        kernelMap = new VlMap(layout.demand().contexts(ContextType.KERNEL), parameters.dataVls, vls);
        engines = new SdmaEngine[parameters.engines];
        sendContexts = new SendContext[layout.demand().contexts()];
    }

    public String name() {
        return name;
    }

    public Machine machine() {
        return machine;
    }

    /** Only its LID, port and VLs are for the host loop to read. */
    public EndPort end() {
        return chip.end();
    }

    public Port port() {
        return end().port();
    }

    public Parameters parameters() {
        return parameters;
    }

    public PioLayout layout() {
        return layout;
    }

    public Costs costs() {
        return costs;
    }

    public Iommu iommu() {
        return iommu;
    }

    public EngineChooser chooser() {
        return chooser;
    }

    public PortSelection selection() {
        if (selection == null) {
            selection = new PortSelection(this);
        }
        return selection;
    }

    long movedRequests() {
        return selection == null ? 0 : selection.movedRequests();
    }

    public VlMap engineMap() {
        return engineMap;
    }

    /** Packets in host memory. */
    public PacketPool packets() {
        return packets;
    }

    public int mtuBytes() {
        return Math.min(parameters.maxMtuBytes, port().mtuCapBytes());
    }

    public SdmaEngine engine(int number) {
        SdmaEngine engine = engines[number];
        if (engine == null) {
            engine = new SdmaEngine(this, number);
            engines[number] = engine;
        }
        return engine;
    }

    /** One of the kernel's contexts for a VL. */
    public SendContext kernelContext(int vl, int selector) {
        return context(ContextType.KERNEL, kernelMap.pick(vl, selector));
    }

    public SendContext managementContext() {
        return context(ContextType.VL15, 0);
    }

    /** The context that acknowledges for a kernel receive context, or null if the chip had none left for it. */
    public @Nullable SendContext ackContext(int receiveContext) {
        return receiveContext < layout.demand().contexts(ContextType.ACK)
                ? context(ContextType.ACK, receiveContext)
                : null;
    }

    public SendContext userContext(int index) {
        return context(ContextType.USER, index);
    }

    public ReceiveContext openKernelQueue(int context, Runnable onInterrupt) {
        return new ReceiveContext(
                this, "ctxt" + context, onInterrupt, (ring, signal) -> chip.openKernelQueue(context, ring, signal));
    }

    public ReceiveContext openUserQueue(String label, int address, Runnable onArrival) {
        ReceiveContext queue = userQueues.get(address);
        if (queue == null) {
            queue = new ReceiveContext(
                    this, label, onArrival, (ring, signal) -> chip.openUserQueue(address, ring, signal));
            userQueues.put(address, queue);
        }
        queue.onArrival = onArrival;
        return queue;
    }

    /** Interrupts are dealt to cores from the last down, away from the first threads: receive contexts, then engines. */
    public Cpu receiveCpu(int context) {
        return machine.cpu(machine.cores() - 1 - context % machine.cores());
    }

    public Cpu engineCpu(int number) {
        return receiveCpu(parameters.kernelContexts + number);
    }

    /** Credit interrupts share the core of the control context. */
    Cpu generalCpu() {
        return receiveCpu(0);
    }

    long idlestEngineBusyPs() {
        return Arrays.stream(engines)
                .mapToLong(engine -> engine == null ? 0 : engine.busyPs())
                .min()
                .orElse(0);
    }

    private SendContext context(ContextType type, int index) {
        int position = layout.demand().position(type, index);
        SendContext context = sendContexts[position];
        if (context == null) {
            context = new SendContext(this, type, index);
            sendContexts[position] = context;
        }
        return context;
    }

    /** The VLs up to the highest that the subnet manager has mapped an SL to. */
    private static int vlsInOperation(EndPort end, int dataVls) {
        return 1
                + IntStream.range(0, PortQos.SLS)
                        .map(end::vlOf)
                        .filter(vl -> vl < dataVls)
                        .max()
                        .orElse(0);
    }
}
