package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.ipoib.kapi.net.QueueParameter;
import io.ibemu.verbs.kapi.device.HostSettings;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a program has chosen for an interface. Each choice that is not null overrides the host's module parameters. */
public final class InterfaceChoices {
    public @Nullable Revision revision;
    public @Nullable Integer sendEntries;
    public @Nullable Integer receiveEntries;
    public @Nullable Boolean connected;
    public @Nullable Integer mtuBytes;

    /**
     * Reads the settings of a device's interface.
     *
     * @throws InputException for a choice or a parameter that the driver refuses
     */
    public InterfaceSettings settingsOf(IbDevice device) {
        HostSettings host = device.host().settings();
        Revision driver = revision != null ? revision : host.revisions().of(Mechanism.IPOIB_QUEUES);
        List<ModuleParameters.Setting> chosen = new ArrayList<>();
        add(chosen, InterfaceSettings.TABLE, "mode", connected == null ? null : connected ? "connected" : "datagram");
        add(chosen, InterfaceSettings.TABLE, "mtu", mtuBytes);
        ModuleParameters parameters = host.parameters().followedBy(new ModuleParameters(chosen));
        int portMtuBytes = device.port().mtuCapBytes();
        int largest = InterfaceSettings.largestMtuBytes(InterfaceSettings.connected(driver, parameters), portMtuBytes);
        if (mtuBytes != null && (mtuBytes < InterfaceSettings.MIN_MTU_BYTES || mtuBytes > largest)) {
            throw new InputException(
                    Origin.NONE,
                    "the MTU runs from " + InterfaceSettings.MIN_MTU_BYTES + " to " + largest + ", not " + mtuBytes);
        }
        Notes notes = device.host().notes();
        DeviceProfile profile = device.profile();
        if (Driver.choose(driver, parameters, profile, new Notes()) != Driver.ENHANCED) {
            return InterfaceSettings.read(driver, parameters.followedBy(sizes(driver)), profile, portMtuBytes, notes);
        }
        InterfaceSettings settings = InterfaceSettings.read(driver, parameters, profile, portMtuBytes, notes);
        Rings rings = settings.rings();
        return settings.with(rings.resized(
                sendEntries == null
                        ? rings.sendEntries()
                        : QueueParameter.SEND.size(driver, sendEntries).entries(),
                receiveEntries == null
                        ? rings.receiveEntries()
                        : QueueParameter.RECEIVE.size(driver, receiveEntries).entries()));
    }

    /** The sizes as parameters of the legacy driver. */
    private ModuleParameters sizes(Revision driver) {
        List<ModuleParameters.Setting> chosen = new ArrayList<>();
        add(chosen, InterfaceSettings.MODULE, QueueParameter.SEND.name(driver), sendEntries);
        add(chosen, InterfaceSettings.MODULE, QueueParameter.RECEIVE.name(driver), receiveEntries);
        return new ModuleParameters(chosen);
    }

    private static void add(List<ModuleParameters.Setting> to, String module, String name, @Nullable Object value) {
        if (value != null) {
            to.add(new ModuleParameters.Setting(module, name, value.toString(), Origin.NONE));
        }
    }
}
