package io.ibemu.verbs.internal.driver;

import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.verbs.kapi.provider.Provider;

/**
 * Sends a CQ's events through its provider, on the device's loop. Events that come while one is on its way ride with it, so a
 * program that arms faster than the adapter can interrupt loses none, and builds no backlog.
 */
final class CqInterrupt implements Signal {
    private final Provider provider;
    private final Signal delivery;
    private final Signal arrival = this::arrive;
    private int events;

    CqInterrupt(Provider provider, Signal delivery) {
        this.provider = provider;
        this.delivery = delivery;
    }

    @Override
    public void raise() {
        if (events++ == 0) {
            provider.interrupt(arrival);
        }
    }

    private void arrive() {
        for (; events > 0; events--) {
            delivery.raise();
        }
    }
}
