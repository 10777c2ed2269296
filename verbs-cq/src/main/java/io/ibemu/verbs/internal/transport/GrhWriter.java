package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.packet.Headers;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.internal.memory.ScatterList;
import java.util.function.IntToLongFunction;
import java.util.function.LongSupplier;
import org.agrona.concurrent.UnsafeBuffer;

/** Puts a datagram's GRH at the start of its receive. Packets carry only LIDs, and the GIDs follow from those. */
public final class GrhWriter {
    private final LongSupplier gidPrefix;
    private final IntToLongFunction guidOfLid;
    private final UnsafeBuffer view = new UnsafeBuffer();

    public GrhWriter(LongSupplier gidPrefix, IntToLongFunction guidOfLid) {
        this.gidPrefix = gidPrefix;
        this.guidOfLid = guidOfLid;
    }

    /** Returns false if the receive's memory may not be written. */
    boolean store(Packet datagram, QpContext qp, ScatterList receive) {
        Packet grh = qp.transport.packets.take();
        grh.payloadBytes = Headers.GRH_BYTES;
        view.wrap(grh.reserveData(Headers.GRH_BYTES));
        long destinationGuid = datagram.isMulticast() ? 0 : guidOfLid.applyAsLong(datagram.dlid);
        Headers.writeGrh(
                datagram, gidPrefix.getAsLong(), guidOfLid.applyAsLong(datagram.slid), destinationGuid, view, 0);
        boolean stored = receive.scatter(qp.transport.regions, qp.domain, 0, grh);
        qp.transport.packets.recycle(grh);
        return stored;
    }
}
