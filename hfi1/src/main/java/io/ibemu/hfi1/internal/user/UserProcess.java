package io.ibemu.hfi1.internal.user;

import io.ibemu.hfi1.internal.chip.Chip;
import io.ibemu.hfi1.internal.driver.Hfi;
import io.ibemu.hfi1.internal.driver.ReceiveContext;
import io.ibemu.hfi1.internal.driver.SendContext;
import java.util.List;

/** One process's view of the device. Those that share a context share its send buffer and its credits. */
public final class UserProcess {
    private final Hfi hfi;
    private final int index;
    private final int subcontext;
    private final int sharers;
    private final short jobKey;
    private final List<Integer> pkeys;

    UserProcess(Hfi hfi, int index, int subcontext, int sharers, short jobKey, List<Integer> pkeys) {
        this.hfi = hfi;
        this.index = index;
        this.subcontext = subcontext;
        this.sharers = sharers;
        this.jobKey = jobKey;
        this.pkeys = pkeys;
    }

    public Hfi hfi() {
        return hfi;
    }

    /** User contexts are numbered after the kernel's. */
    public int context() {
        return hfi.parameters().kernelContexts + index;
    }

    public int subcontext() {
        return subcontext;
    }

    /** The processes on its context, itself included. */
    int sharers() {
        return sharers;
    }

    /** Tells its packets from those for an earlier holder of the context. */
    public short jobKey() {
        return jobKey;
    }

    /** The destination QP of packets for this process. */
    public int address() {
        return Chip.FIRST_USER_ADDRESS + context() * UserContexts.MAX_SUBCONTEXTS + subcontext;
    }

    public SendContext sendContext() {
        return hfi.userContext(index);
    }

    /** Maps the process's receive queue, which it takes over from any earlier holder of the context. */
    public ReceiveContext openReceiveQueue(Runnable onArrival) {
        return hfi.openUserQueue("ctxt" + context() + "." + subcontext, address(), onArrival);
    }

    boolean mayUse(int pkey) {
        for (int i = 0; i < pkeys.size(); i++) {
            if (pkeys.get(i) == pkey) {
                return true;
            }
        }
        return false;
    }
}
