package io.ibemu.harness.internal.cluster.live;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.cluster.live.link.Corruption;
import io.ibemu.harness.internal.cluster.live.link.Line;
import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.harness.internal.cluster.live.link.Request;
import io.ibemu.verbs.VerbsException;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** The cluster's socket: takes the connections of processes, and gives each call to the session that it belongs to. */
final class Reception implements AutoCloseable {
    private static final int BACKLOG = 4096;
    private static final int SPARE_DESCRIPTORS = 100;

    /** Those that are open. A session may end during any call here, so loops go by index and from the end. */
    final List<Session> sessions = new ArrayList<>();

    private final long maxDescriptors;
    private final Site site;
    private final Consumer<String> say;
    private final Selector selector;
    private final ServerSocketChannel listener;
    private final Consumer<SelectionKey> onReady = this::ready;
    private final ArrayDeque<Caller> heard = new ArrayDeque<>();
    private final Set<String> said = new HashSet<>();

    /** @param say tells the user what a program's error number cannot */
    Reception(Site site, Consumer<String> say) throws IOException {
        this.site = site;
        this.say = say;
        maxDescriptors = Long.parseLong(
                Files.readString(Path.of("/proc/self/limits")).replaceFirst("(?s).*Max open files +(\\d+).*", "$1"));
        selector = Selector.open();
        listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        listener.bind(UnixDomainSocketAddress.of(site.folder().resolve("socket")), BACKLOG);
        listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    }

    /** Reads what has come. */
    void listen() throws IOException {
        selector.selectNow(onReady);
    }

    /** The same, but waits for something, or for {@link #wake}. */
    void listen(long timeoutMs) throws IOException {
        selector.select(onReady, timeoutMs);
    }

    /** Any thread. */
    void wake() {
        selector.wakeup();
    }

    /** Answers what has been read, and returns whether there was anything. */
    boolean answer() {
        boolean any = !heard.isEmpty();
        while (!heard.isEmpty()) {
            heard.remove().answer();
        }
        return any;
    }

    void expel(Session session, Corruption cause) {
        expel(session, "it has damaged " + cause.getMessage());
    }

    void expel(Session session, String why) {
        say.accept("process " + session.pid + " loses its devices: " + why);
        end(session);
    }

    @Override
    public void close() {
        List.copyOf(sessions).forEach(this::end);
        selector.keys().forEach(key -> CloseHelper.quietClose(key.channel()));
        CloseHelper.quietClose(selector);
    }

    private void end(Session session) {
        if (sessions.remove(session)) {
            session.close();
        }
    }

    private void ready(SelectionKey key) {
        if (key.attachment() instanceof Caller caller) {
            caller.hungUp = !caller.line.receive();
            heard.add(caller);
            return;
        }
        try {
            accept();
        } catch (IOException e) {
            throw new InputException(
                    Origin.NONE, "cannot take another connection (" + e.getMessage() + "); raise 'ulimit -n'");
        }
    }

    private void accept() throws IOException {
        SocketChannel channel = listener.accept();
        if (channel == null) {
            return;
        }
        channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, new Caller(new Line(channel)));
    }

    /** Each socket takes a descriptor of the JVM's too, and so does each process's memory. The JVM must not run out. */
    private void checkRoom(int spare) {
        Refusal.unless(selector.keys().size() + sessions.size() + spare < maxDescriptors, Refusal.Errno.EMFILE);
    }

    private Session session(int handle) {
        return sessions.stream()
                .filter(session -> session.handle == handle)
                .findFirst()
                .orElseThrow(() -> new Refusal(Refusal.Errno.ENODEV));
    }

    /** One socket. Its first call says what it is for. */
    private final class Caller {
        final Line line;
        boolean hungUp;

        /** Set if it is that session's line for calls. */
        private @Nullable Session session;

        private @Nullable Runnable onHangUp;

        Caller(Line line) {
            this.line = line;
        }

        void answer() {
            try {
                for (Request call = line.nextRequest(); call != null && !hungUp; call = line.nextRequest()) {
                    int error = errorOf(call);
                    line.reply(
                            error, session == null ? List.of() : session.takeEmptiedSockets(), call.answer.written());
                }
            } catch (Corruption e) {
                hungUp = true;
                if (session != null) {
                    expel(session, e);
                }
            }
            if (hungUp) {
                line.close();
                if (onHangUp != null) {
                    onHangUp.run();
                }
            }
        }

        private int errorOf(Request call) {
            try {
                if (session == null) {
                    open(call);
                } else {
                    session(session.handle).serve(call);
                }
                return 0;
            } catch (Refusal e) {
                return e.errno.number;
            } catch (VerbsException e) {
                return Refusal.Errno.of(e).number;
            } catch (InputException e) {
                if (said.add(e.getMessage())) {
                    say.accept(String.valueOf(e.getMessage()));
                }
                return Refusal.Errno.ENODEV.number;
            }
        }

        private void open(Request call) {
            Corruption.unless(onHangUp == null, "its socket");
            switch (call.verb) {
                case ATTACH -> {
                    checkRoom(SPARE_DESCRIPTORS);
                    Session opened = new Session(site, line, call.nextLong());
                    sessions.add(opened);
                    session = opened;
                    onHangUp = () -> end(opened);
                    call.answer.u32(opened.handle);
                }
                case ATTACH_COPIER -> {
                    Session owner = session(call.nextInt());
                    owner.attachCopier(line, call.nextLong());
                    onHangUp = () -> end(owner);
                }
                case OPEN_EVENTS -> {
                    checkRoom(2 * SPARE_DESCRIPTORS);
                    onHangUp = session(call.nextInt()).openEvents(line, call);
                }
                case GET_DEVICE ->
                    site.hostFiles().describe(site.devices().host(call.body.text()), call.nextInt(), call.answer);
                default -> throw new Corruption("its socket");
            }
        }
    }
}
