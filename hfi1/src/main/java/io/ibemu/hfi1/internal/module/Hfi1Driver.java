package io.ibemu.hfi1.internal.module;

import io.ibemu.verbs.kapi.provider.Adapter;
import io.ibemu.verbs.kapi.provider.AdapterDriver;

/** Drives the adapters whose profile says {@code adapter.driver = hfi1}. */
public final class Hfi1Driver implements AdapterDriver {
    @Override
    public String name() {
        return "hfi1";
    }

    @Override
    public Adapter probe(Adapter.Slot slot) {
        return slot.host().module(Hfi1Module.class, Hfi1Module::new).probe(slot);
    }
}
