package io.ibemu.harness.internal.cluster.serve;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.mad.ManagementAgents;
import io.ibemu.core.topology.Port;
import io.ibemu.opensm.SubnetManager;
import io.ibemu.opensm.kapi.OpenSmModule;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.function.Consumer;

/** Listens on two UDP ports of the loopback interface: one for control messages, and the next for MADs. */
public final class DiagnosticsServer implements Closeable {
    public static final String ADDRESS = "127.0.0.1";

    private static final int TRIES_FOR_FREE_PORTS = 20;

    private final Clients clients;
    private final ManagementAgents agents;
    private final DatagramChannel control;
    private final DatagramChannel data;
    private final Selector selector = Selector.open();

    /** A byte longer than any datagram of the protocol, so that one that is too long shows. */
    private final ByteBuffer buffer = ByteBuffer.allocate(Envelope.BYTES + 1);

    private DiagnosticsServer(
            SubnetManager sm,
            ManagementAgents agents,
            Consumer<String> log,
            DatagramChannel control,
            DatagramChannel data)
            throws IOException {
        this.agents = agents;
        OpenSmModule.attachSa(sm, agents, log);
        clients = new Clients(sm, agents, log);

        this.control = control;
        this.data = data;
        control.configureBlocking(false).register(selector, SelectionKey.OP_READ);
        data.configureBlocking(false).register(selector, SelectionKey.OP_READ);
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
        for (int tries = port == 0 ? TRIES_FOR_FREE_PORTS : 1; tries > 0; tries--) {
            DatagramChannel control = DatagramChannel.open(StandardProtocolFamily.INET);
            DatagramChannel data = DatagramChannel.open(StandardProtocolFamily.INET);
            try {
                control.bind(address(port));
                data.bind(address((control.socket().getLocalPort() + 1) & 0xFFFF));
                return new DiagnosticsServer(sm, agents, log, control, data);
            } catch (BindException e) {
                control.close();
                data.close();
            }
        }
        throw new InputException(
                Origin.of("--port"),
                "UDP port " + port + " or " + (port + 1)
                        + " is taken or not allowed; give another, or 0 for any free pair");
    }

    /** The control port. */
    public int port() {
        return control.socket().getLocalPort();
    }

    /** Answers until the server is closed, or the thread interrupted. */
    public void serve() throws IOException {
        try {
            while (!Thread.currentThread().isInterrupted()) {
                selector.select(key -> {});
                answerNext(control);
                answerNext(data);
            }
        } catch (ClosedSelectorException | ClosedChannelException closed) {
            // Closing is the way to stop.
        }
    }

    @Override
    public void close() throws IOException {
        try (control;
                data) {
            selector.close();
        }
    }

    static InetSocketAddress address(int port) throws IOException {
        return new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port);
    }

    private void answerNext(DatagramChannel channel) throws IOException {
        if (channel.receive(buffer.clear()) instanceof InetSocketAddress client) {
            boolean answered = channel.equals(control)
                    ? buffer.position() == Clients.MESSAGE_BYTES && clients.answer(buffer.array(), client.getPort())
                    : buffer.position() == Envelope.BYTES && answerMad(client.getPort());
            if (answered) {
                channel.send(buffer.flip(), client);
            }
        }
    }

    private boolean answerMad(int udpPort) {
        Envelope request = new Envelope(buffer.array());
        Port from = clients.attachment(udpPort);
        if (request.mad.isResponse()) {
            return false;
        }
        if (from != null && agents.exchange(request.mad, from, request.dlid())) {
            request.returnTo(agents.lid(from));
        } else {
            request.timeOut();
        }
        return true;
    }
}
