package io.ibemu.harness.internal.results.journal;

import io.ibemu.core.kapi.event.Trace;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.run.Simulation;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** Runs a journal's scenario again, and compares the two event by event. */
final class Verifier implements Trace.Listener {
    /** Ends the new run, once there is nothing more to compare. */
    private static final class Enough extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final JournalReader journal;
    private final List<Archive.NodeName> nodes;
    private long compared;
    private @Nullable String difference;

    private Verifier(JournalReader journal, List<Archive.NodeName> nodes) {
        this.journal = journal;
        this.nodes = nodes;
    }

    /** Names the first event that differs. A journal that is cut short is compared as far as it goes. */
    static Optional<String> firstDifference(
            JournalReader journal, Scenario scenario, List<Archive.NodeName> nodes, DoubleConsumer progress) {
        Verifier verifier = new Verifier(journal, nodes);
        Simulation simulation = new Simulation(scenario, JournalWriter.WITNESS);
        simulation.setup().testbed().kernel().hostLoop().trace().listen(verifier);
        try {
            String digest = simulation.run(progress).digest();
            verifier.compare(null);
            return digest.equals(journal.digest())
                    ? Optional.empty()
                    : Optional.of("Every event agrees, but packets arrived at other times: the digest was "
                            + journal.digest() + " and is now " + digest);
        } catch (Enough e) {
            return Optional.ofNullable(verifier.difference);
        }
    }

    @Override
    public void accept(long timePs, Trace.Kind kind, int node, int subject, int detail, long value) {
        if (Entry.isKept(kind)) {
            compare(new Entry(timePs, kind.ordinal(), node, subject, detail, value));
        }
    }

    private void compare(@Nullable Entry now) {
        Entry recorded = journal.next();
        compared++;
        if (recorded == null && journal.digest() == null) {
            throw new Enough();
        }
        if (!Objects.equals(recorded, now)) {
            difference = "Event " + compared + " differs.\n  journal: " + describe(recorded) + "\n  new run: "
                    + describe(now);
            throw new Enough();
        }
    }

    private String describe(@Nullable Entry entry) {
        return entry == null
                ? "no more events"
                : entry.describe(journal.header(), nodes).strip();
    }
}
