package io.ibemu.harness.internal.cluster.live;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.topology.Host;
import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.harness.internal.cluster.live.link.Struct;
import io.ibemu.harness.internal.cluster.live.verbs.Devices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What a host's programs find under {@code /sys/class/infiniband} and {@code /dev/infiniband}: enough to see its devices. */
final class HostFiles {
    private static final int NAME_CHARACTERS = 64;

    /** UCX takes a device only if its node is one. */
    private static final Path CHARACTER_DEVICE = Path.of("/dev/null");

    private final Path folder;
    private final Set<Host> written = new HashSet<>();

    HostFiles(Path folder) {
        this.folder = folder;
    }

    /** Writes a {@code struct device_entry} for the device at a place in a host's list. */
    void describe(Host host, int place, Struct into) {
        List<Devices.Named> devices = Devices.of(host);
        Refusal.unless(place >= 0 && place < devices.size(), Refusal.Errno.ENOENT);
        int number = host.adapters().get(0).index();
        if (written.add(host)) {
            write(folder.resolve("host" + number), devices);
        }
        Devices.Named device = devices.get(place);
        into.u32(number).u32(device.port().index()).be64(Devices.nodeGuid(device.port()));
        into.text(device.name(), NAME_CHARACTERS);
    }

    /** A device's net interface is the loopback, whose address reaches it. */
    private static void write(Path root, List<Devices.Named> devices) {
        try {
            Path nodes = Files.createDirectories(root.resolve("dev/infiniband"));
            Files.createSymbolicLink(nodes.resolve("rdma_cm"), CHARACTER_DEVICE);
            for (Devices.Named device : devices) {
                String node = "uverbs" + device.port().index();
                Files.createSymbolicLink(nodes.resolve(node), CHARACTER_DEVICE);
                Files.createDirectories(root.resolve("sys/class/infiniband/" + device.name() + "/device/net/lo"));
                Path verbs = Files.createDirectories(root.resolve("sys/class/infiniband_verbs/" + node));
                Files.writeString(verbs.resolve("ibdev"), device.name() + "\n");
            }
        } catch (IOException e) {
            throw new InputException(Origin.of(root), "cannot write here (" + e.getMessage() + "); is the disk full?");
        }
    }
}
