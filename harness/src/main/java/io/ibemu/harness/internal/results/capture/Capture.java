package io.ibemu.harness.internal.results.capture;

import io.ibemu.core.Origin;
import io.ibemu.core.kapi.names.NodeNames;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.results.files.OutputFile;
import io.ibemu.harness.internal.results.files.Overwrite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the packets of chosen ports to a file, up to a limit. A disk that fills ends the capture, but not the run. */
public final class Capture implements AutoCloseable {
    private static final String OPTION = "--pcap";

    /** Wireshark shows these as the interface. */
    private static final int LEAVING = 0;

    private static final int ARRIVING = 1;

    /** Wireshark 4.0 reads this much of every RC send to see whether it is RPC over RDMA, and calls a shorter one malformed. */
    private static final int RPC_OVER_RDMA_BYTES = 16;

    private static final int INFINIBAND_MTU_BYTES = 4096;

    private final Path path;
    private final OutputFile file;
    private final PcapWriter writer;
    private final long limitBytes;
    private final long[] guidByLid;
    private final TimeOrder order = new TimeOrder(this::write);
    private long bytes = PcapWriter.FILE_HEADER_BYTES;
    private long packets;
    private long missed;
    private boolean holdsShortSends;
    private @Nullable IOException failure;

    /**
     * Taps the ports in both directions or, if none is named, each packet once, as it leaves its sender.
     *
     * @param portNames nodes or ports, as {@link NodeNames} reads them
     */
    public Capture(Wire wire, List<String> portNames, Path path, long limitBytes, Overwrite overwrite) {
        this.path = path;
        this.limitBytes = limitBytes;
        NodeNames names = new NodeNames(wire.topology());
        Map<Port, Integer> taps = new LinkedHashMap<>();
        for (String name : portNames) {
            for (Port port : names.ports(name, Origin.of("--pcap-port"))) {
                taps.put(port, LEAVING);
                taps.putIfAbsent(port.peer(), ARRIVING);
            }
        }
        if (portNames.isEmpty()) {
            for (Node adapter : wire.topology().adapters()) {
                adapter.cabledPorts().forEach(port -> taps.put(port, LEAVING));
            }
        }
        guidByLid = wire.guidsByLid();
        file = new OutputFile(path, overwrite, OPTION);
        try {
            writer = new PcapWriter(file.stream());
        } catch (IOException e) {
            file.close();
            throw OutputFile.unwritable(path, OPTION, e);
        }
        taps.forEach((port, direction) -> {
            PcapWriter.Tap tap = new PcapWriter.Tap(
                    direction, port.rate().speed() == LinkSpeed.OPA || port.mtuCapBytes() > INFINIBAND_MTU_BYTES);
            wire.tap(port, (timePs, packet, vl) -> {
                order.release(wire.loop().nowPs());
                order.add(timePs, tap, packet, vl);
            });
        });
    }

    /** Puts the file in place, and returns a note of what it holds. */
    public String save() {
        order.release(Long.MAX_VALUE);
        try {
            if (failure != null) {
                throw failure;
            }
            writer.flush();
            file.seal();
            file.publish();
        } catch (IOException e) {
            throw OutputFile.unwritable(path, OPTION, e);
        }
        return path + " holds "
                + (missed == 0
                        ? packets + " packets"
                        : "the first " + packets + " of " + (packets + missed) + " packets; raise --pcap-limit from "
                                + Quantities.formatBytes(limitBytes) + ", or choose fewer ports with --pcap-port")
                + (holdsShortSends
                        ? "; open it with --disable-protocol rpcordma, which trips over sends under 16 bytes"
                        : "");
    }

    @Override
    public void close() {
        file.close();
    }

    private void write(TimeOrder.Sighting seen) {
        Packet packet = seen.packet;
        PcapWriter.Tap tap = seen.tap;
        bytes += PcapWriter.RECORD_HEADER_BYTES + tap.frameBytes(packet);
        if (bytes > limitBytes || failure != null) {
            missed++;
            return;
        }
        try {
            writer.write(
                    seen.timePs,
                    tap,
                    packet,
                    seen.vl,
                    guidByLid[packet.slid],
                    packet.isMulticast() ? 0 : guidByLid[packet.dlid]);
            packets++;
            holdsShortSends |= !tap.omniPath()
                    && packet.opcode.kind == Opcode.Kind.SEND
                    && packet.payloadBytes < RPC_OVER_RDMA_BYTES;
        } catch (IOException e) {
            failure = e;
        }
    }
}
