package io.ibemu.hfi1.internal.user;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.hfi1.internal.config.PioLayout;
import io.ibemu.hfi1.internal.driver.Hfi;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Hands out an adapter's user contexts. */
public final class UserContexts {
    /** The most processes that can share a context. */
    public static final int MAX_SUBCONTEXTS = 8;

    private final Hfi hfi;
    private final Supplier<List<Integer>> pkeys;
    private int taken;

    public UserContexts(Hfi hfi, Supplier<List<Integer>> pkeys) {
        this.hfi = hfi;
        this.pkeys = pkeys;
    }

    /**
     * Opens the device for the processes of one job. If they may share, as few share each context as will do.
     *
     * @throws InputException if there are too few contexts, with the setting that gives more
     */
    public List<UserProcess> open(int processes, boolean mayShare, Origin origin) {
        if (hfi.parameters().hasSdma() && hfi.parameters().requestSlots == 0) {
            throw new InputException(
                    origin,
                    hfi.name() + " cannot set up a context (EINVAL), since it has no slots for SDMA requests;"
                            + " put 'options hfi1 sdma_comp_size=128' in modprobe.d");
        }
        int free = available() - taken;
        if (processes > free * (mayShare ? MAX_SUBCONTEXTS : 1)) {
            throw new InputException(origin, shortage(processes, mayShare));
        }
        int sharers = (processes + free - 1) / free;
        List<Integer> partitions = pkeys.get();
        List<UserProcess> opened = new ArrayList<>();
        for (int i = 0; i < processes; i++) {
            opened.add(new UserProcess(hfi, taken + i / sharers, i % sharers, partitions));
        }
        taken += (processes + sharers - 1) / sharers;
        return opened;
    }

    /** A process needs a receive context and a send context. */
    private int available() {
        return Math.min(
                hfi.parameters().userContexts,
                hfi.layout().pool(PioLayout.Type.USER).count());
    }

    private String shortage(int processes, boolean mayShare) {
        int perContext = mayShare ? MAX_SUBCONTEXTS : 1;
        int most = hfi.layout().mostUserContexts();
        int needed = taken + processes <= most ? taken + processes : taken + (processes + perContext - 1) / perContext;
        String limit = hfi.name() + " has " + available() + " user contexts"
                + (taken > 0 ? ", of which other jobs hold " + taken : "") + ", too few for " + processes + " ranks "
                + (mayShare ? "even at " + MAX_SUBCONTEXTS + " to a context" : "with sharing off") + " (EBUSY); ";
        String share = mayShare ? "" : ", or set shared_contexts = true";
        return needed <= most
                ? limit + "put 'options hfi1 num_user_contexts=" + needed + "' in modprobe.d" + share
                : limit + "'options hfi1 num_user_contexts=" + most
                        + "' in modprobe.d gives all that the chip has left, so run fewer ranks per host" + share;
    }
}
