package io.ibemu.verbs.internal.driver;

import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.verbs.kapi.provider.Provider;
import java.util.ArrayDeque;

/**
 * Sends the events of one CQ, or of all on one vector, through their provider. Events that come while an interrupt is on its
 * way ride with it, so none is lost and no backlog builds. It belongs to the device's loop.
 */
public final class InterruptLine {
    private final Provider provider;
    private final ArrayDeque<Signal> deliveries = new ArrayDeque<>(1);
    private final Signal arrival = this::arrive;

    public InterruptLine(VerbsDevice device) {
        provider = device.provider;
    }

    void raise(Signal delivery) {
        deliveries.addLast(delivery);
        if (deliveries.size() == 1) {
            provider.interrupt(arrival);
        }
    }

    private void arrive() {
        while (!deliveries.isEmpty()) {
            deliveries.removeFirst().raise();
        }
    }
}
