package io.ibemu.verbs.internal.policy;

import io.ibemu.verbs.moderation.Moderation;
import io.ibemu.verbs.moderation.ModerationPolicy;
import io.ibemu.verbs.moderation.Moderator;
import io.ibemu.verbs.moderation.PollContext;
import java.util.List;

/**
 * net_dim of Linux 6.1. On IPoIB's CQs it is wired as mlx5 wires it. Linux never put it on an RDMA CQ, where it takes a
 * completion for a packet. {@code cqe_mode} chooses between the two receive tables.
 */
public final class NetDimPolicy implements ModerationPolicy {
    private static final List<Moderation> EQE_TABLE =
            List.of(Dim.row(1, 256), Dim.row(8, 256), Dim.row(64, 256), Dim.row(128, 256), Dim.row(256, 256));
    private static final List<Moderation> CQE_TABLE =
            List.of(Dim.row(2, 256), Dim.row(8, 128), Dim.row(16, 64), Dim.row(32, 64), Dim.row(64, 64));

    private static final List<Moderation> SEND_TABLE =
            List.of(Dim.row(1, 128), Dim.row(8, 128), Dim.row(32, 128), Dim.row(64, 128), Dim.row(128, 128));

    /** What mlx5 starts each CQ with: the second row of its tables. */
    private static final Moderation MLX5_START = Dim.row(8, 128);

    @Override
    public String name() {
        return "net_dim";
    }

    @Override
    public Moderator newModerator(PollContext context, Parameters parameters) {
        return new NetDim(receiveTable(parameters, 0), Moderation.NONE, parameters);
    }

    @Override
    public Moderator newNetworkModerator(boolean receives, Parameters parameters) {
        return new NetDim(receives ? receiveTable(parameters, 1) : SEND_TABLE, MLX5_START, parameters);
    }

    private static List<Moderation> receiveTable(Parameters parameters, int usualMode) {
        return parameters.integer("cqe_mode", usualMode, 0, 1) == 0 ? EQE_TABLE : CQE_TABLE;
    }
}
