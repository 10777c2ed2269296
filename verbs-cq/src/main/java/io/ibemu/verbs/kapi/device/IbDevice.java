package io.ibemu.verbs.kapi.device;

import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.verbs.AsyncEvent;
import io.ibemu.verbs.Device;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import java.util.function.Consumer;

/**
 * An open port. Verbs take no CPU time by themselves: a {@link Task} that calls them prices its slice with
 * {@link #costs()}.
 */
public interface IbDevice extends Device {
    /** The host, and the adapter and port if it has several. */
    String name();

    IbHost host();

    default Machine machine() {
        return host().machine();
    }

    DeviceProfile profile();

    VerbsCosts costs();

    /** Whether the device has {@code modify_cq}. */
    boolean moderates();

    /** Messages that found no receive posted. */
    long outOfBuffer();

    /**
     * The payload that has come from a base LID in one manner. A port to which nothing can be spread gives that of all its
     * peers together. Ask only on the device loop.
     */
    long receivedBytes(int slid, Carriage how);

    /** Whether it can place the data of RDMA writes and reads out of order. */
    boolean takesOutOfOrder();

    /** Gives each later event to a handler at once, in the midst of the device's work. So it must make no call. */
    void onEvent(Consumer<AsyncEvent> handler);

    @Override
    IbPd allocateProtectionDomain();

    @Override
    IbCq createCompletionQueue(int capacity);
}
