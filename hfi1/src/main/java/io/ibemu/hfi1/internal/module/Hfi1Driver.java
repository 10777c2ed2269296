package io.ibemu.hfi1.internal.module;

import io.ibemu.verbs.kapi.provider.Adapter;
import io.ibemu.verbs.kapi.provider.AdapterDriver;

/** Drives the adapters whose profile says {@code adapter.driver = hfi1}. */
public final class Hfi1Driver implements AdapterDriver {
    public static final String NAME = "hfi1";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Adapter probe(Adapter.Slot slot) {
        return slot.host().module(LoadedModule.class, LoadedModule::new).probe(slot);
    }
}
