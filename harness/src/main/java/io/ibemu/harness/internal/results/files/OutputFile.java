package io.ibemu.harness.internal.results.files;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.UUID;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** A file that is either whole or absent. It is written under a hidden name, and then put in place by one rename. */
public final class OutputFile implements AutoCloseable {
    private static final String RESULT = "result";
    private static final String WHOLE = ". Earlier results are whole";

    private final Path file;
    private final boolean force;
    private final String option;
    private final Path draft;
    private @Nullable FileOutputStream out;

    /**
     * Checks that the place is free, or may be taken.
     *
     * @param option the one that the user chose the place with
     */
    public OutputFile(Path file, Overwrite overwrite, String option) {
        this.file = file;
        this.force = overwrite.force();
        this.option = option;
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new InputException(
                    Origin.of(file),
                    (Files.isDirectory(file) ? "a folder" : "a device or pipe")
                            + " is in the result's way; choose another " + option + WHOLE);
        }
        overwrite.check(file, option, RESULT);
        draft = file.toAbsolutePath().resolveSibling("." + UUID.randomUUID() + ".part");
    }

    /** The draft, which the first call makes, with its folder. */
    public FileOutputStream stream() throws IOException {
        return stream(false);
    }

    /** The same, for a file that only its owner may read. */
    public FileOutputStream privateStream() throws IOException {
        return stream(true);
    }

    private FileOutputStream stream(boolean isPrivate) throws IOException {
        if (out == null) {
            Path folder = Objects.requireNonNull(draft.getParent());
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            draft.toFile().deleteOnExit();
            out = new FileOutputStream((isPrivate ? PrivateFiles.create(draft) : Files.createFile(draft)).toFile());
        }
        return out;
    }

    /** Ends the writing, once all is safely on disk. */
    public void seal() throws IOException {
        try (FileOutputStream written = stream()) {
            written.getFD().sync();
        }
    }

    /** Puts the sealed draft in place. */
    public void publish() throws IOException {
        try {
            if (force) {
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } else {
                Files.move(draft, file);
            }
        } catch (FileAlreadyExistsException e) {
            throw Overwrite.taken(file, option, RESULT);
        }
    }

    /** Discards the draft, unless it was published. */
    @Override
    public void close() {
        CloseHelper.quietClose(out);
        draft.toFile().delete();
    }

    /** One name for all the ways to a place, through links too. The place need not exist. */
    public static Path placeOf(Path file) {
        Path whole = file.toAbsolutePath();
        try {
            return whole.toRealPath();
        } catch (IOException absent) {
            Path folder = whole.getParent();
            return folder == null
                    ? whole
                    : placeOf(folder).resolve(whole.getFileName()).normalize();
        }
    }

    /** What to tell the user when a place that they chose with an option fails. */
    public static InputException unwritable(Path place, String option, IOException e) {
        String reason = e instanceof AccessDeniedException
                ? "permission denied"
                : e instanceof FileAlreadyExistsException
                        ? e.getMessage() + " is not a folder"
                        : String.valueOf(e.getMessage());
        String advice = reason.contains("No space") || reason.contains("quota")
                ? "the disk is full; free some space, or choose another "
                : "cannot be written (" + reason + "); choose another ";
        return new InputException(Origin.of(place), advice + option + WHOLE);
    }
}
