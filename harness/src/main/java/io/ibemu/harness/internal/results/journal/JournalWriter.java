package io.ibemu.harness.internal.results.journal;

import com.google.gson.Gson;
import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.event.Trace;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.files.Overwrite;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.verbs.kapi.Testbed;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import net.openhft.chronicle.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/** Records a run. If the disk fills, the journal ends there and the run goes on. */
public final class JournalWriter implements Trace.Listener, AutoCloseable {
    public static final List<String> FILES = List.of(Archive.FILE, QueueFiles.METADATA_FILE, QueueFiles.QUEUE_FILE);

    /** What a {@link Simulation} that is recorded or verified is played in full for. */
    public static final String WITNESS = "the journal";

    /** Events are gathered into records of about this size, which is the most that a crash can lose. */
    private static final int RECORD_BYTES = 2048;

    /** Writing to a mapped file on a full disk is a bus error, so the journal stops this far short. */
    private static final long RESERVE_BYTES = 4L * QueueFiles.BLOCK_BYTES;

    private final Path folder;
    private final Records records;
    private final Bytes<byte[]> pending = Bytes.wrapForWrite(new byte[2 * RECORD_BYTES]);
    private long previousPs;
    private long bytesUntilSpaceCheck;
    private @Nullable String failure;

    private JournalWriter(Path folder, long inputsCrc) throws IOException {
        this.folder = folder;
        records = Records.create(folder);
        append(Records.Type.HEADER, new Gson().toJson(new Header(inputsCrc)));
    }

    /** Starts to record a simulation that has yet to run. An earlier journal is replaced only by force. */
    public static JournalWriter attach(Path folder, Overwrite overwrite, Scenario scenario, Simulation simulation) {
        Records.quietenChronicle();
        Testbed testbed = simulation.setup().testbed();
        try {
            prepare(folder, overwrite);
            Archive.write(folder, scenario, testbed.wire().topology());
            JournalWriter journal = new JournalWriter(folder, Archive.checksum(folder));
            testbed.kernel().hostLoop().trace().listen(journal);
            return journal;
        } catch (IOException | InternalError e) {
            throw new InputException(Origin.of(folder), "cannot be written (" + e + "); choose another --journal");
        }
    }

    @Override
    public void accept(long timePs, Trace.Kind kind, int node, int subject, int detail, long value) {
        if (Entry.isKept(kind)) {
            pending.writeStopBit(timePs - previousPs)
                    .writeStopBit(kind.ordinal())
                    .writeStopBit(node)
                    .writeStopBit(subject)
                    .writeStopBit(detail)
                    .writeStopBit(value);
            previousPs = timePs;
            if (pending.writePosition() >= RECORD_BYTES) {
                flush();
            }
        }
    }

    /**
     * Writes the end record.
     *
     * @throws InputException if the journal was cut short
     */
    public void finish(RunResult result) {
        flush();
        append(Records.Type.END, result.digest());
        try {
            records.publish();
        } catch (IOException e) {
            failure = "a write failed (" + e.getMessage() + ")";
        }
        if (failure != null) {
            throw new InputException(
                    Origin.of(folder),
                    "the journal is cut short because " + failure
                            + "; free some space, or choose another --journal. The run itself is whole");
        }
    }

    @Override
    public void close() {
        records.close();
    }

    private static void prepare(Path folder, Overwrite overwrite) throws IOException {
        List<Path> files = FILES.stream().map(folder::resolve).toList();
        files.forEach(file -> overwrite.check(file, "--journal", "journal"));
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        if (!hasRoom(folder)) {
            throw new InputException(
                    Origin.of(folder), "the disk is full; free some space, or choose another --journal");
        }
        for (Path file : files) {
            Files.deleteIfExists(file);
        }
    }

    private static boolean hasRoom(Path folder) {
        return folder.toFile().getUsableSpace() >= RESERVE_BYTES;
    }

    private void flush() {
        append(Records.Type.EVENTS, Objects.requireNonNull(pending.underlyingObject()), (int) pending.writePosition());
        pending.clear();
        previousPs = 0;
    }

    private void append(Records.Type type, String text) {
        byte[] payload = text.getBytes(StandardCharsets.UTF_8);
        append(type, payload, payload.length);
    }

    private void append(Records.Type type, byte[] payload, int length) {
        bytesUntilSpaceCheck -= length;
        if (failure == null && bytesUntilSpaceCheck < 0) {
            bytesUntilSpaceCheck = QueueFiles.BLOCK_BYTES;
            failure = hasRoom(records.folder()) ? null : "the disk is full";
        }
        try {
            if (failure == null) {
                records.append(type, payload, length);
            }
        } catch (RuntimeException | InternalError e) {
            failure = "a write failed (" + e.getMessage() + ")";
        }
    }
}
