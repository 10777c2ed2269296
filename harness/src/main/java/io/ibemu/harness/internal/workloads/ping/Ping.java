package io.ibemu.harness.internal.workloads.ping;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.ip.IpHosts;
import io.ibemu.harness.internal.workloads.ip.IpWorkload;
import io.ibemu.harness.internal.workloads.latency.LatencyRecorder;
import io.ibemu.ipoib.kapi.net.DatagramSocket;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.LongArrayList;

/** ping, as root runs it. Its latency is the round trip, and that of the first echo includes the look-ups. */
final class Ping extends IpWorkload {
    private static final int SEQUENCES = 1 << 16;

    /** A flood that gets no reply still sends this often. */
    private static final long FLOOD_PS = 10 * Time.MILLISECOND;

    /** An adaptive ping moves its estimate of the round trip this part of the way to each new one. */
    private static final int SMOOTHING = 8;

    private final PingOptions options;
    private final List<Route> routes;
    private final List<Client> clients = new ArrayList<>();
    private final LatencyRecorder latency = new LatencyRecorder();
    private final Timer deadline = newTimer(this::stop);
    private long startPs;
    private long requests;
    private int clientsDone;
    private double summedGbps;

    Ping(WorkloadContext context, PingOptions options, IpHosts hosts) {
        super(context);
        this.options = options;
        routes = routes(hosts);
    }

    @Override
    protected void begin() {
        startPs = nowPs();
        for (Route route : routes) {
            use(route);
            if (!options.mayFragment) {
                route.whyTooLong(options.dataBytes).ifPresent(this::fail);
            }
        }
        if (hasEnded()) {
            return;
        }
        routes.forEach(route -> clients.add(new Client(route)));
        clients.forEach(Client::send);
        if (options.deadlinePs > 0) {
            deadline.setAfter(options.deadlinePs);
        }
    }

    @Override
    public double progress() {
        double timed =
                options.deadlinePs == 0 || clients.isEmpty() ? 0 : (double) (nowPs() - startPs) / options.deadlinePs;
        return Math.min(1, Math.max(timed, (double) requests / options.count / routes.size()));
    }

    @Override
    public String waitingFor() {
        return requests + " echoes were sent, and " + latency.count() + " answered";
    }

    @Override
    public boolean measuresLatency() {
        return true;
    }

    @Override
    protected void timedOut() {
        if (options.count == PingOptions.UNLIMITED && options.deadlinePs == 0 && !clients.isEmpty()) {
            stop();
        } else {
            super.timedOut();
        }
    }

    private void stop() {
        clients.forEach(Client::end);
    }

    private void clientDone() {
        if (++clientsDone < routes.size()) {
            return;
        }
        deadline.release();
        Row row = new Row(options.dataBytes, latency.count(), summedGbps, latency.summary())
                .with("lost_percent", 100.0 * (requests - latency.count()) / requests);
        List<String> failures = clients.stream()
                .filter(client -> client.answered == 0 || client.missedDeadline())
                .map(Client::failure)
                .toList();
        conclude(row, failures, clients.size());
    }

    private final class Client implements DatagramSocket.User {
        private final Route route;
        private final DatagramSocket socket;
        private final Timer next = newTimer(this::send);
        private final Timer exit = newTimer(this::end);

        /** By sequence number. */
        private final LongArrayList sentPs = new LongArrayList();

        private long intervalPs = options.intervalPs;
        private long lastSendPs;
        private long sent;
        private long answered;

        /** The latest request that was answered. Earlier ones are not waited for. */
        private long acknowledged;

        private long smoothedPs;
        private long longestPs;
        private boolean inCall;
        private boolean done;

        Client(Route route) {
            this.route = route;
            socket = keep(route.from()
                    .net()
                    .openPing(route.from().nextCpu(options.cores), route.to().net(), this));
            sentPs.addLong(0);
        }

        @Override
        public void sent() {
            inCall = false;
            send();
        }

        @Override
        public void received(int bytes, long sequence) {
            if (done) {
                return;
            }
            long tripPs = (options.userToUser ? nowPs() : socket.queuedPs()) - sentPs.getLong((int) sequence);
            latency.record(tripPs);
            delivered(options.dataBytes);
            longestPs = Math.max(longestPs, tripPs);
            acknowledged = Math.max(acknowledged, sent - Math.floorMod(sent - sequence, SEQUENCES));
            if (options.adaptive) {
                smoothedPs += answered == 0 ? tripPs : (tripPs - smoothedPs) / SMOOTHING;
                intervalPs = Math.round((double) smoothedPs / Time.MILLISECOND) * Time.MILLISECOND;
            }
            if (++answered == options.count) {
                end();
            } else {
                send();
            }
        }

        /** Sends the next request if it is due, and otherwise waits until it is. */
        void send() {
            if (done || inCall || hasSentAll()) {
                return;
            }
            long waitPs = lastSendPs + (intervalPs == 0 ? FLOOD_PS : intervalPs) - nowPs();
            if (waitPs > 0 && (intervalPs == 0 ? sent - acknowledged : sent) >= options.preload) {
                next.setAfter(waitPs);
            } else if (options.deadlinePs == 0 || nowPs() < startPs + options.deadlinePs) {
                request();
            }
        }

        void end() {
            if (!done) {
                done = true;
                next.release();
                exit.release();
                summedGbps += gbps((double) answered * options.dataBytes, nowPs() - startPs);
                clientDone();
            }
        }

        boolean missedDeadline() {
            return options.deadlinePs > 0 && options.count != PingOptions.UNLIMITED && answered < options.count;
        }

        String failure() {
            return answered == 0
                    ? "none of " + sent + " echoes between " + route + " was answered"
                    : "only " + answered + " of the " + options.count + " replies between " + route
                            + " came before the deadline of -w";
        }

        private boolean hasSentAll() {
            return sent == options.count && options.deadlinePs == 0;
        }

        private void request() {
            int sequence = (int) (++sent % SEQUENCES);
            lastSendPs = nowPs();
            if (sent < SEQUENCES) {
                sentPs.addLong(lastSendPs);
            } else {
                sentPs.setLong(sequence, lastSendPs);
            }
            socket.send(options.dataBytes, sequence);
            inCall = true;
            requests++;
            long patiencePs = answered == 0 ? options.lingerPs : Math.max(2 * longestPs, intervalPs);
            if (hasSentAll() && patiencePs > 0) {
                exit.setAfter(patiencePs);
            }
        }
    }
}
