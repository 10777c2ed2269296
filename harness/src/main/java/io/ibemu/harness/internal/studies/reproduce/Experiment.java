package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.core.kapi.module.Mechanism;
import java.util.List;
import java.util.function.DoubleConsumer;

/** Tests one mechanism's claim, on ordinary scenarios that a user can copy. */
public interface Experiment {
    /** The names of the built-in scenarios that it varies. */
    List<String> scenarios();

    Outcome run(DoubleConsumer progress);

    static Experiment of(Mechanism mechanism) {
        return switch (mechanism) {
            case IPOIB_QUEUES -> new IpoibQueuesExperiment();
            case CQ_MODERATION -> new CqModerationExperiment();
            case SDMA_DLID -> new SdmaDlidExperiment();
            case PIO_CREDITS -> new PioCreditsExperiment();
            case TAVOR_MTU -> new TavorMtuExperiment();
        };
    }
}
