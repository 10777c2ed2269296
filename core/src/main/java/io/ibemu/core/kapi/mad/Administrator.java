package io.ibemu.core.kapi.mad;

import io.ibemu.core.subnet.Join;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.Service;
import io.ibemu.core.topology.Port;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What only a subnet manager itself can say of its {@link Subnet}, since no node's tables show it. */
public interface Administrator {
    /** See {@link Subnet#path}. A port that the manager reaches has the source LID. Only rdma_cm names a service. */
    Optional<PathRecord> path(int slid, int dlid, int pkey, @Nullable Service service);

    /** See {@link Subnet#joinBroadcast}. The switches' tables already lead to every port that is let in. */
    Join joinBroadcast(Port port, int pkey);
}
