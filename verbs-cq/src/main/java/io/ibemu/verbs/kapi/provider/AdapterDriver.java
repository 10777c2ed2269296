package io.ibemu.verbs.kapi.provider;

/** A driver for adapters other than HCAs, found through {@code ServiceLoader} by a profile's {@code adapter.driver}. */
public interface AdapterDriver {
    String name();

    /** Brings an adapter up, on the host loop. */
    Adapter probe(Adapter.Slot slot);
}
