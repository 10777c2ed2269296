package io.ibemu.harness.internal.results.journal;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.wire.DocumentContext;
import org.agrona.IoUtil;
import org.jspecify.annotations.Nullable;

/**
 * Checksummed records in a Chronicle queue. On a full disk the queue itself can pass a torn record as whole.
 *
 * <pre>
 * | CRC-32 of the rest:32 | type:8 | payload ... |
 * </pre>
 */
final class Records implements AutoCloseable {
    /** The queue's files grow by this much at a time. */
    static final int BLOCK_BYTES = 1 << 20;

    static final String METADATA_FILE = "metadata.cq4t";

    /** The queue's file ends with this much of the next block. */
    private static final int OVERLAP_BYTES = BLOCK_BYTES / 4;

    private static final int METADATA_BYTES = 128 << 10;

    /** The queue's clock stands still, so it has one file, named for the epoch. */
    static final String QUEUE_FILE = "19700101F.cq4";

    /** A journal is one header, any number of event records, and an end. */
    enum Type {
        HEADER,
        EVENTS,
        END
    }

    @SuppressWarnings("ArrayRecordComponent") // items are never compared
    record Item(Type type, byte[] payload) {}

    private final ChronicleQueue queue;
    private final Runnable afterClose;
    private final CRC32 crc = new CRC32();
    private @Nullable ExcerptAppender appender;
    private @Nullable ExcerptTailer tailer;

    private Records(Path folder, boolean readOnly, Runnable afterClose) {
        this.afterClose = afterClose;
        queue = SingleChronicleQueueBuilder.binary(folder)
                .blockSize(BLOCK_BYTES)
                .timeProvider(() -> 1L)
                .timeoutMS(1000)
                .readOnly(readOnly)
                .build();
    }

    static Records create(Path folder) {
        return new Records(folder, false, () -> {});
    }

    /** Reading past the end of a mapped file is a bus error, so files that were cut off are read from padded copies. */
    static Records read(Path folder) throws IOException {
        long queueBytes = Files.size(folder.resolve(QUEUE_FILE));
        if (queueBytes > BLOCK_BYTES
                && queueBytes % BLOCK_BYTES == OVERLAP_BYTES
                && Files.size(folder.resolve(METADATA_FILE)) >= METADATA_BYTES) {
            return new Records(folder, true, () -> {});
        }
        Path copy = Files.createTempDirectory("ibemu-journal");
        for (String name : List.of(QUEUE_FILE, METADATA_FILE)) {
            try (RandomAccessFile file = new RandomAccessFile(copy.resolve(name).toFile(), "rw")) {
                Files.copy(folder.resolve(name), Channels.newOutputStream(file.getChannel()));
                file.setLength(file.length() + 2L * BLOCK_BYTES);
            }
        }
        return new Records(copy, true, () -> IoUtil.delete(copy.toFile(), true));
    }

    /** Must run before the first Chronicle class loads. */
    static void quietenChronicle() {
        for (String feature : List.of("analytics", "announcer", "disk.monitor")) {
            System.setProperty("chronicle." + feature + ".disable", "true");
        }
        // Chronicle would otherwise load any file of this name in the working directory.
        System.setProperty("system.properties", "no such file");
    }

    void append(Type type, byte[] payload, int length) {
        if (appender == null) {
            appender = queue.createAppender();
        }
        try (DocumentContext document = appender.writingDocument()) {
            Objects.requireNonNull(document.wire())
                    .bytes()
                    .writeInt(checksum(type.ordinal(), payload, length))
                    .writeByte((byte) type.ordinal())
                    .write(payload, 0, length);
        }
    }

    /** The next record, or null where the queue ends or is damaged. */
    @Nullable
    Item next() {
        try {
            if (tailer == null) {
                tailer = queue.createTailer();
            }
            try (DocumentContext document = tailer.readingDocument()) {
                return document.isPresent()
                        ? read(Objects.requireNonNull(document.wire()).bytes())
                        : null;
            }
        } catch (RuntimeException | InternalError | AssertionError damage) {
            return null;
        }
    }

    @Override
    public void close() {
        queue.close();
        afterClose.run();
    }

    private @Nullable Item read(Bytes<?> bytes) {
        int expected = bytes.readInt();
        int type = bytes.readByte();
        if (bytes.readRemaining() > BLOCK_BYTES) {
            return null;
        }
        byte[] payload = bytes.toByteArray();
        return expected == checksum(type, payload, payload.length) ? new Item(Type.values()[type], payload) : null;
    }

    private int checksum(int type, byte[] payload, int length) {
        crc.reset();
        crc.update(type);
        crc.update(payload, 0, length);
        return (int) crc.getValue();
    }
}
