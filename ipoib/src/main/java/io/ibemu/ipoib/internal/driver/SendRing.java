package io.ibemu.ipoib.internal.driver;

import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.verbs.kapi.device.IbQp;
import java.util.ArrayDeque;

/** The posted sends of one QP, which completes them in order. Slots are the number posted so far, modulo the size. */
final class SendRing {
    final IbQp qp;

    private final long idFlags;
    private final int slotMask;
    private final ArrayDeque<NetBuffer> posted = new ArrayDeque<>();
    private long head;

    SendRing(IbQp qp, int entries, long idFlags) {
        this.qp = qp;
        this.idFlags = idFlags;
        slotMask = entries - 1;
    }

    long nextId() {
        return idFlags | (head & slotMask);
    }

    void add(NetBuffer packet) {
        posted.addLast(packet);
        head++;
    }

    NetBuffer complete(int slot) {
        if (posted.isEmpty() || slot != ((head - posted.size()) & slotMask)) {
            throw new IllegalStateException(
                    "send " + slot + " of QP " + qp.number() + " completed twice or out of order");
        }
        return posted.removeFirst();
    }

    NetBuffer removeOldest() {
        return posted.removeFirst();
    }

    int outstanding() {
        return posted.size();
    }
}
