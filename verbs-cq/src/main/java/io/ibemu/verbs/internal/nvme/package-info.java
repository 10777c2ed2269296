/** NVMe over Fabrics on kernel CQs: the nvme-rdma host and the nvmet-rdma target. Only lengths cross the wire. */
@NullMarked
package io.ibemu.verbs.internal.nvme;

import org.jspecify.annotations.NullMarked;
