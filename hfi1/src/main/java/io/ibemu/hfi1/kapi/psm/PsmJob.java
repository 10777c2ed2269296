package io.ibemu.hfi1.kapi.psm;

import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The processes that talk to each other, each with a context on one or more ports. */
public interface PsmJob {
    /**
     * One rank.
     *
     * @param ports those of its host that it may open
     */
    record Member(List<IbDevice> ports, PsmOptions options) {}

    /** The ports on which a rank has contexts; until the start, those that it would get on an idle host. */
    List<IbDevice> rails(int rank);

    /** The largest message that a rank sends without waiting for its receive. */
    int eagerBytes(int rank);

    /**
     * Takes the contexts.
     *
     * @param allRails whether every rank opens each of its ports, whatever its options
     * @param hasEnded tells when the contexts are free again
     * @throws io.ibemu.verbs.VerbsException EBUSY if too few are free
     */
    void start(boolean allRails, BooleanSupplier hasEnded);

    /** Opens the end of one rank, once, after the start. */
    PsmEndpoint open(PsmClient client);
}
