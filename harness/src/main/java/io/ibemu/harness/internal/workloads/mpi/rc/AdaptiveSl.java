package io.ibemu.harness.internal.workloads.mpi.rc;

import io.ibemu.core.subnet.PortQos;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.mpi.library.Variables;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.Locale;
import java.util.OptionalInt;

/**
 * {@code UCX_IB_AR_ENABLE}, by which UCX takes the first SL that has adaptive routing, or the first that lacks it.
 *
 * @param insists whether UCX fails without such an SL
 * @param allowedSls a bit for each SL that {@code UCX_IB_SL} leaves it
 */
record AdaptiveSl(Setting variable, boolean wantsAdaptive, boolean insists, int allowedSls) {
    static AdaptiveSl of(Setting variable, OptionalInt givenSl) {
        int allowed = givenSl.isPresent() ? 1 << givenSl.getAsInt() : (1 << PortQos.SLS) - 1;
        return switch (variable.text().toLowerCase(Locale.ROOT)) {
            case "y", "yes", "on", "1" -> new AdaptiveSl(variable, true, true, allowed);
            case "n", "no", "off", "0" -> new AdaptiveSl(variable, false, true, allowed);
            case "try", "maybe" -> new AdaptiveSl(variable, true, false, allowed);
            default -> throw variable.mustBe("yes, no, try or auto");
        };
    }

    /** An adapter that takes no packet out of order has adaptive routing on no SL. */
    int on(IbDevice rail) {
        boolean reorders = rail.takesOutOfOrder();
        int adaptive = reorders ? rail.host().sa().adaptiveSls() : 0;
        int fitting = allowedSls & (wantsAdaptive ? adaptive : ~adaptive);
        if (fitting == 0 && insists) {
            throw Variables.refusal(
                    variable,
                    "makes UCX fail, since " + rail.name() + " has adaptive routing on "
                            + (wantsAdaptive ? "no" : "every") + " SL that UCX_IB_SL allows; "
                            + (reorders ? "change opensm.routing_engine or opensm.ar_sl_mask" : "use a later adapter")
                            + ", or write try");
        }
        return Integer.numberOfTrailingZeros(fitting == 0 ? allowedSls : fitting);
    }
}
