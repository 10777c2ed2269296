package io.ibemu.verbs.internal.driver;

import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.verbs.Access;
import io.ibemu.verbs.CompletionQueue;
import io.ibemu.verbs.DeviceLimits;
import io.ibemu.verbs.MemoryRegion;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.SharedReceiveQueue;
import io.ibemu.verbs.internal.memory.Region;
import io.ibemu.verbs.kapi.device.ForeignMemory;
import io.ibemu.verbs.kapi.device.IbPd;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A protection domain. */
public final class VerbsPd implements IbPd {
    private static final int WRITING = Region.flagsOf(Access.LOCAL_WRITE, Access.REMOTE_WRITE, Access.REMOTE_ATOMIC);

    final VerbsDevice device;
    final int number;
    private final Users users = new Users("protection domain");
    private final List<VerbsSrq> sharedQueues = new ArrayList<>(0);

    VerbsPd(VerbsDevice device, int number) {
        this.device = device;
        this.number = number;
    }

    @Override
    public VerbsMr registerMemory(int bytes, Access... access) {
        return registerMemory(ByteBuffer.allocateDirect(Math.max(0, bytes)), access);
    }

    @Override
    public VerbsMr registerMemory(ByteBuffer memory, Access... access) {
        int flags = Region.flagsOf(access);
        if (!memory.isDirect()) {
            throw Checks.invalid("only a direct buffer can be registered, since the heap moves");
        }
        if (!memory.hasRemaining()) {
            throw Checks.invalid("a region needs at least one byte");
        }
        if (memory.isReadOnly() && (flags & WRITING) != 0) {
            throw Checks.invalid("a read-only buffer cannot allow writing");
        }
        return register(memory.remaining(), memory.slice(), flags, null);
    }

    @Override
    public VerbsMr registerLengthOnly(long bytes) {
        return register(bytes, null, Region.ALL_ACCESS, null);
    }

    @Override
    public VerbsMr registerWatched(long bytes, Runnable onWrite) {
        Kernel kernel = device.kernel();
        AtomicInteger landed = new AtomicInteger();
        Signal line = kernel.signal(kernel.hostLoop(), () -> {
            for (int writes = landed.getAndSet(0); writes > 0; writes--) {
                onWrite.run();
            }
        });
        return register(bytes, null, Region.ALL_ACCESS, () -> {
            landed.incrementAndGet();
            line.raise();
        });
    }

    @Override
    public VerbsMr registerForeign(
            ForeignMemory memory, long address, long bytes, @Nullable MemoryRegion replaced, Access... access) {
        int flags = checked(Region.flagsOf(access));
        Region former = replaced == null ? null : ((VerbsMr) replaced).region;
        return device.query(() -> {
            users.add();
            if (replaced != null) {
                replaced.close();
            }
            return new VerbsMr(this, device.regions.register(number, address, bytes, flags, memory, former), null);
        });
    }

    @Override
    public VerbsQp createQueuePair(
            QueuePair.Type type, CompletionQueue sendCq, int sendDepth, CompletionQueue receiveCq, int receiveDepth) {
        return createQueuePair(type, sendCq, receiveCq, fullest(sendDepth, receiveDepth), null);
    }

    @Override
    public VerbsQp createQueuePair(
            QueuePair.Type type,
            CompletionQueue sendCq,
            int sendDepth,
            CompletionQueue receiveCq,
            SharedReceiveQueue receives) {
        return createQueuePair(type, sendCq, receiveCq, fullest(sendDepth, 0), receives);
    }

    @Override
    public VerbsQp createQueuePair(
            QueuePair.Type type,
            CompletionQueue sendCq,
            CompletionQueue receiveCq,
            QueuePair.Capabilities capabilities,
            @Nullable SharedReceiveQueue sharedReceives) {
        if (sharedReceives != null && type == QueuePair.Type.UC) {
            throw Checks.invalid("a UC QP cannot use a shared receive queue");
        }
        VerbsSrq shared = sharedReceives == null ? null : own(sharedReceives);
        VerbsCq sends = own(sendCq);
        VerbsCq receives = own(receiveCq);
        return device.query(() -> new VerbsQp(this, type, sends, receives, capabilities, shared));
    }

    @Override
    public VerbsSrq createSharedReceiveQueue(int depth) {
        return createSharedReceiveQueue(depth, device.limits().maxSegments());
    }

    @Override
    public VerbsSrq createSharedReceiveQueue(int depth, int maxSegments) {
        Checks.range("a shared queue's depth", depth, 1, device.limits().maxSharedQueueDepth());
        return device.query(() -> {
            users.checkOpen();
            VerbsSrq queue = new VerbsSrq(this, device.shape(depth, maxSegments, 0));
            sharedQueues.add(queue);
            return queue;
        });
    }

    @Override
    public void close() {
        device.free(() -> {
            users.close();
            List.copyOf(sharedQueues).forEach(VerbsSrq::close);
        });
    }

    Users users() {
        return users;
    }

    void forget(VerbsSrq closed) {
        sharedQueues.remove(closed);
    }

    private QueuePair.Capabilities fullest(int sendDepth, int receiveDepth) {
        DeviceLimits limits = device.limits();
        return new QueuePair.Capabilities(
                sendDepth, receiveDepth, limits.maxSegments(), limits.maxSegments(), limits.maxInlineBytes());
    }

    private static int checked(int flags) {
        if ((flags & WRITING) != 0 && (flags & Region.LOCAL_WRITE) == 0) {
            throw Checks.invalid("REMOTE_WRITE and REMOTE_ATOMIC need LOCAL_WRITE as well");
        }
        return flags;
    }

    private VerbsMr register(long bytes, @Nullable ByteBuffer memory, int flags, @Nullable Signal written) {
        checked(flags);
        Region region = device.query(() -> {
            users.add();
            return device.regions.register(number, bytes, flags, memory, written);
        });
        return new VerbsMr(this, region, memory);
    }

    private VerbsCq own(CompletionQueue cq) {
        if (cq instanceof VerbsCq mine && mine.device() == device) {
            return mine;
        }
        throw Checks.invalid("the CQ belongs to another device");
    }

    private VerbsSrq own(SharedReceiveQueue queue) {
        if (queue instanceof VerbsSrq mine && mine.pd == this) {
            return mine;
        }
        throw Checks.invalid("the shared receive queue belongs to another protection domain");
    }
}
