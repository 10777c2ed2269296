package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.DelayLine;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.packet.Packet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The packets whose heads are on their way to a switch. All take equally long. */
final class SwitchArrivals extends DelayLine<Packet> {
    private final int[] ports = new int[BATCH];
    private final @Nullable Transmitter[] exits = new Transmitter[BATCH];

    SwitchArrivals(EventLoop loop) {
        super(loop);
    }

    void add(Packet packet, Switch to, long atPs) {
        packet.stage = to;
        if (!offer(packet, 0, atPs)) {
            throw new IllegalStateException("a packet overtook another on a cable of the same length");
        }
    }

    @Override
    protected void arrive(Packet packet, int unused) {
        switchOf(packet).accept(packet);
    }

    /** Each pass follows one more reference for the whole batch. */
    @Override
    protected int prefetch(int firstSlot) {
        int sum = 0;
        for (int i = 0; i < BATCH; i++) {
            sum += item(firstSlot + i).prefetchFrame();
        }
        for (int i = 0; i < BATCH; i++) {
            Packet packet = item(firstSlot + i);
            ports[i] = switchOf(packet).portTowards(packet.dlid);
        }
        for (int i = 0; i < BATCH; i++) {
            Transmitter exit = switchOf(item(firstSlot + i)).exit(ports[i]);
            exits[i] = exit;
            sum += exit == null ? 0 : exit.prefetchFields();
        }
        for (Transmitter exit : exits) {
            sum += exit == null ? 0 : exit.prefetchVl();
        }
        for (int i = 0; i < BATCH; i++) {
            Transmitter exit = exits[i];
            sum += exit == null ? 0 : exit.prefetchQueue(item(firstSlot + i).input);
        }
        return sum;
    }

    private static Switch switchOf(Packet packet) {
        return (Switch) Objects.requireNonNull(packet.stage);
    }
}
