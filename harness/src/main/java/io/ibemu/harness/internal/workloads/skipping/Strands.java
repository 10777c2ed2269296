package io.ibemu.harness.internal.workloads.skipping;

import java.util.Optional;

/** One workload's part in skipping. From its start it lets nothing be skipped, until it says that its strands tell all. */
public final class Strands {
    /** The payload that it has delivered, for timelines. */
    public final Count deliveredBytes = new Count();

    final Skipper skipper;
    private boolean holds;
    private boolean closed;

    Strands(Skipper skipper) {
        this.skipper = skipper;
    }

    /** The workload starts. */
    public void open() {
        allowSkips(false);
    }

    /** Says whether all that the workload does from now on is done by its strands, or is on the agenda. */
    public void allowSkips(boolean allowed) {
        if (holds == allowed && !closed) {
            holds = !allowed;
            skipper.hold(holds);
        }
    }

    /** Says that what it did so far tells little of what it will do. */
    public void changed() {
        skipper.changed();
    }

    /**
     * Begins the trials of an operation of so much work, if the fidelity allows that. Trials start afresh and meet nothing,
     * so beside a fault or another workload there are none.
     */
    public Optional<Rehearsal> rehearse(double work) {
        return mayRehearse(work) ? Optional.of(new Rehearsal(this, skipper.ledger)) : Optional.empty();
    }

    public boolean mayRehearse(double work) {
        return skipper.mayRehearse(work);
    }

    /** The workload has ended. */
    public void close() {
        allowSkips(true);
        closed = true;
        skipper.leave(this);
    }

    boolean isClosed() {
        return closed;
    }
}
