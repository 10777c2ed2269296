package io.ibemu.harness.internal.cluster.live.cm;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.harness.internal.cluster.live.link.Struct;
import io.ibemu.harness.internal.cluster.live.verbs.QpField;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An id that finds the UD QP behind a port number, by a request and its answer: the specification's SIDR. */
final class DatagramId extends CmId {
    /** {@code RDMA_UDP_QKEY}. */
    private static final int QKEY = 0x0123_4567;

    private static final int REQUEST_DATA_BYTES = 180;
    private static final int ANSWER_DATA_BYTES = 136;

    // The statuses of an answer.
    private static final int FOUND = 0;
    private static final int UNSUPPORTED = 1;
    private static final int REJECTED = 2;

    /** Linux's {@code CMA_CM_RESPONSE_TIMEOUT} and {@code CMA_MAX_CM_RETRIES}. */
    private static final long REPEAT_PS = Time.ofExponent(20);

    private static final int MAX_REPEATS = 15;

    /** Of a request that is yet to be answered. */
    private @Nullable DatagramId caller;

    /** The caller's: whether it waits, and the id that its request has come to. */
    private boolean waiting;

    private @Nullable DatagramId callee;

    /** The callee's answer, which it gives again to a repeated request. */
    private Runnable sendAnswer = () -> {};

    DatagramId(CmChannel channel, int handle, int portSpace) {
        super(channel, handle, portSpace);
    }

    /** A request finds it in the address book. */
    @Override
    void startListening(int portNumber) {}

    @Override
    void sendRequest(PathRecord over, SockAddr to, Offer offer) {
        byte[] data = padded(offer.privateData(), REQUEST_DATA_BYTES);
        waiting = true;
        repeat(MAX_REPEATS, () -> send(device().port(), over.dlid(), at -> arrive(at, to, data)));
    }

    @Override
    void accept(Offer offer) {
        reply(FOUND, offer.qpNumber(), offer.privateData());
    }

    @Override
    void reject(byte[] privateData) {
        reply(REJECTED, 0, privateData);
    }

    @Override
    void disconnect() {
        throw new Refusal(Refusal.Errno.EINVAL);
    }

    @Override
    void writeQpAttributes(int stateCode, Struct into) {
        into.u32(QpField.mask(QpField.STATE, QpField.PKEY_INDEX, QpField.PORT, QpField.QKEY))
                .u32(stateCode);
        KernelStructs.qpAttributes(pkeyIndex(), QKEY, into);
    }

    @Override
    void hangUp() {
        waiting = false;
        if (caller != null) {
            reject(new byte[0]);
        }
    }

    private void repeat(int repeatsLeft, Runnable request) {
        if (waiting && repeatsLeft < 0) {
            answered(-Refusal.Errno.ETIMEDOUT.number, 0, new byte[0]);
        } else if (waiting) {
            request.run();
            device().machine().loop().after(REPEAT_PS, () -> repeat(repeatsLeft - 1, request));
        }
    }

    /** The request has reached a port. */
    private void arrive(Port at, SockAddr to, byte[] data) {
        Optional<CmId> listener = book.listeners(portSpace, to)
                .filter(id -> id.listeningPorts().contains(at))
                .findFirst();
        PathRecord out = path();
        if (callee != null) {
            callee.sendAnswer.run();
        } else if (listener.isEmpty()) {
            send(at, out.slid(), back -> answered(UNSUPPORTED, 0, new byte[0]));
        } else if (listener.get().admitsRequest()) {
            PathRecord back = new PathRecord(
                    out.dlid(), out.slid(), out.mtuBytes(), out.rateGbps(), out.sl(), out.pkey(), out.packetLife());
            callee = listener.get()
                    .answer(
                            this,
                            at,
                            back,
                            (channel, number) -> new DatagramId(channel, number, portSpace),
                            parameters(0, back, data));
            callee.caller = this;
        }
    }

    private void reply(int status, int qpNumber, byte[] privateData) {
        DatagramId asking = caller;
        if (asking == null) {
            throw new Refusal(Refusal.Errno.EINVAL);
        }
        byte[] data = padded(privateData, ANSWER_DATA_BYTES);
        caller = null;
        sendAnswer = () -> send(device().port(), path().dlid(), at -> asking.answered(status, qpNumber, data));
        sendAnswer.run();
    }

    private void answered(int status, int qpNumber, byte[] data) {
        if (waiting) {
            waiting = false;
            report(
                    status == FOUND ? CmEvent.Kind.ESTABLISHED : CmEvent.Kind.UNREACHABLE,
                    status,
                    parameters(qpNumber, path(), data));
        }
    }

    private void send(Port from, int dlid, Consumer<Port> arrived) {
        device().host().sa().generalServices().send(from, dlid, arrived);
    }

    /** A {@code rdma_ucm_ud_param}. */
    private static Consumer<Struct> parameters(int qpNumber, PathRecord path, byte[] data) {
        return into -> {
            KernelStructs.addressVector(path, into.u32(qpNumber).u32(QKEY));
            Offer.writePrivateData(data, into);
        };
    }

    private static byte[] padded(byte[] data, int roomBytes) {
        Refusal.unlessValid(data.length <= roomBytes);
        return Arrays.copyOf(data, roomBytes);
    }
}
