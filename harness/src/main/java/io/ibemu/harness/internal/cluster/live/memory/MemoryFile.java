package io.ibemu.harness.internal.cluster.live.memory;

import io.ibemu.harness.internal.cluster.live.link.SharedPage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** A process's {@code /proc/PID/mem}. It works while the process is stopped, and takes no help from it. */
final class MemoryFile {
    private final FileChannel file;
    private boolean orphaned;

    private MemoryFile(FileChannel file) {
        this.file = file;
    }

    /**
     * Null where the system forbids it. The process proves its id, which may be of another namespace, by holding a new
     * random number where it says that it has mapped the shared page.
     */
    static @Nullable MemoryFile open(long pid, SharedPage page, long pageAddress) {
        long nonce = ThreadLocalRandom.current().nextLong();
        page.file.memory.putLongVolatile(SharedPage.NONCE, nonce);
        MemoryFile opened;
        try {
            opened = new MemoryFile(FileChannel.open(
                    Path.of("/proc", Long.toString(pid), "mem"), StandardOpenOption.READ, StandardOpenOption.WRITE));
        } catch (IOException forbidden) {
            return null;
        }
        ByteBuffer seen = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());
        if (opened.copy(false, pageAddress + SharedPage.NONCE, seen) && seen.getLong(0) == nonce) {
            return opened;
        }
        opened.close();
        return null;
    }

    /** Copies all that remains of a buffer, or returns false. Once the process has ended, nothing is copied and no error comes. */
    boolean copy(boolean toProgram, long address, ByteBuffer bytes) {
        try {
            for (long at = address; bytes.hasRemaining() && at >= 0 && !orphaned; ) {
                int count = toProgram ? file.write(bytes, at) : file.read(bytes, at);
                orphaned = count <= 0;
                at += count;
            }
        } catch (IOException unmapped) {
            return false;
        }
        return !bytes.hasRemaining();
    }

    boolean isOrphaned() {
        return orphaned;
    }

    void close() {
        CloseHelper.quietClose(file);
    }
}
