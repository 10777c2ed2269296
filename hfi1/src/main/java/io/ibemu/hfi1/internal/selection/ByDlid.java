package io.ibemu.hfi1.internal.selection;

import io.ibemu.hfi1.EngineSelection;
import java.nio.channels.Selector;

/** The DLID patch: each destination shifts a process's engine by its entry in the host's {@link DlidTable}. */
public final class ByDlid implements EngineSelection {
    public static final String NAME = "dlid";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Selector newSelector() {
        DlidTable table = new DlidTable();
        return new Selector() {
            @Override
            public int select(int context, int subcontext, int dlid) {
                return context + subcontext + table.offsetOf(dlid);
            }

            @Override
            public void gauges(Gauges out) {
                out.put("hashes", table.hashesSeen());
            }
        };
    }
}
