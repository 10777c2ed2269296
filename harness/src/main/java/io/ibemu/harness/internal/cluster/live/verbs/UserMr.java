package io.ibemu.harness.internal.cluster.live.verbs;

import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.harness.internal.cluster.live.link.Request;
import io.ibemu.harness.internal.cluster.live.link.Struct;
import io.ibemu.harness.internal.cluster.live.memory.ProcessMemory;
import io.ibemu.verbs.Access;
import io.ibemu.verbs.MemoryRegion;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An {@code ibv_mr}. */
final class UserMr extends Member {
    /** Of {@code enum ibv_access_flags}: memory windows, offsets from zero, and on-demand paging. */
    private static final int ABSENT_ACCESS = 0b111 << 4;

    /** The four rights, the hint of huge pages, and the flags that a device may ignore. */
    private static final int KNOWN_ACCESS = 0b1111 | 1 << 7 | 0x3ff << 20;

    final MemoryRegion region;

    /** @param replaced the region whose keys it takes over */
    UserMr(UserPd pd, @Nullable UserMr replaced, Request request, ProcessMemory memory) {
        super(pd.context);
        long address = request.nextLong();
        long bytes = request.nextLong();
        long iova = request.nextLong();
        int flags = request.nextInt();
        boolean mapped = request.nextLong() != 0;
        Refusal.unlessSupported((flags & ABSENT_ACCESS) == 0);
        Refusal.unlessValid((flags & ~KNOWN_ACCESS) == 0 && iova >= 0 && iova + bytes > iova);
        Refusal.unlessValid(replaced == null || replaced.context == context);
        Refusal.unless(mapped, Refusal.Errno.EFAULT);
        region = pd.pd.registerForeign(
                memory.from(address), iova, bytes, replaced == null ? null : replaced.region, access(flags));
    }

    /** The rights among some flags, whose low bits are in the order of {@link Access}. */
    static Access[] access(int flags) {
        return Arrays.stream(Access.values())
                .filter(right -> (flags >> right.ordinal() & 1) != 0)
                .toArray(Access[]::new);
    }

    @Override
    public void destroy(Struct farewell) {
        region.close();
    }
}
