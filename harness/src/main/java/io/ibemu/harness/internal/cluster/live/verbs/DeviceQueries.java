package io.ibemu.harness.internal.cluster.live.verbs;

import io.ibemu.core.kapi.mad.Codes;
import io.ibemu.core.kapi.mad.SubnetInfo;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.harness.internal.cluster.live.link.Handles;
import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.harness.internal.cluster.live.link.Struct;
import io.ibemu.verbs.DeviceInfo;
import io.ibemu.verbs.DeviceLimits;
import io.ibemu.verbs.PortStatus;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.List;

/** What a program may ask of a device and its port. */
final class DeviceQueries {
    /** Of {@code enum ibv_device_cap_flags}: CURR_QP_STATE_MOD, PORT_ACTIVE_EVENT, SYS_IMAGE_GUID and RC_RNR_NAK_GEN. */
    private static final int CAPABILITIES = 1 << 7 | 1 << 10 | 1 << 11 | 1 << 12;

    private static final int FIRMWARE_CHARACTERS = 64;
    private static final long PAGE_SIZES = -4096;
    private static final int ATOMIC_WITHIN_DEVICE = 1;

    /** Only the first is set, as by a subnet manager without aliases. */
    private static final int GIDS = 8;

    private static final int LINK_LAYER_INFINIBAND = 1;
    private static final int POLLING = 2;
    private static final int LINK_UP = 5;
    private static final int XDR_SPEED = 256;

    /** The widths in the order of their bits. */
    private static final List<Integer> WIDTHS = List.of(1, 4, 8, 12, 2);

    private DeviceQueries() {}

    /** An {@code ibv_device_attr}. */
    static void device(OpenPort port, Struct into) {
        IbDevice device = port.device;
        DeviceInfo info = device.query();
        DeviceLimits limits = device.limits();
        int many = Handles.MAX_RESOURCES;
        int reads = limits.maxReadsInFlight();
        into.text("ibemu", FIRMWARE_CHARACTERS).be64(port.nodeGuid()).be64(info.nodeGuid());
        into.u64(Long.MAX_VALUE).u64(PAGE_SIZES); // max_mr_size, page_size_cap
        into.u32(info.vendorId()).u32(info.deviceId()).u32(0); // to hw_ver
        into.u32(many).u32(limits.maxQueueDepth()).u32(CAPABILITIES); // max_qp to device_cap_flags
        into.u32(limits.maxSegments()).u32(limits.maxSegments()); // max_sge, max_sge_rd
        into.u32(many).u32(limits.maxCqEntries()).u32(many).u32(many); // max_cq to max_pd
        into.u32(reads).u32(0).u32(many * reads).u32(reads).u32(0); // max_qp_rd_atom to max_ee_init_rd_atom
        into.u32(ATOMIC_WITHIN_DEVICE).skip(8 * Integer.BYTES); // no EE contexts, windows, raw QPs or multicast
        into.u32(many).u32(0).u32(0); // max_ah, and no FMRs
        into.u32(many).u32(limits.maxSharedQueueDepth()).u32(limits.maxSegments()); // max_srq to max_srq_sge
        into.u16(device.queryPort().pkeys().size());
        into.u8(device.profile().count("adapter.ack_delay_exponent", 0, 31)).u8(OpenPort.NUMBER);
    }

    /** An {@code ibv_port_attr}. */
    static void port(OpenPort port, SubnetInfo subnet, Struct into) {
        PortStatus status = port.device.queryPort();
        int speed = speed(status.rate().speed());
        into.u32(status.state().ordinal() + 1);
        into.u32(Codes.infinibandMtuCode(port.device.port().mtuCapBytes()))
                .u32(Codes.infinibandMtuCode(status.mtuBytes()));
        into.u32(GIDS).u32(0).u32(Integer.MAX_VALUE).u32(0).u32(0); // gid_tbl_len to qkey_viol_cntr
        into.u16(status.pkeys().size()).u16(status.lid()).u16(status.smLid()).u8(status.lmc());
        into.u8(Integer.numberOfTrailingZeros(subnet.dataVls()) + 1).u8(0); // max_vl_num, sm_sl
        into.u8(subnet.subnetTimeout()).u8(0);
        into.u8(1 << WIDTHS.indexOf(status.rate().width())).u8(Math.min(speed, XDR_SPEED / 2));
        into.u8(status.state() == PortStatus.State.DOWN ? POLLING : LINK_UP).u8(LINK_LAYER_INFINIBAND);
        into.u8(0).u16(0).u32(speed); // flags, port_cap_flags2, active_speed_ex
    }

    static void gid(OpenPort port, int index, Struct into) {
        Refusal.unlessValid(index >= 0 && index < GIDS);
        Refusal.unless(index == 0, Refusal.Errno.ENODATA);
        port.writeGid(port.device.port().guid(), into);
    }

    static void pkey(OpenPort port, int index, Struct into) {
        List<Integer> pkeys = port.device.queryPort().pkeys();
        Refusal.unlessValid(index >= 0 && index < pkeys.size());
        into.be16(pkeys.get(index));
    }

    private static int speed(LinkSpeed speed) {
        return switch (speed) {
            case SDR -> 1;
            case DDR -> 2;
            case QDR -> 4;
            case FDR10 -> 8;
            case FDR -> 16;
            case EDR, OPA -> 32;
            case HDR -> 64;
            case NDR -> 128;
            case XDR, UNLIMITED -> XDR_SPEED;
        };
    }
}
