package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.ipoib.kapi.net.NetInterface;
import io.ibemu.ipoib.kapi.net.QueueParameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.agrona.BitUtil;

/**
 * The number and the sizes of an interface's queues.
 *
 * @param channels the most pairs of a send and a receive ring; a host with fewer cores has one for each
 * @param txQueueLength the packets that may wait for each send ring
 * @param logLines what the driver logs as it sets them up
 */
public record Rings(int channels, int sendEntries, int receiveEntries, int txQueueLength, List<String> logLines) {
    /** These are mlx5's. */
    private static final int DEFAULT_CHANNELS = 64;

    private static final int MAX_CHANNELS = 128;
    private static final int ENHANCED_SENDS = 1024;
    private static final int ENHANCED_RECEIVES = 512;
    private static final int MIN_ENHANCED_SENDS = 64;
    private static final int MIN_ENHANCED_RECEIVES = 16;
    private static final int MAX_TX_QUEUE_LENGTH = 1 << 20;
    private static final List<String> ENHANCED_KEYS = List.of("channels", "rx_ring", "tx_ring");

    static Rings read(Revision revision, boolean enhanced, ModuleParameters parameters, Notes notes) {
        List<String> log = new ArrayList<>();
        int receives = enhanced ? 0 : entries(QueueParameter.RECEIVE, revision, parameters, notes, log);
        int sends = entries(QueueParameter.SEND, revision, parameters, notes, log);
        int txQueueLength =
                count("txqueuelen", 1, MAX_TX_QUEUE_LENGTH, parameters).orElse(2 * sends);
        if (!enhanced) {
            for (String key : ENHANCED_KEYS) {
                parameters
                        .find(InterfaceSettings.TABLE, key)
                        .ifPresent(given -> given.passOver("only Enhanced IPoIB has it", notes));
            }
            return new Rings(1, sends, receives, txQueueLength, log);
        }
        parameters
                .find(InterfaceSettings.MODULE, QueueParameter.RECEIVE.name(revision))
                .ifPresent(given -> given.passOver(
                        "Enhanced IPoIB has its own rings; set hosts.ipoib.rx_ring, as by 'ethtool -G'", notes));
        parameters
                .find(InterfaceSettings.MODULE, QueueParameter.SEND.name(revision))
                .ifPresent(
                        given -> notes.add(
                                given.origin(),
                                given
                                        + " sets only the default of txqueuelen: Enhanced IPoIB has its own rings; set hosts.ipoib.tx_ring, as by 'ethtool -G'"));
        return new Rings(
                count("channels", 1, MAX_CHANNELS, parameters).orElse(DEFAULT_CHANNELS),
                ring("tx_ring", MIN_ENHANCED_SENDS, parameters, notes).orElse(ENHANCED_SENDS),
                ring("rx_ring", MIN_ENHANCED_RECEIVES, parameters, notes).orElse(ENHANCED_RECEIVES),
                txQueueLength,
                log);
    }

    Rings resized(int sends, int receives) {
        return new Rings(channels, sends, receives, txQueueLength, logLines);
    }

    private static Optional<Integer> count(String key, int min, int max, ModuleParameters parameters) {
        return parameters.find(InterfaceSettings.TABLE, key).map(given -> (int) given.asLong(min, max));
    }

    private static Optional<Integer> ring(String key, int min, ModuleParameters parameters, Notes notes) {
        return parameters.find(InterfaceSettings.TABLE, key).map(given -> {
            int requested = (int) given.asLong(min, NetInterface.MAX_ENHANCED_RING_ENTRIES);
            int entries = BitUtil.findNextPositivePowerOfTwo(requested);
            if (entries != requested) {
                notes.add(given.origin(), given + " gives " + entries + " entries: it is rounded up to a power of two");
            }
            return entries;
        });
    }

    /** The size that a parameter of the module gives. */
    private static int entries(
            QueueParameter parameter, Revision revision, ModuleParameters parameters, Notes notes, List<String> log) {
        Optional<ModuleParameters.Setting> setting = revision == Revision.BEFORE
                ? Optional.empty()
                : parameters.find(InterfaceSettings.MODULE, parameter.name(revision));
        int requested = setting.map(ModuleParameters.Setting::asInt).orElse(parameter.defaultEntries(revision));
        QueueParameter.Size size = parameter.size(revision, requested);
        setting.filter(given -> size.entries() != requested)
                .ifPresent(given -> notes.add(
                        given.origin(),
                        given + " gives " + size.entries() + " entries: it is " + parameter.rule(revision)));
        if (size.warned()) {
            String fault = requested > size.readBack() ? " is too big, use max " : " is too small, use min ";
            log.add("ipoib_" + parameter.name(revision) + fault + size.readBack() + " instead");
        }
        if (revision == Revision.PATCH) {
            log.add((parameter == QueueParameter.SEND ? "TX" : "RX") + "_RING_SIZE is set to " + size.entries()
                    + " entries");
        }
        return size.entries();
    }
}
