package io.ibemu.opensm.internal.files;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.internal.options.Key;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** Opens the files that options name. */
public final class NamedFiles {
    private NamedFiles() {}

    /** The file of a key that is set. It is an error if it is not there, since the real fabric has it. */
    public static Optional<TextFile> read(Options options, Key key) {
        int limitBytes = key == Key.LFTS_FILE ? TextFile.LARGE_LIMIT_BYTES : TextFile.SMALL_LIMIT_BYTES;
        return options.file(key.toString()).map(file -> TextFile.read(options.inputs(), file, limitBytes));
    }

    /** The file of a key that has been {@linkplain #read read}, with the mark that was dropped from its start, if any. */
    public static TextFile withByteOrderMark(Options options, Key key, TextFile read) {
        try {
            byte[] bytes =
                    options.inputs().read(options.file(key.toString()).orElseThrow(), TextFile.SMALL_LIMIT_BYTES);
            String start = new String(bytes, 0, Math.min(bytes.length, 3), StandardCharsets.UTF_8);
            return start.equals("\uFEFF") ? new TextFile(read.name(), start + read.text()) : read;
        } catch (IOException e) {
            throw new UncheckedIOException("the inputs remember what they have read", e);
        }
    }

    /** Reads every file that is named and there. What is wrong with one is said only when it is used. */
    public static void readAhead(Options options) {
        for (Key key : Key.values()) {
            if (key.kind() == Key.Kind.FILE && options.hasFile(key.toString())) {
                try {
                    read(options, key);
                } catch (InputException unused) {
                    // The engine that needs it reads it again.
                }
            }
        }
    }

    /**
     * Reads a file that every generated opensm.conf names, and that most sites do not have. Under that name it may be missing.
     *
     * @param otherwise what holds without it
     */
    public static Optional<TextFile> readIfThere(
            Options options, Key key, String stockName, String otherwise, Notes notes) {
        String name = key.toString();
        Optional<String> path = options.text(name);
        if (path.isPresent()
                && options.isFromFile(name)
                && path.get().endsWith("/" + stockName)
                && !options.hasFile(name)) {
            notes.add(
                    options.origin(name),
                    key + " " + path.get() + " is not there, so " + otherwise
                            + "; if the cluster has that file, set this key to a copy");
            return Optional.empty();
        }
        return read(options, key);
    }
}
