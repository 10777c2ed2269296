package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.kapi.device.QpAttributes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The reads and atomics that a responder has yet to answer, oldest first. */
final class ReadBacklog {
    /** What is left of one answer. */
    static final class Read {
        int psn;
        int lastPsn;
        long address;
        int rkey;
        int leftBytes;
        boolean started;
        boolean isTid;
        boolean atomic;
        long original;
        private boolean fresh;
    }

    private final Read[] reads = new Read[QpAttributes.MAX_READS];
    private @Nullable AtomicResults results;
    private long head;
    private long tail;
    private int fresh;

    ReadBacklog() {
        Arrays.setAll(reads, slot -> new Read());
    }

    boolean isEmpty() {
        return head == tail;
    }

    /** Those that are no repeats, and so are certainly in flight at the requester. */
    int fresh() {
        return fresh;
    }

    Read oldest() {
        return at(head);
    }

    void addRead(Packet request, int mtuBytes) {
        addRead(request, mtuBytes, true);
    }

    void addAtomic(int psn, long original) {
        if (results == null) {
            results = new AtomicResults();
        }
        results.add(psn, original);
        addAtomic(psn, original, true);
    }

    void addRepeat(Packet request, int mtuBytes) {
        if (request.opcode.kind == Opcode.Kind.READ_REQUEST) {
            addRead(request, mtuBytes, false);
        } else if (results != null) {
            int slot = results.find(request.psn);
            if (slot >= 0) {
                addAtomic(request.psn, results.original(slot), false);
            }
        }
    }

    /** One packet of the oldest answer has been cut. */
    void served(int bytes) {
        Read read = oldest();
        read.psn++;
        read.address += bytes;
        read.leftBytes -= bytes;
        read.started = true;
        if (read.leftBytes == 0) {
            drop(head++);
        }
    }

    private void addRead(Packet request, int mtuBytes, boolean isFresh) {
        Read read = add(request.psn, request.dmaBytes, mtuBytes, isFresh);
        read.atomic = false;
        read.isTid = request.opcode.isTid;
        read.address = request.remoteAddress;
        read.rkey = request.rkey;
    }

    private void addAtomic(int psn, long original, boolean isFresh) {
        Read atomic = add(psn, 0, 0, isFresh);
        atomic.atomic = true;
        atomic.original = original;
    }

    /** A repeated request replaces all from its PSN on, since the requester will repeat those too. */
    private Read add(int psn, int bytes, int mtuBytes, boolean isFresh) {
        while (!isEmpty() && Psn.distance(at(tail - 1).lastPsn, psn) >= 0) {
            drop(--tail);
        }
        if (tail - head == reads.length) {
            // No requester has more in flight, so the oldest is a repeat of one that it has since completed.
            drop(head++);
        }
        Read read = at(tail++);
        read.psn = psn;
        read.lastPsn = psn + Psn.count(bytes, mtuBytes) - 1;
        read.leftBytes = bytes;
        read.started = false;
        read.fresh = isFresh;
        fresh += isFresh ? 1 : 0;
        return read;
    }

    private void drop(long position) {
        fresh -= at(position).fresh ? 1 : 0;
    }

    private Read at(long position) {
        return reads[(int) (position % reads.length)];
    }
}
