package io.ibemu.core.kapi.event;

/**
 * Handles the events of a tick together, when the tick starts. They are neither sorted nor called one by one, and the cache
 * misses of a whole batch can overlap. That suits events that carry their own time into what they cause, and whose order within
 * a tick is no more than a tie. A tick's batches run before its other events.
 */
public abstract class BatchHandler extends EventHandler {
    private final Batch single = new Batch();

    protected BatchHandler(EventLoop loop) {
        super(loop);
    }

    /** Takes the events of the tick that starts at a given time. */
    protected abstract void fire(Batch batch, long tickPs);

    /** An event that was scheduled for a tick that had begun comes alone, at its time. */
    @Override
    protected final void fire(int subject, int detail) {
        single.size = 0;
        single.add(Entries.dueAt(loop.nowPs(), Entries.of(kind, subject, detail)));
        fire(single, loop.tickEndPs() - Tick.LENGTH_PS);
    }
}
