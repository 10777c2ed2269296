package io.ibemu.harness.internal.cluster.serve;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.mad.ManagementAgents;
import io.ibemu.core.kapi.mad.SmpAttribute;
import io.ibemu.core.kapi.names.NodeNames;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * libumad2sim's control protocol, by which a tool attaches to a port. Messages are in the machine's byte order.
 *
 * <pre>
 * 0 magic   4 client number   8 type   12 length of the data   16 data
 * </pre>
 *
 * <p>Every client gets number 0 and is told apart by its UDP ports. There are thus no slots to run out of, and a client
 * that vanishes leaves only an entry that the next user of its ports overwrites.
 */
final class Clients {
    static final int MESSAGE_BYTES = 80;

    private static final int MAGIC = 0xdeadbeef;
    private static final int TYPE = 8;
    private static final int DATA = 16;
    private static final int NAME = DATA + 12;
    private static final int NAME_BYTES = 32;

    private static final int REFUSED = 0;
    private static final int CONNECT = 1;
    private static final int DISCONNECT = 2;
    private static final int VENDOR = 4;
    private static final int NODE_INFO = 7;
    private static final int PORT_INFO = 8;
    private static final int SET_SM = 9;
    private static final int PKEYS = 10;

    private final NodeNames names;
    private final Port usualPort;
    private final ManagementAgents nodes;
    private final Switchboard switchboard;
    private final Consumer<String> log;
    private final @Nullable Client[] byUdpPort = new Client[1 << Short.SIZE];

    /** @param usualPort where a client runs that names no host */
    Clients(Topology topology, Port usualPort, ManagementAgents nodes, Switchboard switchboard, Consumer<String> log) {
        names = new NodeNames(topology);
        this.usualPort = usualPort;
        this.switchboard = switchboard;
        this.nodes = nodes;
        this.log = log;
    }

    /** The client that has a UDP port; null if it has not connected. */
    @Nullable
    Client at(int udpPort) {
        return byUdpPort[udpPort];
    }

    /** Turns a message into its reply, unless it is not of this protocol. */
    boolean answer(byte[] bytes, int udpPort) {
        ByteBuffer message = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
        if (message.getInt(0) != MAGIC) {
            return false;
        }
        Client client = at(udpPort);
        boolean done =
                message.getInt(TYPE) == CONNECT ? connect(message, udpPort) : client != null && tell(message, client);
        if (!done) {
            message.putInt(TYPE, REFUSED);
        }
        return true;
    }

    private boolean connect(ByteBuffer message, int udpPort) {
        String host = StandardCharsets.UTF_8
                .decode(message.slice(NAME, NAME_BYTES))
                .toString()
                .split("\0", 2)[0];
        Port port;
        try {
            port = host.isEmpty() ? usualPort : endPort(host);
        } catch (InputException e) {
            log.accept(String.valueOf(e.getMessage()));
            return false;
        }
        Client client = new Client(port, message.getInt(DATA) & 0xFFFF);
        byUdpPort[udpPort] = client;
        byUdpPort[client.udpPort()] = client;
        String id = NodeNames.id(port.node());
        message.putInt(DATA, 0).put(NAME, Arrays.copyOf(id.getBytes(StandardCharsets.UTF_8), NAME_BYTES));
        return true;
    }

    private Port endPort(String name) {
        Port port = names.ports(name, Origin.of("SIM_HOST")).get(0);
        return port.node().isSwitch() ? port.node().port(0) : port;
    }

    private boolean tell(ByteBuffer message, Client client) {
        Port port = client.port();
        boolean wantsToManage = message.getInt(DATA) != 0;
        Node node = port.node();
        int askedPort = message.get(DATA) & 0xFF;
        message.put(DATA, new byte[MESSAGE_BYTES - DATA]);
        ByteBuffer attribute = message.slice(DATA, SmpAttribute.BYTES).order(ByteOrder.BIG_ENDIAN);
        switch (message.getInt(TYPE)) {
            case DISCONNECT -> switchboard.release(client);
            case SET_SM -> {
                if (wantsToManage) {
                    return switchboard.claim(client);
                }
                switchboard.release(client);
            }
            case VENDOR ->
                message.putInt(DATA, node.info().vendorId())
                        .putInt(DATA + 4, node.info().deviceId());
            case NODE_INFO -> nodes.get(SmpAttribute.NODE_INFO, 0, port, attribute);
            case PORT_INFO ->
                nodes.get(
                        SmpAttribute.PORT_INFO,
                        askedPort == 0 || askedPort > node.portCount() ? port.number() : askedPort,
                        port,
                        attribute);
            case PKEYS -> nodes.get(SmpAttribute.PKEY_TABLE, 0, port, attribute);
            default -> {
                return false;
            }
        }
        return true;
    }
}
