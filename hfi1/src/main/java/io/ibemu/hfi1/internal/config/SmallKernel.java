package io.ibemu.hfi1.internal.config;

import io.ibemu.core.plugin.PluginParameters;
import io.ibemu.hfi1.LinuxPioDivision;
import io.ibemu.hfi1.PioAllocation;

/** Since the patch. Its key {@code kernel_return_percent} takes the patch's two changes apart: 100 is the threshold of before. */
public final class SmallKernel implements PioAllocation {
    static final String NAME = "small-kernel";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Division divide(Driver driver, PluginParameters parameters) {
        return new LinuxPioDivision(driver) {
            private final int percent =
                    parameters.integer("kernel_return_percent", super.kernelReturnPercent(), 1, 100);

            @Override
            protected int kernelReturnPercent() {
                return percent;
            }
        };
    }
}
