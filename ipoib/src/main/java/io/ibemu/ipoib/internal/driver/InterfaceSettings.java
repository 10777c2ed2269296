package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.kapi.net.NetInterface;
import io.ibemu.ipoib.kapi.net.QueueParameter;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import java.util.List;

/**
 * How an interface is set up: the module's parameters, and what an administrator sets with {@code ip} and {@code ethtool}.
 *
 * @param mtuBytes the IP MTU asked for, or 0 for the largest that the mode allows
 */
public record InterfaceSettings(
        Revision revision,
        Driver driver,
        Rings rings,
        boolean connected,
        int mtuBytes,
        Coalescing coalescing,
        Offloads offloads) {
    public static final int MIN_MTU_BYTES = 72;

    static final String MODULE = "ib_ipoib";
    static final String TABLE = "ipoib";

    private static final List<String> KEYS = List.of(
            "mode",
            "mtu",
            "rx_frames",
            "rx_usecs",
            "cq.moderation",
            "txqueuelen",
            "channels",
            "rx_ring",
            "tx_ring",
            "tx_checksum",
            "rx_checksum",
            "tso",
            "gro");

    /** Reads a host's settings for one of its ports, and notes those that do not take effect as given. */
    public static InterfaceSettings read(
            Revision revision, ModuleParameters parameters, DeviceProfile profile, int portMtuBytes, Notes notes) {
        boolean connected = connected(revision, parameters);
        Driver driver = Driver.choose(revision, parameters, profile, notes);
        InterfaceSettings settings = new InterfaceSettings(
                revision,
                driver,
                Rings.read(revision, driver == Driver.ENHANCED, parameters, notes),
                connected,
                parameters
                        .find(TABLE, "mtu")
                        .map(mtu -> mtuBytes(mtu, connected, driver, portMtuBytes))
                        .orElse(0),
                new Coalescing(revision, driver, parameters, notes),
                Offloads.read(revision, connected, parameters, profile, notes));
        for (ModuleParameters.Setting rest : parameters.takeRest(MODULE)) {
            rest.passOver(whyIgnored(rest.name(), revision), notes);
        }
        for (ModuleParameters.Setting unknown : parameters.takeRest(TABLE)) {
            throw new InputException(
                    unknown.origin(),
                    "unknown key '" + TABLE + "." + unknown.name() + "'; " + adviceOnKey(unknown.name(), revision));
        }
        return settings;
    }

    public static int largestMtuBytes(boolean connected, int portMtuBytes) {
        return connected ? NetInterface.CONNECTED_MTU_BYTES : portMtuBytes - NetBuffer.LINK_HEADER_BYTES;
    }

    boolean isEnhanced() {
        return driver == Driver.ENHANCED;
    }

    InterfaceSettings with(Rings others) {
        return new InterfaceSettings(revision, driver, others, connected, mtuBytes, coalescing, offloads);
    }

    static boolean connected(Revision revision, ModuleParameters parameters) {
        ModuleParameters.Setting mode = parameters.find(TABLE, "mode").orElse(null);
        if (mode == null || mode.value().equalsIgnoreCase("datagram")) {
            return false;
        }
        if (!mode.value().equalsIgnoreCase("connected")) {
            throw mode.refuse("is neither datagram nor connected");
        }
        if (revision != Revision.CURRENT) {
            throw needsCurrent(mode, "has only datagram mode");
        }
        return true;
    }

    private static int mtuBytes(ModuleParameters.Setting mtu, boolean connected, Driver driver, int portMtuBytes) {
        int bytes = (int) mtu.asLong(MIN_MTU_BYTES, NetInterface.CONNECTED_MTU_BYTES);
        int largest = largestMtuBytes(connected, portMtuBytes);
        if (bytes > largest) {
            throw new InputException(
                    mtu.origin(),
                    mtu + " is more than the " + largest
                            + " that this port takes in datagram mode; lower it, or set ipoib.mode to \"connected\" in the current revision"
                            + (driver == Driver.LEGACY ? "" : ", which takes ib_ipoib " + Driver.PARAMETER + "=0"));
        }
        return bytes;
    }

    static InputException needsCurrent(ModuleParameters.Setting setting, String lack) {
        return new InputException(
                setting.origin(),
                setting + " cannot be set: the driver of 2006 " + lack
                        + "; remove it, or set revisions.ipoib-queues to \"current\"");
    }

    private static String whyIgnored(String name, Revision revision) {
        for (QueueParameter parameter : QueueParameter.values()) {
            if (name.equals(parameter.name(Revision.PATCH)) || name.equals(parameter.name(Revision.CURRENT))) {
                return revision == Revision.BEFORE
                        ? "before the patch the size is fixed at " + parameter.defaultEntries(revision)
                                + "; the patch calls it " + parameter.name(Revision.PATCH)
                                + ", and the current revision " + parameter.name(Revision.CURRENT)
                        : "the " + revision + " revision calls it " + parameter.name(revision);
            }
        }
        if (name.equals("max_nonsrq_conn_qp") && revision == Revision.CURRENT) {
            return "every modelled adapter has a shared receive queue";
        }
        if (KEYS.contains(name)) {
            return "it is not a module parameter; set hosts." + TABLE + "." + name;
        }
        return "the " + revision + " revision has no such parameter"
                + Spelling.nearest(name, parameterNames(revision))
                        .map(meant -> "; did you mean '" + meant + "'?")
                        .orElse("");
    }

    private static String adviceOnKey(String name, Revision revision) {
        return Spelling.nearest(name, parameterNames(revision))
                .map(meant -> "did you mean '" + MODULE + "." + meant + "'?")
                .orElseGet(() -> Spelling.advice(name, KEYS));
    }

    private static List<String> parameterNames(Revision revision) {
        return List.of(QueueParameter.SEND.name(revision), QueueParameter.RECEIVE.name(revision), Driver.PARAMETER);
    }
}
