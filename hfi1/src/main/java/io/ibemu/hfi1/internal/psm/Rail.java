package io.ibemu.hfi1.internal.psm;

import io.ibemu.hfi1.internal.driver.ReceiveContext;
import io.ibemu.hfi1.internal.user.UserProcess;
import io.ibemu.hfi1.internal.user.UserTids;
import io.ibemu.hfi1.kapi.psm.PsmClient;
import java.util.function.Consumer;

/** A rank's context on one port. */
final class Rail {
    final int number;
    final short jobKey;
    final boolean hasSdma;
    final Outbox outbox;
    final ReceiveContext inbox;
    final UserTids tids;
    final WindowFlows windowsOut = new WindowFlows();
    final WindowFlows windowsIn = new WindowFlows();

    /** @param onSent hears of each burst of data whose buffer is free again */
    Rail(
            int number,
            PsmClient client,
            UserProcess process,
            PsmConstants constants,
            Consumer<Burst> onSent,
            Runnable onArrival) {
        this.number = number;
        jobKey = process.jobKey();
        hasSdma = constants.usesSdma() && process.hfi().parameters().hasSdma();
        outbox = new Outbox(client, process, onSent);
        inbox = process.openReceiveQueue(onArrival);
        tids = new UserTids(process, inbox, constants.fixed().windows());
    }
}
