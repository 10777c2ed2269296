package io.ibemu.verbs.kapi.cm;

import io.ibemu.core.subnet.PathRecord;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.cm.Connection;
import io.ibemu.verbs.cm.ConnectionParameters;
import io.ibemu.verbs.cm.Listener;
import io.ibemu.verbs.kapi.device.IbDevice;

/**
 * A port's connection manager. It belongs to the host loop. A service is one of rdma_cm's ports or, above those, a driver's
 * own.
 */
public interface IbCm {
    /** That of IPoIB's connected mode. */
    int IPOIB_SERVICE = 1 << 16;

    /** Added to the ports of the programs under {@code exec}, which are counted apart. */
    int PROGRAM_SERVICES = 2 << 16;

    /** The hfi1 driver holds a QP to this, whatever its path allows. */
    int LARGEST_QP_MTU_BYTES = 8192;

    /**
     * The handler also gets the events of the connections that come of it.
     *
     * @param service 0 for any free port
     * @throws VerbsException EADDRINUSE
     */
    Listener listen(int service, CmHandler handler);

    /** Asks the administrator for a path in the port's first partition, and connects over it. */
    Connection connect(int dlid, int service, QueuePair qp, ConnectionParameters parameters, CmHandler handler);

    Connection connect(PathRecord path, int service, QueuePair qp, ConnectionParameters parameters, CmHandler handler);

    /** Connects a QP that its owner sets up, when its handler hears that the peer has {@linkplain CmHandler#replied replied}. */
    IbConnection connect(
            PathRecord path, int service, int qpNumber, ConnectionParameters parameters, CmHandler handler);

    /**
     * Connects as a program did before the clock started: the same exchange takes no time, and loses nothing. The listener
     * must accept in its handler.
     */
    Connection connectBeforehand(
            IbDevice peer,
            PathRecord path,
            int service,
            QueuePair qp,
            ConnectionParameters parameters,
            CmHandler handler);
}
