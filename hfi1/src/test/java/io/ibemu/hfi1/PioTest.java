package io.ibemu.hfi1;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.PacketPool;
import io.ibemu.hfi1.internal.driver.SendContext;
import io.ibemu.hfi1.internal.queue.PacketRing;
import io.ibemu.hfi1.internal.user.UserProcess;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PioTest {
    private static final int PACKETS = 150;

    @Property(tries = 150)
    void creditsAreConservedAndNoSenderStallsForGood(@ForAll long seed) {
        stream(false, seed);
    }

    @Property(tries = 8)
    void likewiseOnThreads(@ForAll long seed) {
        stream(true, seed);
    }

    @Test
    void aPacketTakesABlockForEach64BytesWithItsControlWord() {
        Packet packet = new PacketPool().take();
        packet.opcode = Opcode.SEND_ONLY;
        assertThat(IntStream.of(0, 36, 37, 256).map(bytes -> {
                    packet.payloadBytes = bytes;
                    return PacketRing.creditsOf(packet);
                }))
                .containsExactly(1, 1, 2, 5);
    }

    @Test
    void creditsComeBackOnlyAtTheThreshold() {
        Rig rig = new Rig("num_user_contexts=140");
        SendContext context = rig.process(0).sendContext();
        Packet packet = new PacketPool().take();
        Rig.address(packet, rig.sink(1, each -> {}), 0);
        for (int sent = 1; sent <= 80; sent++) {
            context.send(packet);
            rig.kernel.await(() -> false, 10 * Time.MICROSECOND);
            assertThat(context.credits()).isEqualTo(113 - sent % 37);
        }
        packet.payloadBytes = 113 * 64;
        assertThatThrownBy(() -> context.send(packet)).hasMessageContaining("holds 113 blocks, not 114");
    }

    /** Several senders share one context, and send real bytes in packets up to its whole size, on two VLs. */
    private static void stream(boolean live, long seed) {
        Random random = new Random(seed);
        int[] percents = {0, 1, 33, 99, 100};
        try (Rig rig = new Rig(
                live,
                Revision.values()[random.nextInt(3)],
                "num_user_contexts=" + (1 + random.nextInt(140)),
                random.nextBoolean() ? Rig.SDMA_OFF : "piothreshold=" + random.nextInt(2000),
                "user_credit_return_threshold=" + percents[random.nextInt(percents.length)])) {
            List<String> sent = new ArrayList<>();
            List<String> received = new ArrayList<>();
            List<Sender> senders = new ArrayList<>();
            rig.onHosts(() -> {
                UserProcess source = rig.process(0);
                SendContext context = random.nextBoolean()
                        ? source.sendContext()
                        : source.hfi().kernelContext(0, 0);
                UserProcess sink = rig.sink(1, packet -> received.add(describe(packet)));
                for (int i = random.nextInt(8); i >= 0; i--) {
                    senders.add(new Sender(context, sink, random, sent));
                }
                senders.forEach(Sender::run);
            });
            rig.await(() -> received.size() == PACKETS * senders.size());
            assertThat(received).isEqualTo(sent);
            SendContext context = senders.get(0).context;
            rig.onHosts(() -> context.awaitCredits(context.capacity(), () -> {}));
            rig.await(() -> context.credits() == context.capacity());
        }
    }

    private static String describe(Packet packet) {
        return packet.sl + " " + packet.psn + " " + packet.payloadBytes + " "
                + Arrays.hashCode(Arrays.copyOf(packet.data(), packet.dataBytes));
    }

    private static final class Sender implements Runnable {
        final SendContext context;
        private final Packet packet = new PacketPool().take();
        private final Random random;
        private final List<String> sent;

        Sender(SendContext context, UserProcess sink, Random random, List<String> sent) {
            this.context = context;
            this.random = random;
            this.sent = sent;
            Rig.address(packet, sink, random.nextInt(2));
            fill();
        }

        @Override
        public void run() {
            for (; packet.psn < PACKETS; packet.psn++) {
                assertThat(context.credits()).isBetween(0, context.capacity());
                if (!context.send(packet)) {
                    context.awaitCredits(PacketRing.creditsOf(packet), this);
                    return;
                }
                sent.add(describe(packet));
                fill();
            }
        }

        private void fill() {
            int most = Math.min(10_240, context.capacity() * 64 - 28);
            packet.payloadBytes = random.nextInt(10) == 0 ? most : random.nextInt(Math.min(most, 700));
            random.nextBytes(packet.reserveData(random.nextInt(Math.min(300, packet.payloadBytes) + 1)));
        }
    }
}
