package io.ibemu.core.kapi.subnet;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.core.kapi.wire.LinkFaults;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.Port;
import java.util.Optional;
import java.util.function.Consumer;
import org.agrona.collections.Int2ObjectHashMap;

/**
 * Datagrams between the management agents of hosts, as QP 1 carries them. They keep their order, and take time but no
 * bandwidth. Like data they follow the switches' tables, and are lost on a link that is not active or that corrupts them.
 * It belongs to the host loop.
 */
public final class GeneralServices {
    /** A MAD of 256 bytes, with its headers and CRCs. */
    private static final int WIRE_BYTES = 290;

    private final Kernel kernel;
    private final Wire wire;
    private final long transitPs;
    private final Int2ObjectHashMap<Object> agentByPort = new Int2ObjectHashMap<>();

    /** It belongs to the device loop. */
    private final RandomStream corruption;

    GeneralServices(Kernel kernel, Wire wire, long transitPs, long seed) {
        this.kernel = kernel;
        this.wire = wire;
        this.transitPs = transitPs;
        corruption = new RandomStream(seed, "general services");
    }

    /** Gives a port its one agent. */
    public void register(Port port, Object agent) {
        agentByPort.put(port.index(), agent);
    }

    public <T> Optional<T> agentAt(Port port, Class<T> type) {
        return Optional.ofNullable(type.cast(agentByPort.get(port.index())));
    }

    /** Sends a datagram. If it arrives, it is told at which port. */
    public void send(Port from, int dlid, Consumer<Port> arrived) {
        EventLoop hosts = kernel.hostLoop();
        kernel.submit(
                kernel.deviceLoop(),
                () -> wire.agents()
                        .follow(from, dlid, this::survives)
                        .ifPresent(port ->
                                kernel.submit(hosts, () -> hosts.after(transitPs, () -> arrived.accept(port)))));
    }

    private boolean survives(Port exit) {
        for (LinkFaults.Corruption link : wire.faults().corruptions()) {
            if (link.port().index() == exit.index()) {
                return corruption.nextDouble() >= link.chance(WIRE_BYTES);
            }
        }
        return true;
    }
}
