package io.ibemu.opensm.internal.options;

import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.opensm.Options;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/** A file with a GUID at the start of each line, such as a root file. */
public final class GuidFile {
    private GuidFile() {}

    /** The GUIDs of the file that a key names, in order and each once; empty if the key is not set. */
    public static Optional<Set<Long>> read(Options options, Key key) {
        return options.file(key.toString()).map(path -> {
            Set<Long> guids = new LinkedHashSet<>();
            TextFile.read(path, TextFile.SMALL_LIMIT_BYTES).forEachLine((line, origin) -> {
                if (!line.startsWith("#")) {
                    guids.add(Values.guid(line.split("[\\s#]", 2)[0], origin));
                }
            });
            return guids;
        });
    }
}
