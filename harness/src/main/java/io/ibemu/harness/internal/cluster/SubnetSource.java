package io.ibemu.harness.internal.cluster;

import io.ibemu.core.Notes;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Topology;
import io.ibemu.harness.internal.input.ClusterPlan;
import io.ibemu.opensm.SubnetManager;

/** Who manages a cluster's subnet. */
public interface SubnetSource extends AutoCloseable {
    /** ibemu's own {@link SubnetManager}, under the plan's options. */
    SubnetSource OWN = (plan, notes) -> ownManager(plan.fabric().topology(), plan, notes);

    /** Has the manager decide on the subnet of a plan. */
    Subnet manage(ClusterPlan plan, Notes notes);

    /** Lets the manager go, after the run. */
    @Override
    default void close() {}

    /** Starts ibemu's own manager on a topology, under the plan's options. */
    static SubnetManager ownManager(Topology topology, ClusterPlan plan, Notes notes) {
        SubnetManager manager = SubnetManager.start(topology, plan.opensm(), plan.tavorRevision(), notes);
        manager.requireModelledTraffic();
        return manager;
    }
}
