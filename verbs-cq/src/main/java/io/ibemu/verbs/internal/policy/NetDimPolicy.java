package io.ibemu.verbs.internal.policy;

import io.ibemu.verbs.moderation.Moderation;
import io.ibemu.verbs.moderation.ModerationPolicy;
import io.ibemu.verbs.moderation.Moderator;
import io.ibemu.verbs.moderation.PollContext;
import java.util.List;

/**
 * net_dim of Linux 6.1 on an RDMA CQ, where Linux never put it. It is wired as a NAPI driver would wire it, with a
 * completion for a packet. {@code cq.cqe_mode = 1} chooses the second receive table.
 */
public final class NetDimPolicy implements ModerationPolicy {
    private static final List<Moderation> EQE_TABLE =
            List.of(Dim.row(1, 256), Dim.row(8, 256), Dim.row(64, 256), Dim.row(128, 256), Dim.row(256, 256));
    private static final List<Moderation> CQE_TABLE =
            List.of(Dim.row(2, 256), Dim.row(8, 128), Dim.row(16, 64), Dim.row(32, 64), Dim.row(64, 64));

    private static final List<Moderation> SEND_TABLE =
            List.of(Dim.row(1, 128), Dim.row(8, 128), Dim.row(32, 128), Dim.row(64, 128), Dim.row(128, 128));

    /** With the table that mlx5 takes for a receive queue. */
    public static Moderator forReceives() {
        return new NetDim(CQE_TABLE);
    }

    /** Likewise for a send queue. */
    public static Moderator forSends() {
        return new NetDim(SEND_TABLE);
    }

    @Override
    public String name() {
        return "net_dim";
    }

    @Override
    public Moderator newModerator(PollContext context, Parameters parameters) {
        return new NetDim(parameters.integer("cqe_mode", 0, 0, 1) == 0 ? EQE_TABLE : CQE_TABLE);
    }
}
