package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.ipoib.kapi.net.QueueParameter;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import java.util.Optional;
import java.util.stream.Stream;

/** Whose queues an interface runs on. */
enum Driver {
    /** Those of {@code ib_ipoib}, on an adapter that has no others. */
    LEGACY,
    /** The same, on an adapter that has Enhanced IPoIB. */
    FALLBACK,
    /** Enhanced IPoIB: the channels of {@code mlx5_core}. */
    ENHANCED;

    static final String PARAMETER = "ipoib_enhanced";

    /** It is the enhanced one wherever there is one, unless that is turned off or lacks something that was asked for. */
    static Driver choose(Revision revision, ModuleParameters parameters, DeviceProfile profile, Notes notes) {
        Optional<ModuleParameters.Setting> parameter = parameters.find(InterfaceSettings.MODULE, PARAMETER);
        boolean wanted = parameter.map(given -> given.asInt() != 0).orElse(true);
        if (!profile.flag("ipoib.enhanced")) {
            parameter
                    .filter(given -> wanted)
                    .ifPresent(given -> given.passOver(profile.name() + " has no Enhanced IPoIB", notes));
            return LEGACY;
        }
        if (!wanted) {
            return FALLBACK;
        }
        Optional<String> lack = whatEnhancedLacks(revision, parameters);
        lack.ifPresent(what -> notes.add("Enhanced IPoIB, the default on " + profile.name() + ", has no " + what
                + ", so the legacy driver runs. That takes ib_ipoib " + PARAMETER
                + "=0 with MLNX_OFED, or a Linux built without CONFIG_MLX5_CORE_IPOIB"));
        return lack.isPresent() ? FALLBACK : ENHANCED;
    }

    /** A file's queue sizes may be passed over, since it serves many hosts, but a program's are meant to act. */
    private static Optional<String> whatEnhancedLacks(Revision revision, ModuleParameters parameters) {
        if (revision != Revision.CURRENT) {
            return Optional.of("revision \"" + revision + "\" of ipoib-queues");
        }
        if (InterfaceSettings.connected(revision, parameters)) {
            return Optional.of("connected mode");
        }
        return Stream.of(QueueParameter.values())
                .flatMap(queue -> parameters.find(InterfaceSettings.MODULE, queue.name(revision)).stream())
                .filter(size -> size.origin().equals(ModuleParameters.FROM_PROGRAM))
                .map(size -> "ring that " + size.name() + " sizes")
                .findFirst();
    }
}
