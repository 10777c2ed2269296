package io.ibemu.harness.internal.cluster.serve;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.mad.BareFabric;
import io.ibemu.core.kapi.mad.Mad;
import io.ibemu.core.topology.Port;
import java.time.Duration;
import java.util.BitSet;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The one place for a subnet manager. The first client to claim it may change the fabric until that is sealed, and gets the
 * queries for the SA. The server's thread and the run's meet here, and the fabric belongs to this monitor until it is sealed.
 */
final class ManagerSeat implements Switchboard {
    private static final long LOOK_AGAIN_MS = 5;

    private final BareFabric fabric;
    private final SaRelay sa;
    private final Consumer<String> log;
    private final Switchboard readers;

    private final BitSet refused = new BitSet();
    private @Nullable Client manager;
    private @Nullable RuntimeException failure;
    private boolean wasClaimed;
    private boolean hasLeft;
    private boolean sealed;

    ManagerSeat(BareFabric fabric, LoopbackPorts ports, Consumer<String> log) {
        this.fabric = fabric;
        sa = new SaRelay(ports, fabric.agents());
        this.log = log;
        readers = Switchboard.readOnly(fabric.agents());
    }

    @Override
    public synchronized boolean claim(Client client) {
        noticeDeath();
        if (manager == null) {
            manager = client;
            wasClaimed = true;
        } else if (!isManager(client)) {
            refused.set(client.udpPort());
            log.accept("a second subnet manager, at " + client.port()
                    + ", is refused: the fabric takes changes from one only");
        }
        return isManager(client);
    }

    /** A manager that has changed nothing, such as one that stops at its own options, leaves the seat to the next. */
    @Override
    public synchronized void release(Client client) {
        if (isManager(client)) {
            hasLeft = fabric.changes() > 0;
            manager = hasLeft ? manager : null;
        }
    }

    @Override
    public synchronized boolean carry(Envelope envelope, Client sender) {
        Mad mad = envelope.mad;
        if (mad.managementClass() == Mad.SUBNET_ADMINISTRATION) {
            return relay(envelope, sender);
        }
        if (mad.method() != Mad.SET || mad.managementClass() == Mad.PERFORMANCE) {
            return readers.carry(envelope, sender);
        }
        if (sealed || !isManager(sender) || !envelope.isWhole()) {
            noteRefusal(sender);
            return readers.carry(envelope, sender);
        }
        try {
            envelope.finish(
                    fabric.program(mad, sender.port(), envelope.dlid()),
                    fabric.agents().lid(sender.port()));
        } catch (InputException notModelled) {
            fail(notModelled);
            envelope.timeOut();
        }
        return true;
    }

    /** Ends all waits with an error. */
    synchronized void fail(RuntimeException cause) {
        failure = failure == null ? cause : failure;
    }

    /** Where the manager runs, if one has come. */
    synchronized Optional<Port> managerPort() {
        return Optional.ofNullable(manager).map(Client::port);
    }

    /** Whether any manager has come, even one that has left the seat free again. */
    synchronized boolean wasClaimed() {
        return wasClaimed;
    }

    synchronized boolean hasLeft() {
        return hasLeft;
    }

    /** Reads the fabric between two MADs. */
    synchronized <T> T read(Function<BareFabric, T> reader) {
        return reader.apply(fabric);
    }

    /** Takes no more changes from now on, if a condition holds. Returns whether it does. */
    synchronized boolean sealIf(BooleanSupplier condition) {
        sealed = condition.getAsBoolean();
        return sealed;
    }

    /** Sends a host's query to the manager, and returns what its {@link #answer} goes by. */
    synchronized long ask(SaRequest request) {
        return sa.ask(request, Objects.requireNonNull(manager));
    }

    /** Waits for the answer to a query, as {@link #await} does. It is not taken any later. */
    synchronized Optional<Mad> answer(long transaction, Duration patience) {
        await(() -> sa.isAnswered(transaction), patience);
        return sa.take(transaction);
    }

    /**
     * Waits for a condition on the fabric or the seat.
     *
     * @return false if the manager has left, or has changed nothing for as long as the patience lasts
     * @throws InputException if the manager has asked for what is not modelled
     */
    synchronized boolean await(BooleanSupplier condition, Duration patience) {
        long changes = fabric.changes();
        long sinceNs = System.nanoTime();
        while (failure == null && !condition.getAsBoolean()) {
            if (changes != fabric.changes()) {
                changes = fabric.changes();
                sinceNs = System.nanoTime();
            } else if (System.nanoTime() - sinceNs > TimeUnit.MILLISECONDS.toNanos(LOOK_AGAIN_MS)) {
                noticeDeath();
            }
            if (hasLeft || System.nanoTime() - sinceNs > patience.toNanos()) {
                return false;
            }
            try {
                wait(LOOK_AGAIN_MS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InputException(Origin.NONE, "the wait for the subnet manager was interrupted");
            }
        }
        if (failure != null) {
            throw failure;
        }
        return true;
    }

    /** Passes a tool's query on to the manager, and the manager's answer back. A tool can only read. */
    private boolean relay(Envelope envelope, Client sender) {
        Mad mad = envelope.mad;
        if (mad.isResponse()) {
            if (isManager(sender)) {
                sa.deliver(envelope, sender);
                notifyAll();
            }
            return false;
        }
        if (manager == null || hasLeft || (mad.method() != Mad.GET && mad.method() != Mad.GET_TABLE)) {
            envelope.timeOut();
            return true;
        }
        sa.forward(envelope, sender, manager);
        return false;
    }

    private void noteRefusal(Client sender) {
        if (!refused.get(sender.udpPort()) && (sealed || !isManager(sender))) {
            refused.set(sender.udpPort());
            log.accept("a change from " + sender.port() + " is refused: "
                    + (sealed ? "the fabric is up" : "only the subnet manager may change the fabric"));
        }
    }

    private void noticeDeath() {
        if (manager != null && !hasLeft && LoopbackPorts.isGone(manager)) {
            release(manager);
        }
    }

    private boolean isManager(Client client) {
        return !hasLeft && client.equals(manager);
    }
}
