package io.ibemu.harness.internal.cluster.live.cm;

import io.ibemu.core.subnet.Service;
import io.ibemu.core.topology.Host;
import io.ibemu.harness.internal.cluster.live.link.EventSocket;
import io.ibemu.harness.internal.cluster.live.link.Handles;
import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.harness.internal.cluster.live.link.Request;
import io.ibemu.harness.internal.cluster.live.link.Struct;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** An open {@code /dev/infiniband/rdma_cm}, and its commands. Closing it destroys its ids. */
public final class CmChannel {
    /** In the order of {@code rdma_user_cm.h}. The later ones are for multicast and for addresses that are GIDs. */
    private enum Command {
        CREATE_ID,
        DESTROY_ID,
        BIND_IP,
        RESOLVE_IP,
        RESOLVE_ROUTE,
        QUERY_ROUTE,
        CONNECT,
        LISTEN,
        ACCEPT,
        REJECT,
        DISCONNECT,
        INIT_QP_ATTR,
        GET_EVENT,
        GET_OPTION,
        SET_OPTION,
        NOTIFY,
        JOIN_IP_MCAST,
        LEAVE_MCAST,
        MIGRATE_ID
    }

    private static final int PS_IPOIB = 0x0002;
    private static final int PS_TCP = Service.TCP_SPACE;
    private static final int PS_UDP = Service.UDP_SPACE;

    // The options of an id.
    private static final int TOS = 0;
    private static final int REUSEADDR = 1;
    private static final int AFONLY = 2;
    private static final int ACK_TIMEOUT = 3;

    private static final int MAX_TIMEOUT = 31;

    final EventSocket socket;
    final Host host;
    final Handles handles;
    final AddressBook book;

    public CmChannel(EventSocket socket, Host host, Handles handles, AddressBook book) {
        this.socket = socket;
        this.host = host;
        this.handles = handles;
        this.book = book;
    }

    /** Most commands start with the address of their response, which the library has dealt with. */
    public void serve(Request call) {
        int code = call.nextInt();
        Refusal.unlessSupported(code >= 0 && code < Command.values().length);
        Struct in = call.body;
        switch (Command.values()[code]) {
            case CREATE_ID ->
                call.answer.u32(create(in.u64(), in.skip(Long.BYTES).u16()).handle);
            case DESTROY_ID -> handles.destroy(idAfterResponse(in).handle, call.answer);
            case BIND_IP -> {
                SockAddr address = required(SockAddr.read(in.skip(Long.BYTES)));
                id(in).bind(address);
            }
            case RESOLVE_IP -> {
                SockAddr from = SockAddr.read(in);
                SockAddr to = required(SockAddr.read(in));
                id(in).resolveAddress(from, to);
            }
            case RESOLVE_ROUTE -> id(in).resolveRoute();
            case QUERY_ROUTE -> idAfterResponse(in).writeRoute(call.answer);
            case CONNECT -> {
                Offer offer = Offer.read(in);
                id(in).connect(offer);
            }
            case LISTEN -> id(in).listen(in.u32());
            case ACCEPT -> accept(in.u64(), Offer.read(in), id(in));
            case REJECT -> reject(id(in), in);
            case DISCONNECT -> id(in).disconnect();
            case INIT_QP_ATTR -> idAfterResponse(in).writeQpAttributes(in.u32(), call.answer);
            case SET_OPTION -> setOption(idAfterResponse(in), in.u32(), in.u32(), call.nextLong());
            case NOTIFY -> id(in);
            case MIGRATE_ID -> call.answer.u32(idAfterResponse(in).migrate(this));
            case GET_EVENT, GET_OPTION, JOIN_IP_MCAST, LEAVE_MCAST -> throw new Refusal(Refusal.Errno.EOPNOTSUPP);
        }
    }

    public void close() {
        handles.discardIf(resource -> resource.belongsTo(this));
    }

    private CmId create(long uid, int portSpace) {
        Refusal.unlessSupported(portSpace == PS_TCP || portSpace == PS_UDP || portSpace == PS_IPOIB);
        CmId id = handles.add(handle -> portSpace == PS_TCP
                ? new ConnectedId(this, handle, portSpace)
                : new DatagramId(this, handle, portSpace));
        id.uid = uid;
        return id;
    }

    private static void accept(long uid, Offer offer, CmId id) {
        id.accept(offer);
        if (offer.valid()) {
            id.uid = uid;
        }
    }

    private static void reject(CmId id, Struct in) {
        int bytes = in.u8();
        id.reject(in.skip(3).bytes(bytes));
    }

    private static void setOption(CmId id, int level, int name, long value) {
        Refusal.unlessSupported(level == 0);
        switch (name) {
            case TOS -> id.typeOfService = (int) value & 0xFF;
            case AFONLY -> id.keepsToFamily = value != 0;
            case REUSEADDR -> id.sharesPort = value != 0;
            case ACK_TIMEOUT -> {
                Refusal.unlessValid(value >= 0 && value <= MAX_TIMEOUT);
                id.ackTimeout = OptionalInt.of((int) value);
            }
            default -> throw new Refusal(Refusal.Errno.EOPNOTSUPP);
        }
    }

    private static SockAddr required(@Nullable SockAddr address) {
        if (address == null) {
            throw new Refusal(Refusal.Errno.EINVAL);
        }
        return address;
    }

    private CmId id(Struct in) {
        return handles.get(in.u32(), CmId.class);
    }

    private CmId idAfterResponse(Struct in) {
        return id(in.skip(Long.BYTES));
    }
}
