package io.ibemu.hfi1.internal.verbs;

import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Task;
import java.util.ArrayDeque;

/** The send work queue of one core. Its QPs take turns by packet. */
final class SendWorker extends Task {
    private final ArrayDeque<QpSender> ready = new ArrayDeque<>();
    private boolean working;

    SendWorker(Cpu cpu) {
        super(cpu, Priority.WORK_QUEUE);
    }

    void add(QpSender sender) {
        ready.add(sender);
        if (!working) {
            working = true;
            wake();
        }
    }

    @Override
    protected String name() {
        return "verbs send";
    }

    @Override
    protected long begin() {
        return ready.element().prepare();
    }

    @Override
    protected boolean finish() {
        ready.remove().send();
        working = !ready.isEmpty();
        return working;
    }
}
