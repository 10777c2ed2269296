package io.ibemu.harness.internal.cluster.serve;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;

/** Two UDP ports of the loopback interface: one for control messages, and the next for MADs. */
record LoopbackPorts(DatagramChannel control, DatagramChannel data) implements Closeable {
    private static final int TRIES_FOR_FREE_PORTS = 20;

    /** Room for a manager that has many MADs under way. Its library never sends one again. */
    private static final int RECEIVE_BUFFER_BYTES = 4 << 20;

    /** @param port the control port, or 0 for any that is free */
    static LoopbackPorts bind(int port) throws IOException {
        for (int tries = port == 0 ? TRIES_FOR_FREE_PORTS : 1; tries > 0; tries--) {
            LoopbackPorts ports = new LoopbackPorts(
                    DatagramChannel.open(StandardProtocolFamily.INET),
                    DatagramChannel.open(StandardProtocolFamily.INET));
            try {
                ports.control.bind(address(port));
                ports.data.setOption(StandardSocketOptions.SO_RCVBUF, RECEIVE_BUFFER_BYTES);
                ports.data.bind(address((ports.number() + 1) & 0xFFFF));
                return ports;
            } catch (BindException e) {
                ports.close();
            }
        }
        throw new InputException(
                Origin.of("--port"),
                "UDP port " + port + " or " + (port + 1)
                        + " is taken or not allowed; give another, or 0 for any free pair");
    }

    static InetSocketAddress address(int port) throws IOException {
        return new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port);
    }

    /** Whether a client's process has ended, which frees its port. One that is killed sends no word. */
    static boolean isGone(Client client) {
        try (DatagramChannel probe = DatagramChannel.open(StandardProtocolFamily.INET)) {
            probe.bind(address(client.udpPort()));
            return true;
        } catch (IOException taken) {
            return false;
        }
    }

    /** That of the control port. */
    int number() {
        return control.socket().getLocalPort();
    }

    void send(Envelope envelope, int udpPort) {
        try {
            data.send(envelope.datagram(), address(udpPort));
        } catch (IOException e) {
            throw DiagnosticsServer.unusable(e);
        }
    }

    @Override
    public void close() throws IOException {
        try (control) {
            data.close();
        }
    }
}
