package io.ibemu.harness.internal.cluster.live;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.wire.EndPort;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.harness.internal.cluster.live.link.Struct;
import io.ibemu.harness.internal.cluster.live.verbs.Devices;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a host's programs find under {@code /sys/class/infiniband} and {@code /dev/infiniband}: enough to see its devices. */
final class HostFiles {
    private static final int NAME_CHARACTERS = 64;

    /** UCX takes a device only if its node is one. */
    private static final Path CHARACTER_DEVICE = Path.of("/dev/null");

    private final Path folder;
    private final Wire wire;
    private final Set<Host> written = new HashSet<>();

    /** What each file that can change holds. */
    private final Map<Path, String> shown = new HashMap<>();

    HostFiles(Path folder, Wire wire) {
        this.wire = wire;
        this.folder = folder;
    }

    /** Writes a {@code struct device_entry} for the device at a place in a host's list. The library asks before each look at the files. */
    void describe(Host host, int place, Struct into) {
        List<Devices.Named> devices = Devices.of(host);
        Refusal.unless(place >= 0 && place < devices.size(), Refusal.Errno.ENOENT);
        int number = host.adapters().get(0).index();
        Path root = folder.resolve("host" + number);
        try {
            if (written.add(host)) {
                create(root, devices);
            }
            for (Devices.Named each : devices) {
                update(root, each);
            }
        } catch (IOException e) {
            throw new InputException(Origin.of(root), "cannot write here (" + e.getMessage() + "); is the disk full?");
        }
        Devices.Named device = devices.get(place);
        into.u32(number).u32(device.port().index()).be64(Devices.nodeGuid(device.port()));
        into.text(device.name(), NAME_CHARACTERS);
    }

    /** A device's net interface is the loopback, whose address reaches it. */
    private static void create(Path root, List<Devices.Named> devices) throws IOException {
        Path nodes = Files.createDirectories(root.resolve("dev/infiniband"));
        Files.createSymbolicLink(nodes.resolve("rdma_cm"), CHARACTER_DEVICE);
        for (Devices.Named device : devices) {
            String node = "uverbs" + device.port().index();
            Files.createSymbolicLink(nodes.resolve(node), CHARACTER_DEVICE);
            Files.createDirectories(folderOf(root, device).resolve("device/net/lo"));
            Files.createDirectories(folderOf(root, device).resolve("ports/1"));
            Path verbs = Files.createDirectories(root.resolve("sys/class/infiniband_verbs/" + node));
            Files.writeString(verbs.resolve("ibdev"), device.name() + "\n");
        }
    }

    private void update(Path root, Devices.Named device) throws IOException {
        EndPort end = wire.endPort(device.port());
        LinkRate rate = end.rate();
        String gbps =
                BigDecimal.valueOf(rate.nominalGbps()).stripTrailingZeros().toPlainString();
        Path port = folderOf(root, device).resolve("ports/1");
        show(port.resolve("state"), end.state().code() + ": " + end.state());
        show(port.resolve("lid"), "0x" + Integer.toHexString(end.lid()));
        show(port.resolve("rate"), gbps + " Gb/sec (" + rate.width() + "X " + rate.speed() + ")");
        show(port.resolve("link_layer"), "InfiniBand");
    }

    private void show(Path file, String line) throws IOException {
        if (!line.equals(shown.put(file, line))) {
            Files.move(Files.writeString(folder.resolve("draft"), line + "\n"), file, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private static Path folderOf(Path root, Devices.Named device) {
        return root.resolve("sys/class/infiniband").resolve(device.name());
    }
}
