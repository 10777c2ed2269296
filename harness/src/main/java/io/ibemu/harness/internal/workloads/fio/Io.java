package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.verbs.kapi.nvme.BlockRequest;
import java.util.function.Consumer;

/** A read, a write or a flush, which its owner uses again and again. */
final class Io implements BlockRequest {
    boolean write;
    int bytes;

    /** Whether it is a read whose data is checked. */
    boolean verifies;

    /** Whether it is a flush that its thread's turn covers. */
    boolean routine;

    boolean inFlight;
    boolean done;

    /** In the loop's time. */
    long startPs;

    /** Where its {@link IoPath} has put it. */
    long place;

    private final Consumer<Io> onCompleted;

    Io(Consumer<Io> onCompleted) {
        this.onCompleted = onCompleted;
    }

    boolean isFlush() {
        return bytes == 0;
    }

    @Override
    public boolean isWrite() {
        return write;
    }

    @Override
    public int bytes() {
        return bytes;
    }

    @Override
    public void completed() {
        done = true;
        onCompleted.accept(this);
    }
}
