package io.ibemu.opensm.internal.mad;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.mad.Mad;
import io.ibemu.core.kapi.mad.ManagementAgents;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.testing.RandomFabrics;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.SubnetManager;
import io.ibemu.opensm.kapi.OpenSmModule;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SaAgentTest {
    @Test
    void aPolicySeesTheServiceIdAndTheQosClassOfAQuery(@TempDir Path folder) throws IOException {
        Path policy = Files.writeString(folder.resolve("policy"), """
                qos-levels qos-level sl: 6 name: classed
                end-qos-level end-qos-levels
                qos-match-rules qos-match-rule qos-class: 0x123 qos-level-name: classed
                end-qos-match-rule end-qos-match-rules
                qos-ulps default : 1 iser : 5 end-qos-ulps
                """);
        Options options = Options.defaults().with("qos", "TRUE").with("qos_policy_file", policy.toString());
        SubnetManager sm = SubnetManager.start(RandomFabrics.of(1), options, Revision.CURRENT, new Notes());
        PathRecordQueries queries = new PathRecordQueries(sm, List.of());
        ByteBuffer record = ByteBuffer.allocate(64)
                .putLong(0, 0x1060cbc)
                .putInt(40, 0x0001_0001)
                .putShort(52, (short) 0x1230);
        assertThat(LongStream.of(0x30, 0x33, 0x4030).mapToObj(mask -> queries.answer(new SaQuery(mask, record), true)))
                .map(answer -> answer.orElseThrow().findFirst().orElseThrow().get(53) & 0xF)
                .containsExactly(1, 5, 6);
        assertThat(queries.answer(new SaQuery(0x31, record), true)).isEmpty();
    }

    @Property(tries = 20)
    void anyRequestIsAnsweredOrLeftAsItWas(@ForAll long seed) {
        SubnetManager sm =
                SubnetManager.start(RandomFabrics.of(seed), Options.defaults(), Revision.CURRENT, new Notes());
        ManagementAgents agents = CoreModule.managementAgents(sm, port -> new PortCounters());
        OpenSmModule.attachSa(sm, agents, line -> {});
        Random random = new Random(seed);
        int[] classes = {0x01, 0x03, 0x04, 0x81};
        int[] methods = {Mad.GET, Mad.SET, Mad.GET_TABLE};
        int answered = 0;
        for (int i = 0; i < 5000; i++) {
            ByteBuffer body = ByteBuffer.allocate(Mad.BYTES);
            for (int dirty = random.nextInt(300); dirty > 0; dirty--) {
                body.put(random.nextInt(Mad.BYTES), (byte) random.nextInt(random.nextBoolean() ? 4 : 256));
            }
            body.put(1, (byte) classes[random.nextInt(classes.length)])
                    .put(3, (byte) methods[random.nextInt(methods.length)])
                    .putShort(16, (short) random.nextInt(0x39));
            byte[] request = body.array().clone();
            Mad mad = new Mad(body);
            if (agents.exchange(mad, sm.smPort(), random.nextBoolean() ? 1 : random.nextInt(30))) {
                assertThat(mad.isResponse()).isTrue();
                answered++;
            } else {
                assertThat(body.array()).isEqualTo(request);
            }
        }
        assertThat(answered).isPositive();
    }
}
