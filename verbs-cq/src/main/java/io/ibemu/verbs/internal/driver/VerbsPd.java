package io.ibemu.verbs.internal.driver;

import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.verbs.Access;
import io.ibemu.verbs.CompletionQueue;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.SharedReceiveQueue;
import io.ibemu.verbs.internal.memory.Region;
import io.ibemu.verbs.kapi.device.IbPd;
import java.nio.ByteBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** A protection domain. */
public final class VerbsPd implements IbPd {
    private static final int ALL_ACCESS = flagsOf(Access.values());

    final VerbsDevice device;
    final int number;
    private final Users users = new Users("protection domain");

    VerbsPd(VerbsDevice device, int number) {
        this.device = device;
        this.number = number;
    }

    @Override
    public VerbsMr registerMemory(int bytes, Access... access) {
        if (bytes <= 0) {
            throw VerbsDevice.invalid("a region needs at least one byte, not " + bytes);
        }
        return register(bytes, ByteBuffer.allocateDirect(bytes), flagsOf(access), null);
    }

    @Override
    public VerbsMr registerLengthOnly(long bytes) {
        return register(bytes, null, ALL_ACCESS, null);
    }

    @Override
    public VerbsMr registerWatched(long bytes, Runnable onWrite) {
        Kernel kernel = device.kernel();
        return register(bytes, null, ALL_ACCESS, kernel.signal(kernel.hostLoop(), onWrite));
    }

    @Override
    public VerbsQp createQueuePair(
            QueuePair.Type type, CompletionQueue sendCq, int sendDepth, CompletionQueue receiveCq, int receiveDepth) {
        ReceiveQueue receives =
                VerbsDevice.checkDepth(receiveDepth, 0) == 0 ? null : new ReceiveQueue(this, receiveDepth, false);
        return new VerbsQp(this, type, own(sendCq), sendDepth, own(receiveCq), receives);
    }

    @Override
    public VerbsQp createQueuePair(
            QueuePair.Type type,
            CompletionQueue sendCq,
            int sendDepth,
            CompletionQueue receiveCq,
            SharedReceiveQueue receives) {
        if (!(receives instanceof ReceiveQueue shared) || shared.pd != this) {
            throw VerbsDevice.invalid("the shared receive queue belongs to another protection domain");
        }
        return new VerbsQp(this, type, own(sendCq), sendDepth, own(receiveCq), shared);
    }

    @Override
    public ReceiveQueue createSharedReceiveQueue(int depth) {
        device.command(users::checkOpen);
        return new ReceiveQueue(this, depth, true);
    }

    @Override
    public void close() {
        device.command(users::close);
    }

    Users users() {
        return users;
    }

    private VerbsMr register(long bytes, @Nullable ByteBuffer memory, int flags, @Nullable Signal written) {
        if ((flags & Region.REMOTE_WRITE) != 0 && (flags & Region.LOCAL_WRITE) == 0) {
            throw VerbsDevice.invalid("REMOTE_WRITE needs LOCAL_WRITE as well");
        }
        Region region = device.query(() -> {
            users.add();
            return device.transport()
                    .regions()
                    .register(number, bytes, flags, memory == null ? null : new UnsafeBuffer(memory), written);
        });
        return new VerbsMr(this, region, memory);
    }

    private static int flagsOf(Access[] access) {
        int flags = 0;
        for (Access each : access) {
            flags |= 1 << each.ordinal();
        }
        return flags;
    }

    private VerbsCq own(CompletionQueue cq) {
        if (cq instanceof VerbsCq mine && mine.device() == device) {
            return mine;
        }
        throw VerbsDevice.invalid("the CQ belongs to another device");
    }
}
