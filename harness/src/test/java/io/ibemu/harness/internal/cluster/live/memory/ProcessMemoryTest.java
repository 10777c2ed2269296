package io.ibemu.harness.internal.cluster.live.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.testing.Prerequisites;
import io.ibemu.harness.internal.cluster.live.link.Line;
import io.ibemu.harness.internal.cluster.live.link.SharedPage;
import io.ibemu.verbs.kapi.device.ForeignMemory;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.agrona.IoUtil;
import org.agrona.concurrent.UnsafeBuffer;

/** The process is this JVM, which has no copier, so each large copy is offered to it in vain and then made through the file. */
class ProcessMemoryTest {
    private static final int BYTES = 400_000;
    private static final int GUARD_BYTES = 4096;

    @Property(tries = 15)
    void interleavedMessagesSeeWhatAPlainArrayWould(@ForAll long seed) throws IOException {
        Prerequisites.require(Files.isWritable(Path.of("/proc/self/mem")), "there is no /proc/self/mem");
        Path folder = Files.createTempDirectory("memory");
        try (SharedPage page = new SharedPage(folder, 1);
                ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                        .bind(UnixDomainSocketAddress.of(folder.resolve("s")));
                SocketChannel copier = SocketChannel.open(server.getLocalAddress())) {
            copier.configureBlocking(false);
            ProcessMemory memory = new ProcessMemory(
                    ProcessHandle.current().pid(), page, page.file.memory.addressOffset(), new Line(copier));
            play(memory, new Random(seed));
            memory.close();
        } finally {
            IoUtil.delete(folder.toFile(), false);
        }
    }

    private static void play(ProcessMemory memory, Random random) {
        UnsafeBuffer real = new UnsafeBuffer(ByteBuffer.allocateDirect(BYTES + 2 * GUARD_BYTES));
        byte[] model = new byte[real.capacity()];
        ForeignMemory region = memory.from(real.addressOffset() + GUARD_BYTES);
        int from = 0;
        int end = 1;
        for (int message = 0; message < 60; message++) {
            // The same range comes again and again, so that a stale copy of it would show.
            if (random.nextBoolean()) {
                from = random.nextBoolean() && end < BYTES ? end : random.nextInt(BYTES);
                end = Math.min(BYTES, from + 1 + random.nextInt(1 << random.nextInt(19)));
            }
            int action = random.nextInt(3);
            for (int at = from; at < end; at += 4096) {
                byte[] packet = new byte[Math.min(4096, end - at)];
                random.nextBytes(packet);
                if (action == 0) {
                    region.willRead(end, at == from);
                    assertThat(region.read(at, packet, 0, packet.length)).isTrue();
                    assertThat(ByteBuffer.wrap(packet))
                            .isEqualTo(ByteBuffer.wrap(model, GUARD_BYTES + at, packet.length));
                    continue;
                }
                System.arraycopy(packet, 0, model, GUARD_BYTES + at, packet.length);
                if (action == 1) {
                    region.write(at, packet, 0, packet.length);
                } else {
                    memory.flush();
                    real.putBytes(GUARD_BYTES + at, packet);
                }
            }
            if (action == 1 && random.nextBoolean()) {
                region.writeLanded();
            }
        }
        memory.flush();
        assertThat(real.byteBuffer().mismatch(ByteBuffer.wrap(model))).isEqualTo(-1);
    }
}
