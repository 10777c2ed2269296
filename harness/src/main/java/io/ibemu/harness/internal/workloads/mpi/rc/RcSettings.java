package io.ibemu.harness.internal.workloads.mpi.rc;

import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.mpi.library.Components;
import io.ibemu.harness.internal.workloads.mpi.library.Library;
import io.ibemu.harness.internal.workloads.mpi.library.Variables;
import io.ibemu.harness.internal.workloads.mpi.rank.Transport;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.PathChoice;
import org.jspecify.annotations.Nullable;

/** What a rank's variables say of its use of verbs. Where they are silent, these are UCX's defaults. */
public final class RcSettings {
    /** 1.07 s, 7 retries, and RNR for ever at 0.96 ms. */
    public static final QueuePair.Retries USUAL_RETRIES = new QueuePair.Retries(18, 7, 7, 13);

    static final int UNSET = Transport.Home.FROM_PROFILE;
    static final int PKEY_MASK = 0x7fff;

    /** The ports to choose from, if not all. */
    @Nullable
    DeviceList devices;

    int mostDevices = Integer.MAX_VALUE;
    int portsPerAdapter = Integer.MAX_VALUE;

    /** The one port of each adapter to use, or 0. */
    int portNumber;

    /** A rendezvous goes over so many rails, none more than so many times slower than the best. */
    int rails = 2;

    double slowestRailRatio = 4;
    long leastStripeBytes = 16 << 10;

    /** Whether in a rendezvous the sender writes. Otherwise the receiver reads. */
    boolean writes;

    int eagerBytes = UNSET;
    int segmentBytes = UNSET;

    /** From this size an eager message is sent from the user's buffer. Without one, any of several segments is. */
    int zeroCopyBytes = UNSET;

    /** Whether, without that size, a streamed message goes so from the profile's. Only UCX does that. */
    boolean streamsWithoutCopy;

    /** Whether it writes an mlx5 adapter's work requests itself. Only UCX does that. */
    boolean drivesMlx5;

    /** Whether it then takes DC in place of RC; and the variable that leaves it no other choice. */
    boolean prefersDc;

    @Nullable
    Setting dcOnly;

    int initiators = UNSET;

    boolean sharesMemory = true;
    int sharedEagerBytes = UNSET;

    /** A variable that would spread an eager message's segments over rails. */
    @Nullable
    Setting forOneSegmentOnly;

    /** Or {@link PathChoice#FROM_PATH}. */
    int sl;

    /** What picks the SL on an mlx5 adapter instead. */
    @Nullable
    AdaptiveSl adaptiveSl;

    /** Without one, the port's own. */
    int mtuBytes = UNSET;

    /** Without its membership bit. Without one, the first of which the port is a full member. */
    int pkey = UNSET;

    QueuePair.Retries retries = USUAL_RETRIES;

    private RcSettings() {}

    /** Reads the variables of a library. The workload's keys {@code sl} and {@code mtu} override them. */
    public static RcSettings read(Library library, Variables variables, PathChoice keys) {
        RcSettings settings = new RcSettings();
        switch (library) {
            case UCX -> UcxVariables.read(variables, settings);
            case OPENIB -> OlderVariables.readOpenib(variables, settings);
            case MVAPICH -> OlderVariables.readMvapich(variables, settings);
            case LIBFABRIC_VERBS, DAPL_OR_OFA -> {
                settings.rails = 1;
                settings.mostDevices = library == Library.DAPL_OR_OFA ? 1 : Integer.MAX_VALUE;
                settings.sharesMemory = new Components(variables).haveIntelsSharedMemory();
            }
            default -> throw new IllegalArgumentException(library + " does not use verbs");
        }
        settings.sl = keys.sl() == PathChoice.FROM_PATH ? settings.sl : keys.sl();
        settings.adaptiveSl = keys.sl() == PathChoice.FROM_PATH ? settings.adaptiveSl : null;
        settings.mtuBytes = keys.mtuBytes() == PathChoice.FROM_PATH ? settings.mtuBytes : keys.mtuBytes();
        return settings;
    }

    /** Whether no variable keeps the library off a port. */
    public boolean allows(IbDevice device) {
        return (devices == null || devices.allows(device))
                && (portNumber == 0 || portNumber == device.port().number());
    }
}
