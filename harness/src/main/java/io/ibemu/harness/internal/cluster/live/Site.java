package io.ibemu.harness.internal.cluster.live;

import io.ibemu.harness.internal.cluster.live.cm.AddressBook;
import io.ibemu.harness.internal.cluster.live.verbs.Devices;
import io.ibemu.verbs.kapi.Testbed;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;

/**
 * What all processes of a live cluster share.
 *
 * @param folder holds the socket and the shared files, and is the user's alone
 * @param unusedHandles gives each handle once
 */
record Site(Path folder, Devices devices, AddressBook addresses, HostFiles hostFiles, IntSupplier unusedHandles) {
    static Site of(Testbed testbed, Path folder) {
        Devices devices = new Devices(testbed);
        return new Site(
                folder,
                devices,
                new AddressBook(devices, testbed.wire().subnet()),
                new HostFiles(folder, testbed.wire()),
                new AtomicInteger()::incrementAndGet);
    }
}
