package io.ibemu.harness.internal.workload.ip;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.harness.internal.command.ToolArguments;
import io.ibemu.harness.internal.command.ToolCommand;
import io.ibemu.harness.internal.command.ToolOptions;
import io.ibemu.harness.internal.result.LatencyRecorder;
import io.ibemu.harness.internal.result.Row;
import io.ibemu.harness.internal.workload.WorkloadContext;
import io.ibemu.ipoib.kapi.net.DatagramSocket;
import java.util.List;

/** ping. Its latency is the round trip, and that of the first echo includes the look-ups. */
final class Ping extends IpWorkload {
    private static final int DEFAULT_COUNT = 10;
    private static final int MAX_COUNT = 1_000_000;
    private static final int MAX_SECONDS = 3600;
    private static final int SEQUENCES = 1 << 16;

    /** A flood sends on every reply, and at least this often. */
    private static final double FLOOD_SECONDS = 0.01;

    private static final ToolOptions OPTIONS = ToolOptions.of("-c=", "-i=", "-s=", "-W=", "-f", "-q", "-n", "-4")
            .ignoring("-I=", "-M=", "-w=", "-t=", "-p=", "-Q=", "-l=", "-D", "-O", "-v", "-a", "-A", "-U");

    private final List<Route> routes;
    private final int count;
    private final int dataBytes;
    private final boolean flood;
    private final long intervalPs;
    private final long patiencePs;
    private final LatencyRecorder latency = new LatencyRecorder();
    private long startPs;
    private long requests;
    private int clientsDone;

    Ping(WorkloadContext context, ToolCommand command) {
        super(context);
        ToolArguments arguments = OPTIONS.parse(command, context.notes());
        count = (int) arguments.integer("-c", DEFAULT_COUNT, 1, MAX_COUNT);
        dataBytes = (int) arguments.integer("-s", 56, 0, DatagramSocket.MAX_DATA_BYTES);
        flood = arguments.has("-f") && !arguments.has("-i");
        intervalPs = picos(arguments, "-i", flood ? FLOOD_SECONDS : 1);
        patiencePs = picos(arguments, "-W", 1);
        if (!arguments.has("-c")) {
            context.notes().add(command.origin(), "ping has no -c, so it is shortened to " + DEFAULT_COUNT + " echoes");
        }
        arguments
                .operands()
                .forEach(host -> context.notes()
                        .add(command.origin(), "ping's argument " + host.text() + " is ignored; 'to' names the host"));
        routes = routes();
    }

    @Override
    void begin() {
        startPs = nowPs();
        for (Route route : routes) {
            use(route);
            new Client(route).send();
        }
    }

    @Override
    public double progress() {
        return (double) requests / count / routes.size();
    }

    @Override
    public String waitingFor() {
        return requests + " of " + (long) count * routes.size() + " echoes were sent";
    }

    @Override
    public boolean measuresLatency() {
        return true;
    }

    private static long picos(ToolArguments arguments, String option, double fallbackSeconds) {
        return Math.round(Time.SECOND
                * arguments
                        .find(option)
                        .map(seconds -> seconds.decimal(0, MAX_SECONDS))
                        .orElse(fallbackSeconds));
    }

    private void clientDone() {
        if (++clientsDone < routes.size()) {
            return;
        }
        if (latency.count() == 0) {
            abort("none of " + requests + " echoes was answered");
            return;
        }
        conclude(new Row(
                        dataBytes,
                        latency.count(),
                        gbps((double) deliveredBytes(), nowPs() - startPs),
                        latency.summary())
                .with("lost_percent", 100.0 * (requests - latency.count()) / requests));
    }

    private final class Client implements DatagramSocket.User {

        private final DatagramSocket socket;
        private final Timer timer = newTimer(this::send);
        private final long[] sentPs = new long[Math.min(count + 1, SEQUENCES)];
        private int sent;
        private int answered;
        private boolean inCall;
        private boolean overdue;
        private boolean done;

        Client(Route route) {

            socket = keep(route.from().net().openPing(route.to().net(), this));
        }

        @Override
        public void sent() {
            inCall = false;
            if (overdue) {
                send();
            }
        }

        @Override
        public void received(int bytes, long sequence) {
            if (done) {
                return;
            }
            latency.record(nowPs() - sentPs[(int) sequence]);
            delivered(dataBytes);
            if (++answered == count) {
                end();
            } else if (flood && sent < count) {
                send();
            }
        }

        /** Sends the next request, or ends the wait after the last. */
        void send() {
            overdue = inCall && sent < count;
            if (sent == count) {
                end();
            } else if (!inCall) {
                int sequence = ++sent % SEQUENCES;

                sentPs[sequence] = nowPs();
                socket.send(dataBytes, sequence);
                inCall = true;
                requests++;
                timer.setAfter(sent < count ? intervalPs : patiencePs);
            }
        }

        private void end() {
            done = true;
            timer.release();
            clientDone();
        }
    }
}
