package io.ibemu.core.kapi.kernel;

import io.ibemu.core.kapi.event.Event;
import io.ibemu.core.kapi.event.EventLoop;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One core: it runs one slice of one {@link Task} at a time. */
public final class Cpu extends Event {
    private static final int PRIORITIES = Task.Priority.values().length;

    private final EventLoop loop;
    private final int number;
    private final Jitter jitter;
    private final RandomStream random;
    private final @Nullable Track track;
    private final @Nullable Task[] heads = new Task[PRIORITIES];
    private final Task[] tails = new Task[PRIORITIES];
    private final long[] busyPs = new long[PRIORITIES];
    private int waitingPriorities;
    private boolean active;
    private boolean halted;
    private @Nullable Task running;
    private long nextPausePs;
    private long stallPs;

    /** How many its {@link Machine} has put on it. */
    int threads;

    Cpu(EventLoop loop, int number, Jitter jitter, RandomStream random, @Nullable Track track) {
        this.loop = loop;
        this.number = number;
        this.jitter = jitter;
        this.random = random;
        this.track = track;
        nextPausePs = jitter.nextPausePs(loop.nowPs(), random);
    }

    public int number() {
        return number;
    }

    /** Time spent on tasks of one priority. A thread that spins on an empty queue counts as idle. */
    public long busyPs(Task.Priority priority) {
        return busyPs[priority.ordinal()];
    }

    public long busyPs() {
        long sum = 0;
        for (long part : busyPs) {
            sum += part;
        }
        return sum;
    }

    /** A fault: the next slice takes this much longer. */
    public void stall(long durationPs) {
        stallPs += durationPs;
    }

    /** The slice that has begun never ends, and no other begins. */
    void halt() {
        halted = true;
    }

    void enqueue(Task task) {
        int priority = task.priority.ordinal();
        task.runnable = true;
        task.next = null;
        if (heads[priority] == null) {
            heads[priority] = task;
            waitingPriorities |= 1 << priority;
        } else {
            tails[priority].next = task;
        }
        tails[priority] = task;
        if (!active) {
            active = true;
            loop.schedule(this, loop.nowPs());
        }
    }

    @Override
    protected void fire() {
        if (halted) {
            return;
        }
        if (running != null && running.finish()) {
            running.wake();
        }
        if (waitingPriorities == 0) {
            running = null;
            active = false;
            return;
        }
        Task task = dequeue();
        running = task;
        long costPs = jitter.vary(task.begin(), random);
        busyPs[task.priority.ordinal()] += costPs;
        long stalledPs = stallPs;
        long lostPs = lostPs();
        loop.schedule(this, loop.nowPs() + costPs + lostPs);
        if (track != null) {
            show(track, task, stalledPs, lostPs, costPs);
        }
    }

    private void show(Track on, Task task, long stalledPs, long lostPs, long costPs) {
        long nowPs = loop.nowPs();
        if (stalledPs > 0) {
            on.slice("stall (a fault)", nowPs, nowPs + stalledPs);
        }
        if (lostPs > stalledPs) {
            on.slice("pause (host jitter)", nowPs + stalledPs, nowPs + lostPs);
        }
        // A thread that only finds nothing to do is no news.
        if (costPs > 0 || task.priority != Task.Priority.THREAD) {
            on.slice(task.priority.label + ": " + task.name(), nowPs + lostPs, nowPs + lostPs + costPs);
        }
    }

    private Task dequeue() {
        int priority = Integer.numberOfTrailingZeros(waitingPriorities);
        Task task = Objects.requireNonNull(heads[priority]);
        heads[priority] = task.next;
        if (task.next == null) {
            waitingPriorities &= ~(1 << priority);
        }
        task.runnable = false;
        return task;
    }

    /** What remains of any pause or stall. A pause that passed while the core was idle costs nothing. */
    private long lostPs() {
        long lostPs = stallPs;
        stallPs = 0;
        if (loop.nowPs() >= nextPausePs) {
            lostPs += Math.max(0, nextPausePs + jitter.pausePs() - loop.nowPs());
            nextPausePs = jitter.nextPausePs(loop.nowPs() + lostPs, random);
        }
        return lostPs;
    }
}
