package io.ibemu.hfi1.internal.config;

import io.ibemu.core.plugin.PluginParameters;
import io.ibemu.hfi1.LinuxPioDivision;
import io.ibemu.hfi1.PioAllocation;
import java.util.OptionalInt;

/** Before the patch: all contexts but those for ACKs share the memory evenly, and a kernel threshold goes by the MTU alone. */
public final class EvenPool implements PioAllocation {
    static final String NAME = "even-pool";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Division divide(Driver driver, PluginParameters parameters) {
        return new LinuxPioDivision(driver) {
            @Override
            protected OptionalInt fixedCredits(ContextType type) {
                return type == ContextType.ACK ? super.fixedCredits(type) : OptionalInt.empty();
            }

            @Override
            protected int kernelReturnPercent() {
                return 100;
            }
        };
    }
}
