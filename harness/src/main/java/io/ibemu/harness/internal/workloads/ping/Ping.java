package io.ibemu.harness.internal.workloads.ping;

import io.ibemu.core.kapi.event.Timer;
import io.ibemu.harness.internal.input.HostList;
import io.ibemu.harness.internal.workloads.LatencyRecorder;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.ip.IpWorkload;
import io.ibemu.ipoib.kapi.net.DatagramSocket;
import java.util.List;

/** ping. Its latency is the round trip, and that of the first echo includes the look-ups. */
final class Ping extends IpWorkload {
    private static final int SEQUENCES = 1 << 16;

    /**
     * What the command line asks for.
     *
     * @param flood whether every reply sends the next request
     * @param patiencePs the wait after the last request
     */
    record Options(int count, int dataBytes, boolean flood, long intervalPs, long patiencePs) {}

    private final Options options;
    private final List<Route> routes;
    private final LatencyRecorder latency = new LatencyRecorder();
    private long startPs;
    private long requests;
    private int clientsDone;

    Ping(WorkloadContext context, Options options, HostList.Pairs hosts) {
        super(context);
        this.options = options;
        routes = routes(hosts);
    }

    @Override
    protected void begin() {
        startPs = nowPs();
        for (Route route : routes) {
            use(route);
            new Client(route).send();
        }
    }

    @Override
    public double progress() {
        return (double) requests / options.count() / routes.size();
    }

    @Override
    public String waitingFor() {
        return requests + " of " + (long) options.count() * routes.size() + " echoes were sent";
    }

    @Override
    public boolean measuresLatency() {
        return true;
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
                        options.dataBytes(),
                        latency.count(),
                        gbps((double) deliveredBytes(), nowPs() - startPs),
                        latency.summary())
                .with("lost_percent", 100.0 * (requests - latency.count()) / requests));
    }

    private final class Client implements DatagramSocket.User {

        private final DatagramSocket socket;
        private final Timer timer = newTimer(this::send);
        private final long[] sentPs = new long[Math.min(options.count() + 1, SEQUENCES)];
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
            delivered(options.dataBytes());
            if (++answered == options.count()) {
                end();
            } else if (options.flood() && sent < options.count()) {
                send();
            }
        }

        /** Sends the next request, or ends the wait after the last. */
        void send() {
            overdue = inCall && sent < options.count();
            if (sent == options.count()) {
                end();
            } else if (!inCall) {
                int sequence = ++sent % SEQUENCES;

                sentPs[sequence] = nowPs();
                socket.send(options.dataBytes(), sequence);
                inCall = true;
                requests++;
                timer.setAfter(sent < options.count() ? options.intervalPs() : options.patiencePs());
            }
        }

        private void end() {
            done = true;
            timer.release();
            clientDone();
        }
    }
}
