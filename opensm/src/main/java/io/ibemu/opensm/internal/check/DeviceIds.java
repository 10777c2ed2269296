package io.ibemu.opensm.internal.check;

import io.ibemu.core.topology.LinkSpeed;
import java.util.Optional;

/** The chip behind a node's device id. The ids are those of the PCI ID repository. */
final class DeviceIds {

    /** A chip, and the fastest InfiniBand lanes that any product built on it has. */
    record Model(String name, LinkSpeed topSpeed) {}

    private DeviceIds() {}

    static Optional<Model> model(int deviceId) {
        return Optional.ofNullable(
                switch (deviceId) {
                    case 0x5a44 -> new Model("InfiniHost", LinkSpeed.SDR);
                    case 0x6278, 0x6282, 0x6274, 0x5e8c -> new Model("InfiniHost III", LinkSpeed.DDR);
                    case 0x6340 -> new Model("ConnectX", LinkSpeed.SDR);
                    case 0x634a, 0x6732 -> new Model("ConnectX", LinkSpeed.DDR);
                    case 0x6354, 0x673c, 0x6746 -> new Model("ConnectX-2", LinkSpeed.QDR);
                    case 0x1003, 0x1007 -> new Model("ConnectX-3", LinkSpeed.FDR);
                    case 0x1011 -> new Model("Connect-IB", LinkSpeed.FDR);
                    case 0x1013 -> new Model("ConnectX-4", LinkSpeed.EDR);
                    case 0x1017, 0x1019 -> new Model("ConnectX-5", LinkSpeed.EDR);
                    case 0x101b -> new Model("ConnectX-6", LinkSpeed.HDR);
                    case 0x1021 -> new Model("ConnectX-7", LinkSpeed.NDR);
                    case 0xa87c -> new Model("InfiniScale", LinkSpeed.SDR);
                    case 0xb924 -> new Model("InfiniScale III", LinkSpeed.DDR);
                    case 0xbd34, 0xbd35, 0xbd36 -> new Model("InfiniScale IV", LinkSpeed.QDR);
                    case 0xc738 -> new Model("SwitchX", LinkSpeed.FDR);
                    case 0xcb20 -> new Model("Switch-IB", LinkSpeed.EDR);
                    case 0xcf08 -> new Model("Switch-IB 2", LinkSpeed.EDR);
                    case 0xd2f0 -> new Model("Quantum", LinkSpeed.HDR);
                    case 0xd2f2 -> new Model("Quantum-2", LinkSpeed.NDR);
                    default -> null;
                });
    }
}
