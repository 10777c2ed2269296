package io.ibemu.harness.internal.cluster.live;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.harness.internal.cluster.RunningCluster;
import io.ibemu.harness.internal.cluster.SubnetSource;
import io.ibemu.harness.internal.cluster.live.link.Corruption;
import io.ibemu.harness.internal.input.ClusterPlan;
import io.ibemu.harness.internal.input.ScheduledFault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A cluster on the real clock, whose users are other processes. One thread does it all, in rounds: it takes their posts, runs
 * the hosts and the wire, shows the completions, and answers calls. So nothing here is shared between threads.
 */
public final class LiveCluster implements AutoCloseable {
    /** For how long it looks for more work before it sleeps. */
    private static final long SPIN_NS = 200_000;

    /** How often a busy cluster looks for new processes, and for those that have ended. */
    private static final long LISTEN_EVERY_NS = 200_000;

    private final RunningCluster cluster;
    private final Site site;
    private final Reception reception;
    private final List<Session> sessions;
    private long listenedNs = System.nanoTime();
    private long ranPs;
    private volatile boolean stopped;

    /**
     * Brings it up, and opens its socket.
     *
     * @param folder an empty one that is the user's alone
     * @param say tells the user of a process's mistake
     */
    public LiveCluster(ClusterPlan plan, Notes notes, Path folder, Consumer<String> say) {
        for (ScheduledFault fault : plan.faults()) {
            if (fault.place().dies()) {
                throw new InputException(
                        fault.origin(),
                        "under exec no " + fault.place().kind().key() + " can die, since your processes would not"
                                + " notice; pull its cables with 'link', and kill the processes in your script");
            }
        }
        cluster = new RunningCluster(plan, SubnetSource.OWN, CoreModule.virtualKernel(), true, Long.MAX_VALUE, notes);
        site = Site.of(cluster.testbed(), folder);
        try {
            reception = new Reception(site, say);
        } catch (IOException e) {
            throw new InputException(
                    Origin.of(folder),
                    "cannot make a socket here (" + e.getMessage() + "); choose a folder with a short path, as in"
                            + " IBEMU_JAVA_OPTS=-Djava.io.tmpdir=/var/tmp");
        }
        sessions = reception.sessions;
    }

    public Wire wire() {
        return cluster.testbed().wire();
    }

    /** Refuses a value of {@code IBEMU_HOST} that names no host. */
    public void checkHost(String name) {
        site.devices().host(name);
    }

    /** Runs until it is stopped. Faults count from now. */
    @SuppressWarnings("ThreadPriorityCheck") // a program that spins may be waiting for this core
    public void run() {
        RealTime time = new RealTime(wire().loop());
        cluster.scheduleFaults(time.faults);
        try {
            for (long busyNs = System.nanoTime(); !stopped; ) {
                if (round(time)) {
                    busyNs = System.nanoTime();
                } else if (System.nanoTime() - busyNs < SPIN_NS) {
                    Thread.yield();
                } else {
                    sleep(time.quietPs());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        ranPs = time.nowPs();
    }

    /** Any thread. */
    public void stop() {
        stopped = true;
        reception.wake();
    }

    public List<String> finalNotes() {
        return cluster.finalNotes(ranPs);
    }

    @Override
    public void close() {
        reception.close();
    }

    /**
     * The order keeps cause before effect. A call is read before the posts that its process made first, and answered after
     * them. A receive that was posted before a peer was told to send is taken no later than that send. Data is in memory
     * before any completion shows.
     */
    private boolean round(RealTime time) throws IOException {
        boolean busy = time.advance();
        if (forAll(session -> session.page.hasCalled()) || System.nanoTime() - listenedNs > LISTEN_EVERY_NS) {
            reception.listen();
            listenedNs = System.nanoTime();
        }
        busy |= forAll(Session::takeSends);
        busy |= forAll(Session::takeReceives);
        busy |= time.advance();
        if (busy) {
            showCompletions();
        }
        return reception.answer() || busy;
    }

    private void showCompletions() {
        for (int i = sessions.size() - 1; i >= 0; i--) {
            Session session = sessions.get(i);
            session.flush();
            if (session.isStalled()) {
                reception.expel(
                        session, "its memory can be reached only while it runs, and it has stood still for 5 s");
            }
        }
        sessions.forEach(Session::publish);
    }

    private void sleep(long quietPs) throws IOException {
        if (!forAll(session -> !session.page.announceSleep())) {
            reception.listen(Math.max(1, quietPs / Time.MILLISECOND));
            listenedNs = System.nanoTime();
        }
        sessions.forEach(session -> session.page.announceWaking());
    }

    /** Takes a step for each session, and returns whether it found anything for any. */
    private boolean forAll(Predicate<Session> step) {
        boolean any = false;
        for (int i = sessions.size() - 1; i >= 0; i--) {
            try {
                any |= step.test(sessions.get(i));
            } catch (Corruption e) {
                reception.expel(sessions.get(i), e);
            }
        }
        return any;
    }
}
