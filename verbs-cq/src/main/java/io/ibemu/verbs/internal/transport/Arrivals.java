package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.kapi.device.Carriage;
import org.agrona.collections.Long2LongCounterMap;
import org.jspecify.annotations.Nullable;

/**
 * The payload that has reached a port, by how it came. Only a port that can be sent spread data tells its peers apart.
 * {@link PortTransport} extends this, so that a packet finds both in one place in memory.
 */
abstract class Arrivals {
    private final @Nullable Long2LongCounterMap bytesByPeer;
    private long rdmaBytes;
    private long inOrderBytes;

    Arrivals(boolean byPeer) {
        bytesByPeer = byPeer ? new Long2LongCounterMap(0) : null;
    }

    final void count(Packet packet) {
        if (packet.payloadBytes == 0) {
            return;
        }
        boolean isRdma = isRdmaData(packet.opcode);
        if (bytesByPeer != null) {
            Carriage how = packet.has(Packet.SPREAD) ? Carriage.SPREAD : isRdma ? Carriage.RDMA : Carriage.IN_ORDER;
            bytesByPeer.getAndAdd(key(packet.slid, how), packet.payloadBytes);
        } else if (isRdma) {
            rdmaBytes += packet.payloadBytes;
        } else {
            inOrderBytes += packet.payloadBytes;
        }
    }

    public final long receivedBytes(int slid, Carriage how) {
        if (bytesByPeer != null) {
            return bytesByPeer.get(key(slid, how));
        }
        return how == Carriage.RDMA ? rdmaBytes : how == Carriage.IN_ORDER ? inOrderBytes : 0;
    }

    private static boolean isRdmaData(Opcode opcode) {
        return opcode.kind == Opcode.Kind.READ_RESPONSE
                || (opcode.kind == Opcode.Kind.WRITE && !opcode.hasImmediate && !opcode.isUc);
    }

    private static long key(int slid, Carriage how) {
        return (long) slid << Byte.SIZE | how.ordinal();
    }
}
