package io.ibemu.harness.internal.cluster.serve;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.mad.ManagementAgents;
import io.ibemu.opensm.SubnetManager;
import io.ibemu.opensm.kapi.OpenSmModule;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.function.Consumer;

/** Answers the programs that libumad2sim connects to the loopback interface. */
public final class DiagnosticsServer implements Closeable {
    public static final String ADDRESS = "127.0.0.1";

    private final LoopbackPorts ports;
    private final Clients clients;
    private final Switchboard switchboard;
    private final Selector selector = Selector.open();

    /** A byte longer than any datagram of the protocol, so that one that is too long shows. */
    private final ByteBuffer buffer = ByteBuffer.allocate(Envelope.BYTES + 1);

    DiagnosticsServer(LoopbackPorts ports, Clients clients, Switchboard switchboard) throws IOException {
        this.ports = ports;
        this.clients = clients;
        this.switchboard = switchboard;
        ports.control().configureBlocking(false).register(selector, SelectionKey.OP_READ);
        ports.data().configureBlocking(false).register(selector, SelectionKey.OP_READ);
    }

    /**
     * Takes the ports. Nothing is answered until {@link #serve()} runs.
     *
     * @param agents those of the fabric that the subnet manager has brought up
     * @param port the control port, or 0 for any that is free
     * @param log takes what the user should know of a client's request
     */
    public static DiagnosticsServer open(SubnetManager sm, ManagementAgents agents, int port, Consumer<String> log)
            throws IOException {
        OpenSmModule.attachSa(sm, agents, log);
        Switchboard switchboard = Switchboard.readOnly(agents);
        Clients clients = new Clients(sm.topology(), sm.smPort(), agents, switchboard, log);
        return new DiagnosticsServer(LoopbackPorts.bind(port), clients, switchboard);
    }

    /** What the user is told when a socket fails. */
    public static InputException unusable(IOException cause) {
        return new InputException(
                Origin.NONE,
                "cannot use UDP on " + ADDRESS + " (" + cause.getMessage() + "); check the loopback interface");
    }

    /** The control port. */
    public int port() {
        return ports.number();
    }

    /** Answers until the server is closed, or the thread interrupted. */
    public void serve() throws IOException {
        try {
            while (!Thread.currentThread().isInterrupted()) {
                selector.select(key -> {});
                answerNext(ports.control());
                answerNext(ports.data());
            }
        } catch (ClosedSelectorException | ClosedChannelException closed) {
            // Closing is the way to stop.
        }
    }

    @Override
    public void close() throws IOException {
        try (ports) {
            selector.close();
        }
    }

    private void answerNext(DatagramChannel channel) throws IOException {
        if (channel.receive(buffer.clear()) instanceof InetSocketAddress client) {
            boolean answered = channel.equals(ports.control())
                    ? buffer.position() == Clients.MESSAGE_BYTES && clients.answer(buffer.array(), client.getPort())
                    : buffer.position() == Envelope.BYTES && answerMad(client.getPort());
            if (answered) {
                channel.send(buffer.flip(), client);
            }
        }
    }

    private boolean answerMad(int udpPort) {
        Envelope envelope = new Envelope(buffer.array());
        Client sender = clients.at(udpPort);
        if (sender != null) {
            return switchboard.carry(envelope, sender);
        }
        envelope.timeOut();
        return !envelope.mad.isResponse();
    }
}
