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
import java.nio.ByteBuffer;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SaAgentTest {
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
