package io.ibemu.harness.internal.cluster.live.verbs;

import io.ibemu.harness.internal.cluster.live.link.Corruption;
import io.ibemu.harness.internal.cluster.live.link.EventSocket;
import io.ibemu.harness.internal.cluster.live.link.Handles;
import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.harness.internal.cluster.live.link.Request;
import io.ibemu.harness.internal.cluster.live.link.Resource;
import io.ibemu.harness.internal.cluster.live.link.Struct;
import io.ibemu.harness.internal.cluster.live.memory.ProcessMemory;
import io.ibemu.verbs.DeviceLimits;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.kapi.device.IbQp;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.function.Supplier;

/** A process's calls of libibverbs. Each takes its arguments in the order in which the library gives them. */
public final class VerbsCalls {
    /** By {@code enum ibv_qp_type}. */
    private static final Map<Integer, QueuePair.Type> QP_TYPES =
            Map.of(2, QueuePair.Type.RC, 3, QueuePair.Type.UC, 4, QueuePair.Type.UD);

    /** The fields of a completion up to its path bits. The others are timestamps, tags and Ethernet's. */
    private static final long COMPLETION_FIELDS = 0b111_1111;

    /** The one flag of a CQ that is only a promise, and the one bit of its mask that gives it. */
    private static final int SINGLE_THREADED = 1;

    private final Devices devices;
    private final Handles handles;
    private final ProcessMemory memory;
    private final Path folder;
    private final ArrayDeque<UserCq> arrivals = new ArrayDeque<>();

    /** The files of its CQs go in the folder. */
    public VerbsCalls(Devices devices, Handles handles, ProcessMemory memory, Path folder) {
        this.devices = devices;
        this.handles = handles;
        this.memory = memory;
        this.folder = folder;
    }

    /** Shows the program its new completions. */
    public void publish() {
        while (!arrivals.isEmpty()) {
            arrivals.remove().publish();
        }
    }

    public void serve(Request call) {
        Struct answer = call.answer;
        switch (call.verb) {
            case OPEN_DEVICE ->
                make(call, () -> new UserContext(devices.open(call.nextInt()), handles, next(call, EventSocket.class)));
            case QUERY_DEVICE -> DeviceQueries.device(next(call, UserContext.class).port, answer);
            case QUERY_PORT -> queryPort(nextPort(call), answer);
            case QUERY_GID -> DeviceQueries.gid(nextPort(call), call.nextInt(), answer);
            case QUERY_PKEY -> DeviceQueries.pkey(nextPort(call), call.nextInt(), answer);
            case ALLOC_PD -> make(call, () -> new UserPd(next(call, UserContext.class)));
            case REG_MR -> register(call);
            case CREATE_AH -> make(call, () -> new UserAh(next(call, UserPd.class), AddressVector.read(call.body)));
            case CREATE_CQ -> createCq(call);
            case RESIZE_CQ -> resize(next(call, UserCq.class), call);
            case ARMED_LATE -> next(call, UserCq.class).announce();
            case CREATE_SRQ -> createSrq(call);
            case MODIFY_SRQ -> next(call, UserSrq.class).modify(call.nextInt(), call.nextInt());
            case QUERY_SRQ -> next(call, UserSrq.class).query(answer);
            case CREATE_QP -> createQp(call);
            case MODIFY_QP ->
                next(call, UserQp.class)
                        .modify(new QpAttr(call.body.bytes(QpField.STRUCT_BYTES)), call.nextInt(), answer);
            case QUERY_QP -> next(call, UserQp.class).query(answer);
            default -> throw new Corruption("its socket");
        }
    }

    private void queryPort(OpenPort port, Struct answer) {
        DeviceQueries.port(port, devices.subnetInfo(port), answer);
    }

    private void register(Request call) {
        UserPd pd = next(call, UserPd.class);
        int replaced = call.nextInt();
        UserMr mr = make(call, () -> new UserMr(pd, handles.optional(replaced, UserMr.class), call, memory));
        handles.discard(replaced);
        call.answer.u32(mr.region.lkey()).u32(mr.region.rkey());
    }

    private void createCq(Request call) {
        UserContext context = next(call, UserContext.class);
        long address = call.nextLong();
        int entries = call.nextInt();
        EventSocket channel = handles.optional(call.nextInt(), EventSocket.class);
        Refusal.unlessSupported((call.nextLong() & ~COMPLETION_FIELDS) == 0);
        long mask = call.nextLong();
        long flags = call.nextLong();
        Refusal.unlessSupported(((mask | flags) & ~SINGLE_THREADED) == 0);
        handles.add(handle -> new UserCq(context, folder, handle, address, entries, channel, arrivals::add))
                .describe(call.answer);
    }

    private static void resize(UserCq cq, Request call) {
        cq.resize(call.nextInt());
        cq.describe(call.answer);
    }

    private void createSrq(Request call) {
        UserSrq srq = make(
                call,
                () -> new UserSrq(next(call, UserPd.class), call.nextLong(), call.nextInt(), segments(call.nextInt())));
        srq.query(call.answer);
    }

    private void createQp(Request call) {
        QueuePair.Type type = QP_TYPES.get(call.nextInt());
        if (type == null || (call.nextLong() & ~Posts.opcodesOf(type)) != 0) {
            throw new Refusal(Refusal.Errno.EOPNOTSUPP);
        }
        UserQp.Parts parts = new UserQp.Parts(
                next(call, UserPd.class),
                next(call, UserCq.class),
                next(call, UserCq.class),
                handles.optional(call.nextInt(), UserSrq.class));
        UserQp.Addresses addresses = new UserQp.Addresses(call.nextLong(), call.nextLong(), call.nextLong());
        QueuePair.Capabilities wanted =
                readCapabilities(call.body, parts.pd().context.port.device.limits());
        IbQp qp = make(call, () -> new UserQp(type, parts, wanted, addresses)).qp;
        QpSettings.write(qp.query().capabilities(), call.answer.u32(qp.number()).u32(Posts.opcodesOf(type)));
    }

    /** A device without inline data grants none to a program that asks for it, as Linux's hfi1 does. */
    private static QueuePair.Capabilities readCapabilities(Struct cap, DeviceLimits limits) {
        return new QueuePair.Capabilities(
                cap.u32(),
                cap.u32(),
                segments(cap.u32()),
                segments(cap.u32()),
                limits.maxInlineBytes() == 0 ? 0 : cap.u32());
    }

    /** Hardware always has room for one. */
    private static int segments(int asked) {
        return asked == 0 ? 1 : asked;
    }

    /** Its handle starts the answer. */
    private <T extends Resource> T make(Request call, Supplier<T> create) {
        return handles.add(handle -> {
            call.answer.u32(handle);
            return create.get();
        });
    }

    private <T extends Resource> T next(Request call, Class<T> type) {
        return handles.get(call.nextInt(), type);
    }

    /** A context and the number of its port. */
    private OpenPort nextPort(Request call) {
        OpenPort port = next(call, UserContext.class).port;
        Refusal.unlessValid(call.nextInt() == OpenPort.NUMBER);
        return port;
    }
}
