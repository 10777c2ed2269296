package io.ibemu.harness.internal.cluster.live.cm;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.subnet.PortAddresses;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.Service;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.cluster.live.link.EventSocket;
import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.harness.internal.cluster.live.link.Resource;
import io.ibemu.harness.internal.cluster.live.link.Struct;
import io.ibemu.harness.internal.cluster.live.verbs.Devices;
import io.ibemu.harness.internal.cluster.live.verbs.OpenPort;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.net.InetAddress;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A {@code rdma_cm_id} up to the point where it connects or listens: its addresses, its device and its route. */
abstract class CmId implements Resource {
    /** Linux's {@code net.rdma_ucm.max_backlog}. */
    private static final int MAX_BACKLOG = 1024;

    /** Of a millisecond each, and longer in all than a process waits for a core on a busy machine. */
    private static final int LISTENER_WAITS = 100;

    private enum State {
        IDLE,
        BOUND,
        LISTENING,
        ADDRESS_RESOLVED,
        RESOLVING_ROUTE,
        ROUTE_RESOLVED,
        CONNECTED,
        CLOSED
    }

    final int handle;
    final int portSpace;
    final Host host;
    final AddressBook book;

    /** What the program knows it by; 0 for a request that it has not accepted. */
    long uid;

    boolean sharesPort;
    boolean keepsToFamily;
    int typeOfService;
    OptionalInt ackTimeout = OptionalInt.empty();

    private CmChannel channel;
    private State state = State.IDLE;
    private @Nullable SockAddr local;
    private @Nullable SockAddr remote;
    private @Nullable OpenPort port;
    private @Nullable PathRecord path;

    /** As it was when the route was asked for. */
    private @Nullable Service service;

    private boolean hasIpv4;
    private boolean hasIpv6;
    private long targetGuid;
    private int backlogRoom;
    private int eventsDelivered;

    CmId(CmChannel channel, int handle, int portSpace) {
        this.channel = channel;
        this.handle = handle;
        this.portSpace = portSpace;
        host = channel.host;
        book = channel.book;
    }

    abstract void startListening(int portNumber);

    abstract void sendRequest(PathRecord over, SockAddr to, Offer offer);

    abstract void accept(Offer offer);

    abstract void reject(byte[] privateData);

    abstract void disconnect();

    /** Writes an {@code ib_uverbs_qp_attr} for the change to a state. */
    abstract void writeQpAttributes(int stateCode, Struct into);

    /** Ends what it has begun on the fabric. */
    abstract void hangUp();

    final void bind(SockAddr address) {
        Refusal.unlessValid(state == State.IDLE);
        port = address.ip().isAnyLocalAddress()
                ? null
                : book.devices.open(
                        book.own(host, address.ip()).orElseThrow(() -> new Refusal(Refusal.Errno.EADDRNOTAVAIL)));
        hasIpv6 = address.isIpv6();
        hasIpv4 = !hasIpv6 || (address.ip().isAnyLocalAddress() && !keepsToFamily);
        local = address.withPort(book.take(this, address.port()));
        state = State.BOUND;
    }

    final void listen(int backlog) {
        if (state == State.IDLE) {
            bind(SockAddr.ANY);
        }
        Refusal.unlessValid(state == State.BOUND);
        Refusal.unless(book.holdsAlone(this, local().port()), Refusal.Errno.EADDRINUSE);
        startListening(local().port());
        backlogRoom = backlog > 0 ? Math.min(backlog, MAX_BACKLOG) : MAX_BACKLOG;
        state = State.LISTENING;
    }

    final void resolveAddress(@Nullable SockAddr from, SockAddr to) {
        if (state == State.IDLE) {
            bind(from == null ? to.any() : from);
        }
        Refusal.unlessValid(state == State.BOUND);
        Optional<Port> target = book.target(this, to);
        if (target.isEmpty()) {
            report(CmEvent.Kind.ADDR_ERROR, -Refusal.Errno.EHOSTUNREACH.number, CmEvent.NO_PARAMETERS);
            return;
        }
        remote = to.ip().isAnyLocalAddress() ? to.with(InetAddress.getLoopbackAddress()) : to;
        if (port == null) {
            port = book.devices.open(book.own(host, to.ip()).orElse(host.defaultPort()));
            local = remote.withPort(local().port());
            local = book.isShared(to.ip()) ? local : local.with(PortAddresses.of(port.device.lid()));
        }
        targetGuid = target.get().guid();
        state = State.ADDRESS_RESOLVED;
        report(CmEvent.Kind.ADDR_RESOLVED, 0, CmEvent.NO_PARAMETERS);
    }

    final void resolveRoute() {
        Refusal.unlessValid(state == State.ADDRESS_RESOLVED);
        state = State.RESOLVING_ROUTE;
        service = Service.of(
                portSpace, remote().port(), remote().isIpv6() ? OptionalInt.empty() : OptionalInt.of(typeOfService));
        findRoute(LISTENER_WAITS);
    }

    /**
     * Programs that meet first, as perftest's do, count on a server's listening sooner than a client can resolve a route.
     * Here the two may share a core, so a route to a port at which nobody listens takes longer.
     */
    private void findRoute(int waitsLeft) {
        if (state != State.RESOLVING_ROUTE) {
            return;
        }
        if (waitsLeft > 0 && book.listeners(portSpace, remote()).findAny().isEmpty()) {
            device().host().machine().loop().after(Time.MILLISECOND, () -> findRoute(waitsLeft - 1));
            return;
        }
        device().host().sa().path(device().lid(), targetLid(), pkey(), service(), found -> {
            if (state == State.RESOLVING_ROUTE) {
                path = found.orElse(null);
                state = found.isPresent() ? State.ROUTE_RESOLVED : State.ADDRESS_RESOLVED;
                report(
                        found.isPresent() ? CmEvent.Kind.ROUTE_RESOLVED : CmEvent.Kind.ROUTE_ERROR,
                        found.isPresent() ? 0 : -Refusal.Errno.EINVAL.number,
                        CmEvent.NO_PARAMETERS);
            }
        });
    }

    /** Who listens at a shared address may have changed since the route was found. */
    final void connect(Offer offer) {
        Refusal.unlessValid(state == State.ROUTE_RESOLVED && offer.valid());
        PathRecord latest = device().host()
                .sa()
                .knownPath(device().lid(), targetLid(), pkey(), service())
                .orElse(path());
        sendRequest(latest, remote(), offer);
        path = latest;
        targetGuid = device().host().sa().guidOf(latest.dlid());
        state = State.CONNECTED;
    }

    /** Whether a listener takes another request now. */
    final boolean admitsRequest() {
        return isListening() && backlogRoom > 0 && channel.handles.hasRoom();
    }

    /** A listener makes the id that a request comes to, and reports it. */
    final <T extends CmId> T answer(
            CmId caller, Port at, PathRecord back, BiFunction<CmChannel, Integer, T> create, Consumer<Struct> offer) {
        T made = channel.handles.add(number -> create.apply(channel, number));
        CmId child = made;
        child.port = book.devices.open(at);
        child.local = caller.remote();
        child.remote = caller.local();
        child.path = back;
        child.targetGuid = caller.device().port().guid();
        child.state = State.CONNECTED;
        backlogRoom--;
        channel.socket.add(new CmEvent(this, child, CmEvent.Kind.CONNECT_REQUEST, 0, offer));
        return made;
    }

    /** As in Linux, a request that has not been accepted hears nothing more. */
    final void report(CmEvent.Kind kind, int status, Consumer<Struct> parameters) {
        if (uid != 0 && state != State.CLOSED) {
            channel.socket.add(new CmEvent(this, this, kind, status, parameters));
        }
    }

    final void delivered(CmEvent event) {
        eventsDelivered++;
        if (event.kind() == CmEvent.Kind.CONNECT_REQUEST) {
            backlogRoom++;
        }
    }

    /** Its unread events go with it. Returns how many the program must acknowledge first. */
    final int migrate(CmChannel to) {
        for (EventSocket.Event event : channel.socket.withdraw(this)) {
            ((CmEvent) event).id().channel = to;
            to.socket.add(event);
        }
        channel = to;
        return eventsDelivered;
    }

    /** A {@code rdma_ucm_query_route_resp}. */
    final void writeRoute(Struct into) {
        if (port == null) {
            into.u64(0).skip(KernelStructs.PATH_BYTES);
        } else {
            KernelStructs.path(port, targetGuid, pkey(), path, into.be64(port.nodeGuid()));
        }
        SockAddr.write(local, into.skip(KernelStructs.PATH_BYTES));
        SockAddr.write(remote, into);
        into.u32(path == null ? 0 : 1).u8(port == null ? 0 : OpenPort.NUMBER).u32(port == null ? 0 : port.index());
    }

    @Override
    public final boolean belongsTo(Object owner) {
        return owner == channel;
    }

    @Override
    public final void destroy(Struct farewell) {
        state = State.CLOSED;
        hangUp();
        for (EventSocket.Event event : channel.socket.withdraw(this)) {
            if (((CmEvent) event).id() != this) {
                channel.handles.discard(((CmEvent) event).id().handle);
            }
        }
        if (local != null) {
            book.giveBack(this, local.port());
        }
        farewell.u32(eventsDelivered);
    }

    /** Whether it is bound in IPv6, or else in IPv4. The wildcard of IPv6 stands for both, unless it keeps to its family. */
    final boolean hasFamily(boolean ipv6) {
        return ipv6 ? hasIpv6 : hasIpv4;
    }

    final boolean isListening() {
        return state == State.LISTENING;
    }

    /** Its own port, or without one, all of its host's. */
    final List<Port> listeningPorts() {
        return port != null
                ? List.of(port.device.port())
                : Devices.of(host).stream().map(Devices.Named::port).toList();
    }

    final IbDevice device() {
        if (port == null) {
            throw new Refusal(Refusal.Errno.EINVAL);
        }
        return port.device;
    }

    final PathRecord path() {
        return Objects.requireNonNull(path);
    }

    final int pkeyIndex() {
        return Math.max(0, device().queryPort().pkeys().indexOf(pkey()));
    }

    private int pkey() {
        return path != null
                ? path.pkey()
                : device().queryPort().pkeys().stream().findFirst().orElse(Subnet.DEFAULT_PKEY);
    }

    private int targetLid() {
        return book.devices
                .open(book.target(this, remote()).orElseThrow())
                .device
                .lid();
    }

    private Service service() {
        return Objects.requireNonNull(service);
    }

    private SockAddr local() {
        return Objects.requireNonNull(local);
    }

    private SockAddr remote() {
        return Objects.requireNonNull(remote);
    }
}
