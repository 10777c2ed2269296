package io.ibemu.verbs.kapi.device;

import io.ibemu.core.Notes;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.kapi.subnet.SaClient;
import io.ibemu.core.topology.Host;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** One host, with whatever of it has been used so far. It belongs to the host loop. */
public interface IbHost {
    /** Its name and its adapters. */
    Host topologyHost();

    Machine machine();

    HostSettings settings();

    SaClient sa();

    /** Takes what was passed over, clamped or assumed. */
    Notes notes();

    /** The host's one instance of a kernel module's state, which is loaded on first use. */
    <T> T module(Class<T> type, Function<IbHost, T> load);

    /** Blocks as {@code Cluster.await} does. It is for public APIs alone, and for any thread that they allow. */
    boolean await(BooleanSupplier condition, Duration timeout);
}
