package io.ibemu.core.internal.wire;

import io.ibemu.core.internal.subnet.ShortestPathSubnet;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.wire.Endpoint;
import io.ibemu.core.kapi.wire.WireSettings;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Topology;
import java.util.ArrayList;
import java.util.List;

/** A wire whose adapters note what arrives. */
abstract class WireRig {
    static final LinkRate EDR = new LinkRate(4, LinkSpeed.EDR);
    static final long PS_PER_BYTE = 80;

    final EventLoop loop = new EventLoop();
    final List<Arrival> arrivals = new ArrayList<>();
    WireSettings settings = WireSettings.DEFAULT;
    Fabric wire;

    record Arrival(long timePs, int slid, int dlid, int sl, int psn) {}

    void build(Topology topology, PortQos qos) {
        wire = new Fabric(loop, new ShortestPathSubnet(topology, qos), settings, 1);
        for (int host = 0; host < topology.hosts().size(); host++) {
            AdapterPort end = end(host);
            end.attach(new Endpoint() {
                @Override
                public void receive(Packet packet) {
                    arrivals.add(new Arrival(loop.nowPs(), packet.slid, end.lid(), packet.sl, packet.psn));
                    end.freeBuffer(packet, loop.nowPs());
                    wire.packets.recycle(packet);
                }

                @Override
                public void sent(int input, int wireBytes, long donePs) {}
            });
        }
    }

    AdapterPort end(int host) {
        return wire.endPort(wire.topology().hosts().get(host).defaultPort());
    }

    void send(int from, int to, int sl, int bytes, int psn) {
        end(from).send(packet(to, sl, bytes, psn), 0);
    }

    Packet packet(int to, int sl, int bytes, int psn) {
        Packet packet = wire.packets.take();
        packet.opcode = Opcode.SEND_ONLY;
        packet.dlid = end(to).lid();
        packet.sl = (byte) sl;
        packet.payloadBytes = bytes;
        packet.psn = psn;
        packet.pkey = Subnet.DEFAULT_PKEY;
        return packet;
    }

    void drain() {
        loop.run(Long.MAX_VALUE, Integer.MAX_VALUE);
    }
}
