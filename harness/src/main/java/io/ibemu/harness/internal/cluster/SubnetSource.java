package io.ibemu.harness.internal.cluster;

import io.ibemu.core.Notes;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.harness.internal.input.ClusterPlan;
import io.ibemu.opensm.SubnetManager;

/** Who manages a cluster's subnet. */
public interface SubnetSource extends AutoCloseable {
    /** ibemu's own {@link SubnetManager}, under the plan's options. */
    SubnetSource OWN = SubnetSource::ownManager;

    /** Has the manager decide on the subnet of a plan. */
    Subnet manage(ClusterPlan plan, Notes notes);

    /** Lets the manager go, after the run. */
    @Override
    default void close() {}

    private static Subnet ownManager(ClusterPlan plan, Notes notes) {
        SubnetManager manager =
                SubnetManager.start(plan.fabric().topology(), plan.opensm(), plan.tavorRevision(), notes);
        manager.requireModelledTraffic();
        return manager;
    }
}
