package io.ibemu.harness.internal.cluster.serve;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.mad.Mad;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Puts the hosts' questions to a real subnet administrator. The run waits for each answer, and its clock stands still meanwhile. */
final class RemoteSa {
    /** Queries under way at once. They must fit the manager's socket. */
    private static final int WINDOW = 64;

    private static final Duration PROBE_INTERVAL = Duration.ofMillis(10);

    private final ManagerSeat seat;
    private final Duration patience;

    RemoteSa(ManagerSeat seat, Duration patience) {
        this.seat = seat;
        this.patience = patience;
    }

    /** OpenSM drops all queries until its first sweep has ended, so this is how to learn of that. */
    void awaitService(int lid) {
        long startNs = System.nanoTime();
        for (Duration wait = PROBE_INTERVAL;
                seat.answer(send(SaRequest.classPortInfo(lid)), wait).isEmpty();
                wait = wait.plus(PROBE_INTERVAL)) {
            if (System.nanoTime() - startNs > patience.toNanos()) {
                throw unanswered();
            }
        }
    }

    Mad ask(SaRequest request) {
        return answer(send(request));
    }

    /** The answers, in the order of the requests. */
    List<Mad> askAll(List<SaRequest> requests) {
        List<Mad> answers = new ArrayList<>();
        Deque<Long> open = new ArrayDeque<>();
        for (SaRequest request : requests) {
            if (open.size() == WINDOW) {
                answers.add(answer(open.remove()));
            }
            open.add(send(request));
        }
        open.forEach(transaction -> answers.add(answer(transaction)));
        return answers;
    }

    private long send(SaRequest request) {
        if (seat.hasLeft()) {
            throw unanswered();
        }
        return seat.ask(request);
    }

    private Mad answer(long transaction) {
        return seat.answer(transaction, patience).orElseThrow(this::unanswered);
    }

    private InputException unanswered() {
        return new InputException(
                Origin.NONE,
                seat.hasLeft()
                        ? "the subnet manager has ended, and the hosts need its PathRecords; start it without -o, and leave it running until the run is over"
                        : "the subnet manager has not answered a query for " + ExternalManager.words(patience)
                                + "; see its log, or raise --sm-timeout");
    }
}
