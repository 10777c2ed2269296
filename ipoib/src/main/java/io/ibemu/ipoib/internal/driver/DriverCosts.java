package io.ibemu.ipoib.internal.driver;

import io.ibemu.verbs.Completion;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.VerbsCosts;
import io.ibemu.verbs.kapi.profile.DeviceProfile;

/**
 * The CPU time of the driver and of IP, with that of the verbs which they call.
 *
 * @param receivePs the driver's, for each packet of the wire
 * @param inputPs that of IP, for each packet that goes up
 */
public record DriverCosts(
        long interruptPs, long transmitPs, long postPs, long sentPs, long receivePs, long pagePs, long inputPs) {
    private static final int PAGE_BYTES = 4096;

    static DriverCosts of(IbDevice device, boolean enhanced) {
        DeviceProfile profile = device.profile();
        VerbsCosts verbs = device.costs();
        return new DriverCosts(
                profile.picos("host.interrupt"),
                profile.picos("ipoib.transmit") + verbs.postSendPs(),
                verbs.postSendPs(),
                verbs.pollPs() + profile.picos("ipoib.send_completion"),
                verbs.pollPs()
                        + profile.picos(enhanced ? "ipoib.enhanced_receive" : "ipoib.receive")
                        + verbs.postReceivePs(),
                enhanced ? 0 : profile.picos("ipoib.receive_page"),
                profile.picos("ipoib.input"));
    }

    long handlingPs(Completion completion) {
        return WorkId.isReceive(completion.id) ? receivePs + completion.bytes / PAGE_BYTES * pagePs : sentPs;
    }
}
