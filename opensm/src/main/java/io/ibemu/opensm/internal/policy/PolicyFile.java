package io.ibemu.opensm.internal.policy;

import io.ibemu.core.Notes;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.internal.files.NamedFiles;
import io.ibemu.opensm.internal.options.Key;
import io.ibemu.opensm.internal.partitions.Partitions;
import io.ibemu.opensm.internal.sweep.Island;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The file of {@code qos_policy_file}. It is read when a path first needs it, since tables do not depend on it. */
public final class PolicyFile {
    private final Options options;
    private final Island island;
    private final Partitions partitions;
    private final Notes notes;
    private volatile @Nullable QosPolicy policy;

    /** @param island as the first sweep found it */
    public PolicyFile(Options options, Island island, Partitions partitions, Notes notes) {
        this.options = options;
        this.island = island;
        this.partitions = partitions;
        this.notes = notes;
    }

    public QosPolicy policy() {
        QosPolicy known = policy;
        return known != null ? known : readOnce();
    }

    private synchronized QosPolicy readOnce() {
        QosPolicy known = policy;
        if (known == null) {
            known = read();
            policy = known;
        }
        return known;
    }

    private QosPolicy read() {
        String key = Key.QOS_POLICY_FILE.toString();
        if (!options.flag(Key.QOS.toString())) {
            if (options.hasFile(key)) {
                notes.add(options.origin(key), key + " has no effect, since qos is not TRUE");
            }
            return QosPolicy.NONE;
        }
        Optional<TextFile> file =
                NamedFiles.readIfThere(options, Key.QOS_POLICY_FILE, "qos-policy.conf", "no policy acts", notes);
        if (file.isEmpty()) {
            return QosPolicy.NONE;
        }
        Notes own = new Notes();
        try {
            Block blocks = Parser.parse(NamedFiles.withByteOrderMark(options, Key.QOS_POLICY_FILE, file.get()), own);
            QosPolicy read = blocks.children().isEmpty()
                    ? QosPolicy.NONE
                    : new PolicyReader(new Members(island, partitions, own), own).read(blocks);
            notes.addAll(own);
            return read;
        } catch (Rejection e) {
            notes.add(e.origin, "OpenSM gives up the whole QoS policy, so none acts: " + e.getMessage());
            return QosPolicy.NONE;
        }
    }
}
