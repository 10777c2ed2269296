package io.ibemu.harness.internal.workloads.collectives;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;

/** Patterns of point-to-point messages. In those of pairs, each of the first ranks has a partner so many places on. */
public final class Transfers {
    /** Which way a window of messages goes, and whether the receiver says that it has them all. */
    public enum Window {
        ONE_WAY,
        TWO_WAY,
        TWO_WAY_ACKNOWLEDGED
    }

    private static final long MAX_IN_FLIGHT = 1 << 22;

    private Transfers() {}

    /** Refuses windows that are too large, and names the option that sets them. */
    public static void checkInFlight(int pairs, int window, String option, Origin origin) {
        if ((long) pairs * window > MAX_IN_FLIGHT) {
            throw new InputException(
                    origin,
                    pairs + " pairs keep " + (long) pairs * window + " messages in flight, and the limit is "
                            + MAX_IN_FLIGHT + "; lower " + option);
        }
    }

    /** A message to the partner, and one back. */
    public static Exchange pingPong(Communicator comm, int bytes) {
        int pairs = comm.size / 2;
        int ownTurn = comm.self() < pairs ? 0 : 1;
        return round -> {
            if (round == ownTurn) {
                comm.sendBlocking(comm.self() + pairs, bytes);
            } else if (round < 2) {
                comm.receive(comm.self() + pairs);
            }
            return round < 2;
        };
    }

    /** Two ranks send at once, and only then receive. */
    public static Exchange pingPing(Communicator comm, int bytes) {
        return Communicator.once(() -> {
            comm.send(comm.self() + 1, bytes);
            comm.receive(comm.self() + 1);
        });
    }

    /** Each rank sends to the next. */
    public static Exchange shift(Communicator comm, int bytes) {
        return Communicator.once(() -> {
            comm.receive(comm.self() - 1);
            comm.send(comm.self() + 1, bytes);
        });
    }

    /** Each rank sends to both its neighbours. */
    public static Exchange neighbours(Communicator comm, int bytes) {
        return Communicator.once(() -> {
            comm.send(comm.self() + 1, bytes);
            comm.send(comm.self() - 1, bytes);
            comm.receive(comm.self() - 1);
            comm.receive(comm.self() + 1);
        });
    }

    /** So many messages at once between the ranks of each pair. */
    public static Exchange window(Communicator comm, int bytes, int pairs, int messages, Window kind) {
        boolean sender = comm.self() < pairs;
        int partner = comm.self() + (sender ? pairs : -pairs);
        int rounds = comm.self() >= 2 * pairs ? 0 : kind == Window.TWO_WAY ? 1 : 2;
        int receives = sender && kind == Window.ONE_WAY ? 0 : messages;
        int sends = !sender && kind == Window.ONE_WAY ? 0 : messages;
        return round -> {
            if (round >= rounds) {
                return false;
            }
            if (round == 0) {
                for (int i = 0; i < receives; i++) {
                    comm.receive(partner);
                }
                for (int i = 0; i < sends; i++) {
                    comm.stream(partner, bytes);
                }
            } else if (sender) {
                comm.awaitSignal(partner);
            } else {
                comm.signal(partner);
            }
            return true;
        };
    }
}
