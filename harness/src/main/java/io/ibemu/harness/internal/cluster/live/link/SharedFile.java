package io.ibemu.harness.internal.cluster.live.link;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.agrona.IoUtil;
import org.agrona.concurrent.UnsafeBuffer;

/** Memory that a process maps too. It finds the file by a handle, and takes its name away. */
public final class SharedFile implements AutoCloseable {
    /** A {@code struct line}. */
    public static final int LINE_BYTES = 64;

    public final UnsafeBuffer memory;

    private final MappedByteBuffer mapping;

    public SharedFile(Path folder, int handle, long bytes) {
        Path path = folder.resolve(Integer.toUnsignedString(handle));
        Refusal.unless(bytes <= Integer.MAX_VALUE, Refusal.Errno.ENOMEM);
        try {
            Files.deleteIfExists(path);
            try (FileChannel file = FileChannel.open(
                    path, StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                mapping = file.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
            }
        } catch (IOException e) {
            throw new Refusal(Refusal.Errno.ENOMEM);
        }
        memory = new UnsafeBuffer(mapping);
    }

    public ByteBuffer slice(int offset, int bytes) {
        return mapping.slice(offset, bytes);
    }

    /** Any later access through {@link #memory} is out of bounds. */
    @Override
    public void close() {
        memory.wrap(new byte[0]);
        IoUtil.unmap(mapping);
    }
}
