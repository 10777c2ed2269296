package io.ibemu.hfi1.kapi.psm;

/** The processes that talk to each other, each with a context on its port. */
@FunctionalInterface
public interface PsmJob {
    /** Opens the end of one rank, once. */
    PsmEndpoint open(PsmClient client);
}
