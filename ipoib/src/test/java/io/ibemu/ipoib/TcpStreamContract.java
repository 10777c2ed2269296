package io.ibemu.ipoib;

import static io.ibemu.verbs.VerbsException.Errno.EADDRINUSE;
import static io.ibemu.verbs.VerbsException.Errno.ECONNREFUSED;
import static io.ibemu.verbs.VerbsException.Errno.ECONNRESET;
import static io.ibemu.verbs.VerbsException.Errno.EHOSTUNREACH;
import static io.ibemu.verbs.VerbsException.Errno.EINVAL;
import static io.ibemu.verbs.VerbsException.Errno.EPIPE;
import static io.ibemu.verbs.VerbsException.Errno.ETIMEDOUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.verbs.Cluster;
import io.ibemu.verbs.VerbsException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What TCP promises a program, on every kernel. */
abstract class TcpStreamContract {
    static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration MOMENT = Duration.ofMillis(20);

    abstract Cluster.Builder choose(Cluster.Builder builder);

    @Test
    void eachEndKnowsTheOtherAndOneCanGoOnAfterTheOtherHasEnded() {
        try (TwoHosts hosts = start(false)) {
            assertThat(hosts.client.remoteAddress())
                    .isEqualTo(hosts.server.localAddress())
                    .isEqualTo(new InetSocketAddress(hosts.b.address(), 80));
            assertThat(hosts.server.remoteAddress()).isEqualTo(hosts.client.localAddress());
            assertThat(hosts.server.read(room(1), MOMENT)).isZero();

            hosts.client.write(bytes(5000), PATIENCE);
            hosts.client.shutdownOutput();
            assertFails(EPIPE, () -> hosts.client.write(bytes(1), PATIENCE));
            assertThat(readToEnd(hosts.server, 5000)).isEqualTo(bytes(5000));

            hosts.server.write(bytes(70_000), PATIENCE);
            hosts.server.close();
            assertThat(readToEnd(hosts.client, 70_000)).isEqualTo(bytes(70_000));
            assertThat(hosts.client.read(room(1), PATIENCE)).isEqualTo(-1);
        }
    }

    @Test
    void fourThreadsMoveEveryByteBothWaysThroughLoss() throws Exception {
        moveBothWaysThroughLoss(false, 0.03);
    }

    void moveBothWaysThroughLoss(boolean connected, double share) throws Exception {
        int size = 1 << 20;
        try (TwoHosts hosts = start(connected, "tcp.rto_min=1ms", "tcp.window=128KiB")) {
            hosts.corrupt(share);
            List<Future<ByteBuffer>> readers = new ArrayList<>();
            List<Future<Boolean>> writers = new ArrayList<>();
            for (TcpStream end : List.of(hosts.client, hosts.server)) {
                writers.add(inThread(() -> end.write(bytes(size), PATIENCE)));
                readers.add(inThread(() -> fill(end, room(size))));
            }
            for (int end = 0; end < 2; end++) {
                assertThat(writers.get(end).get()).isTrue();
                assertThat(readers.get(end).get()).isEqualTo(bytes(size));
            }
            assertThat(hosts.a.statistics().rxPackets() + hosts.b.statistics().rxPackets())
                    .as("some were lost")
                    .isLessThan(hosts.a.statistics().txPackets()
                            + hosts.b.statistics().txPackets());
            assertThat(hosts.a.audit()).isEmpty();
        }
    }

    @Test
    void aReaderThatFallsBehindHoldsItsWriterBack() throws Exception {
        try (TwoHosts hosts = start(false, "tcp.window=16KiB")) {
            ByteBuffer data = bytes(200_000);
            assertThat(hosts.client.write(data, Duration.ofMillis(200))).isFalse();
            assertThat(data.position()).isBetween(16 << 10, 32 << 10);
            assertThat(hosts.client.flush(MOMENT)).isFalse();
            Future<Boolean> rest = inThread(() -> hosts.client.write(data, PATIENCE));
            assertThat(inThread(() -> fill(hosts.server, room(200_000))).get()).isEqualTo(bytes(200_000));
            assertThat(rest.get()).isTrue();
            assertThat(hosts.client.flush(PATIENCE)).isTrue();
        }
    }

    @Test
    void callsThatDoNotWaitCanBeSpunOn() {
        try (TwoHosts hosts = start(false)) {
            hosts.client.write(bytes(1), Duration.ZERO);
            hosts.a.send(1, hosts.listener.address(), new byte[1]);
            int spins = 0;
            while (hosts.server.read(room(1), Duration.ZERO) == 0 && spins < 1_000_000) {
                spins++;
            }
            while (hosts.b.receive(Duration.ZERO).isEmpty() && spins < 1_000_000) {
                spins++;
            }
            assertThat(spins).isLessThan(1_000_000);
        }
    }

    @Test
    void refusesWhatLinuxWould() throws UnknownHostException {
        try (TwoHosts hosts = start(false)) {
            InetSocketAddress nobody = new InetSocketAddress(InetAddress.getByAddress(new byte[] {10, 0, 9, 9}), 80);
            InetSocketAddress all = new InetSocketAddress(InetAddress.getByAddress(new byte[] {-1, -1, -1, -1}), 80);
            assertFails(ECONNREFUSED, () -> hosts.a.connect(new InetSocketAddress(hosts.b.address(), 81), PATIENCE));
            assertFails(ETIMEDOUT, () -> hosts.a.connect(nobody, MOMENT));
            assertFails(EHOSTUNREACH, () -> hosts.a.connect(all, PATIENCE));
            assertFails(EINVAL, () -> hosts.b.connect(hosts.listener.address(), PATIENCE));
            assertFails(EADDRINUSE, () -> hosts.b.listen(80));
            assertFails(EINVAL, () -> hosts.b.listen(65_536));
            assertFails(EINVAL, () -> hosts.client.read(room(1).asReadOnlyBuffer(), PATIENCE));
            assertThat(hosts.b.listen(0).address().getPort()).isBetween(32_768, 60_999);
        }
    }

    @Test
    void aListenerThatClosesResetsOnlyThoseItHasNotAccepted() {
        try (TwoHosts hosts = start(false)) {
            TcpStream waiting = hosts.a.connect(hosts.listener.address(), PATIENCE);
            hosts.listener.close();
            assertFails(ECONNRESET, () -> waiting.read(room(1), PATIENCE));
            assertFails(ECONNREFUSED, () -> hosts.a.connect(hosts.listener.address(), PATIENCE));
            assertFails(EINVAL, () -> hosts.listener.accept(PATIENCE));
            hosts.client.write(bytes(9), PATIENCE);
            assertThat(fill(hosts.server, room(9))).isEqualTo(bytes(9));
            hosts.a.connect(hosts.b.listen(80).address(), PATIENCE);
        }
    }

    @Test
    void aResetComesAfterTheBytesBeforeItAndIsNeverTakenForTheEnd() {
        try (TwoHosts hosts = start(false)) {
            hosts.client.write(bytes(3000), PATIENCE);
            hosts.client.flush(PATIENCE);
            hosts.client.abort();
            hosts.cluster.sleep(MOMENT);
            assertThat(fill(hosts.server, room(3000))).isEqualTo(bytes(3000));
            assertFails(ECONNRESET, () -> hosts.server.read(room(1), PATIENCE));
            assertFails(ECONNRESET, () -> hosts.server.write(bytes(1), PATIENCE));
        }
    }

    @Test
    void aWriterLearnsThatItsBytesWereNotRead() {
        try (TwoHosts hosts = start(false)) {
            hosts.client.write(bytes(10), PATIENCE);
            hosts.client.flush(PATIENCE);
            hosts.server.close();
            assertFails(ECONNRESET, () -> hosts.client.read(room(1), PATIENCE));

            TcpStream late = hosts.a.connect(hosts.listener.address(), PATIENCE);
            hosts.listener.accept(PATIENCE).orElseThrow().close();
            assertThat(late.read(room(1), PATIENCE)).isEqualTo(-1);
            late.write(bytes(10), PATIENCE);
            assertFails(ECONNRESET, () -> late.flush(PATIENCE));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterfaceDeliversWhatItHasTakenBeforeItCloses(boolean connected) {
        try (TwoHosts hosts = start(connected)) {
            hosts.client.write(bytes(500_000), PATIENCE);
            hosts.a.close();
            assertThat(readToEnd(hosts.server, 500_000)).isEqualTo(bytes(500_000));

            IpInterface again = hosts.up("node0", connected);
            for (int i = 0; i < 3; i++) {
                assertThat(again.send(1, hosts.listener.address(), new byte[i])).isTrue();
            }
            again.close();
            for (int i = 0; i < 3; i++) {
                assertThat(hosts.b.receive(PATIENCE).orElseThrow().data()).hasSize(i);
            }
        }
    }

    @Test
    void aPeerThatHasStartedAgainResetsItsOldConnections() {
        try (TwoHosts hosts = start(false, "tcp.rto_min=1ms")) {
            hosts.b.stop();
            hosts.b.close();
            TcpListener listener = hosts.up("node1", false).listen(80);
            hosts.client.write(bytes(1), PATIENCE);
            assertFails(ECONNRESET, () -> hosts.client.flush(PATIENCE));
            hosts.a.connect(listener.address(), PATIENCE);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sockets", "interface", "cluster"})
    void aCloseEndsEveryCallAndALateCloseIsHarmless(String closed) {
        try (TwoHosts hosts = start(false)) {
            Duration never = Duration.ofDays(400);
            boolean whole = !closed.equals("sockets");
            List<Callable<?>> calls = new ArrayList<>(
                    List.of(() -> hosts.listener.accept(never), () -> hosts.server.read(room(1), never)));
            if (whole) {
                calls.add(() -> hosts.b.receive(never));
            }
            List<Future<?>> waiting = new ArrayList<>();
            calls.forEach(call -> waiting.add(inThread(call)));
            hosts.cluster.sleep(MOMENT);
            switch (closed) {
                case "sockets" -> {
                    hosts.listener.close();
                    hosts.server.close();
                }
                case "interface" -> hosts.b.close();
                default -> hosts.cluster.close();
            }
            waiting.forEach(call -> assertThatThrownBy(call::get).cause().hasMessageStartingWith("EINVAL"));

            calls.addAll(List.of(() -> hosts.server.write(bytes(1), never), () -> hosts.server.flush(never)));
            if (whole) {
                calls.addAll(List.of(
                        () -> hosts.b.send(1, hosts.client.localAddress(), new byte[1]),
                        () -> hosts.b.connect(hosts.client.localAddress(), never),
                        () -> hosts.b.listen(81),
                        hosts.b::statistics,
                        hosts.b::mtuBytes));
                assertFails(EINVAL, hosts.b::stop);
                assertFails(EINVAL, hosts.b::start);
            }
            calls.forEach(call -> assertFails(EINVAL, call::call));
            assertFails(EINVAL, hosts.server::shutdownOutput);
            hosts.server.close();
            hosts.server.abort();
            hosts.listener.close();
            hosts.b.close();
        }
    }

    /** The streams hash to several channels, and write more than one large send each. */
    @ParameterizedTest
    @ValueSource(strings = {"ipoib.tso=on", "ipoib.tso=off", "ipoib.gro=off", "ib_ipoib.ipoib_enhanced=0"})
    void bytesStayIntactThroughTheOffloads(String parameter) {
        try (TwoHosts hosts = start(false, parameter)) {
            List<TcpStream> readers = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
                TcpStream writer = hosts.a.connect(hosts.listener.address(), PATIENCE);
                readers.add(hosts.listener.accept(PATIENCE).orElseThrow());
                assertThat(writer.write(bytes(300_000 + i), PATIENCE)).isTrue();
                writer.shutdownOutput();
            }
            for (int i = 0; i < readers.size(); i++) {
                assertThat(readToEnd(readers.get(i), 300_000 + i)).isEqualTo(bytes(300_000 + i));
            }
            assertThat(hosts.b.audit()).isEmpty();
        }
    }

    @Test
    void aProgramsQueueSizesActOnAnAdapterWithEnhancedIpoib() {
        try (Cluster cluster = choose(TwoHosts.cluster()).start();
                IpInterface a = IpInterface.on(cluster.device("node0"))
                        .receiveQueueSize(100)
                        .up()) {
            assertThat(List.of(a.sendQueueSize(), a.receiveQueueSize())).containsExactly(1024, 128);
        }
        try (Cluster cluster =
                        choose(TwoHosts.cluster("ib_ipoib.recv_queue_size=30")).start();
                IpInterface a = IpInterface.on(cluster.device("node0")).up()) {
            assertThat(List.of(a.sendQueueSize(), a.receiveQueueSize())).containsExactly(128, 32);
        }
    }

    @Test
    void theClustersParametersAreTheDefaults() {
        Cluster.Builder builder =
                TwoHosts.cluster("ib_ipoib.send_queue_size=256", "ib_ipoib.recv_queue_size=30", "ipoib.mode=connected");
        try (Cluster cluster = choose(builder).start();
                IpInterface a = IpInterface.on(cluster.device("node0")).up();
                IpInterface b = IpInterface.on(cluster.device("node1"))
                        .datagram()
                        .sendQueueSize(512)
                        .up()) {
            assertThat(List.of(a.sendQueueSize(), a.receiveQueueSize(), a.mtuBytes()))
                    .containsExactly(256, 32, 65_520);
            assertThat(List.of(b.sendQueueSize(), b.receiveQueueSize(), b.mtuBytes()))
                    .containsExactly(512, 32, 2044);
        }
    }

    @Provide
    Arbitrary<Integer> windows() {
        return Arbitraries.of(1024, 1100, 5000, 65_536, 300_001);
    }

    @Provide
    Arbitrary<List<StreamModel.Step>> steps() {
        Arbitrary<StreamModel.Action> actions = Arbitraries.frequency(
                Tuple.of(8, StreamModel.Action.WRITE),
                Tuple.of(8, StreamModel.Action.READ),
                Tuple.of(8, StreamModel.Action.WAIT),
                Tuple.of(3, StreamModel.Action.LOSE),
                Tuple.of(1, StreamModel.Action.SHUT_DOWN),
                Tuple.of(1, StreamModel.Action.BOUNCE));
        return Combinators.combine(
                        actions,
                        Arbitraries.of(true, false),
                        Arbitraries.integers().between(1, 200_000))
                .as(StreamModel.Step::new)
                .list()
                .ofMaxSize(60);
    }

    void check(boolean connected, int windowBytes, List<StreamModel.Step> steps) {
        try (TwoHosts hosts = start(connected, "tcp.rto_min=1ms", "tcp.window=" + windowBytes)) {
            StreamModel model = new StreamModel(hosts, windowBytes);
            steps.forEach(model::play);
            model.finish();
        }
    }

    static void assertFails(VerbsException.Errno errno, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(VerbsException.class).hasMessageStartingWith(errno + ":");
    }

    static ByteBuffer bytes(int count) {
        byte[] data = new byte[count];
        new Random(count).nextBytes(data);
        return ByteBuffer.wrap(data);
    }

    static ByteBuffer room(int bytes) {
        return ByteBuffer.allocate(bytes);
    }

    static ByteBuffer fill(TcpStream stream, ByteBuffer into) {
        while (into.hasRemaining()) {
            assertThat(stream.read(into, PATIENCE)).isPositive();
        }
        return into.flip();
    }

    private static ByteBuffer readToEnd(TcpStream stream, int bytes) {
        ByteBuffer all = fill(stream, room(bytes));
        assertThat(stream.read(room(1), PATIENCE)).isEqualTo(-1);
        return all;
    }

    private static <T> Future<T> inThread(Callable<T> call) {
        FutureTask<T> task = new FutureTask<>(call);
        new Thread(task).start();
        return task;
    }

    private TwoHosts start(boolean connected, String... parameters) {
        return new TwoHosts(choose(TwoHosts.cluster(parameters)), connected);
    }
}
