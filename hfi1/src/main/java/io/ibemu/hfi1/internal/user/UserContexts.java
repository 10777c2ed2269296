package io.ibemu.hfi1.internal.user;

import io.ibemu.hfi1.PioAllocation;
import io.ibemu.hfi1.internal.driver.Hfi;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Hands out an adapter's user contexts, and takes each back when its processes have gone. */
public final class UserContexts {
    /** The most processes that can share a context. */
    public static final int MAX_SUBCONTEXTS = 8;

    private final Hfi hfi;
    private final Supplier<List<Integer>> pkeys;

    /** For each context that has been used, whether its last holder has closed it. */
    private final List<BooleanSupplier> closed = new ArrayList<>(0);

    private short openings;

    public UserContexts(Hfi hfi, Supplier<List<Integer>> pkeys) {
        this.hfi = hfi;
        this.pkeys = pkeys;
    }

    public Hfi hfi() {
        return hfi;
    }

    /** A process needs a receive context and a send context. */
    public int capacity() {
        return hfi.layout().demand().contexts(PioAllocation.ContextType.USER);
    }

    public int free() {
        return capacity()
                - (int) closed.stream().filter(each -> !each.getAsBoolean()).count();
    }

    /** Opens the first free context, which must exist, for processes that share it until they are gone. */
    public List<UserProcess> open(int processes, BooleanSupplier areGone) {
        int index = 0;
        while (index < closed.size() && !closed.get(index).getAsBoolean()) {
            index++;
        }
        if (index == closed.size()) {
            closed.add(areGone);
        } else {
            closed.set(index, areGone);
        }
        openings++;
        List<Integer> partitions = pkeys.get();
        List<UserProcess> opened = new ArrayList<>();
        for (int subcontext = 0; subcontext < processes; subcontext++) {
            opened.add(new UserProcess(hfi, index, subcontext, processes, openings, partitions));
        }
        return opened;
    }
}
