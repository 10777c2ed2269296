package io.ibemu.core.topology;

/** The MTU that a port supports, which no topology file gives. The device ids are those of the PCI ID repository. */
final class MtuCaps {

    private static final int SWITCH_PORT_0_MTU_BYTES = 1024;

    private MtuCaps() {}

    static int bytes(int deviceId, int portNumber) {
        if (portNumber == 0) {
            return SWITCH_PORT_0_MTU_BYTES;
        }
        return switch (deviceId) {
            // InfiniHost and InfiniHost III adapters, and the InfiniScale I to III switches of their time.
            case 0x5a44, 0x6278, 0x6282, 0x6274, 0x5e8c, 0xa87c, 0xb924, 0x5a05, 0x5a06, 0x5a31 -> 2048;
            default -> 4096;
        };
    }
}
