package io.ibemu.ipoib.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.ipoib.internal.Rig;
import io.ibemu.ipoib.internal.ip.IpStack;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.Udp;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChannelsTest {
    private static final int FLOWS = 8;

    @Test
    void eachFlowComesByItsOwnChannelWhoseCoreAloneHandlesIt() {
        Rig rig = introduced();
        NetDevice net = rig.net(1);
        for (int port = 1; port <= FLOWS; port++) {
            Cpu cpu = net.cpuOf(net.channelOf(rig.net(0).address(), port, port));
            long othersPs = pollingPs(net) - cpu.busyPs();
            send(rig, port, 3);

            assertThat(cpu.busyPs(Task.Priority.SOFTIRQ)).isPositive();
            assertThat(pollingPs(net) - cpu.busyPs()).isEqualTo(othersPs);
        }
        assertThat(net.channels.open)
                .hasSizeGreaterThan(FLOWS / 2)
                .extracting(channel -> channel.cpu)
                .doesNotHaveDuplicates();
    }

    @Test
    void aStalledCoreLosesOnlyWhatItsOwnRingCannotHold() {
        Rig rig = introduced("ipoib.rx_ring=16");
        NetDevice net = rig.net(1);
        int stalled = net.channelOf(rig.net(0).address(), 1, 1);
        int otherPort = IntStream.range(2, 99)
                .filter(port -> net.channelOf(rig.net(0).address(), port, port) != stalled)
                .findFirst()
                .orElseThrow();
        long before = net.counters.rxPackets;

        net.cpuOf(stalled).stall(Time.SECOND);
        send(rig, 1, 20);
        send(rig, otherPort, 10);

        assertThat(net.counters.rxPackets - before).isEqualTo(10);
        assertThat(net.receiveRingDrops()).isEqualTo(4);
    }

    @Test
    void thereAreNoMoreChannelsThanWereAskedFor() {
        Rig rig = introduced("ipoib.channels=2");
        IntStream.range(1, 50).forEach(port -> rig.net(1).channelOf(rig.net(0).address(), port, port));

        assertThat(rig.net(1).channels.open).hasSize(2);
    }

    @Test
    void adaptiveModerationJoinsTheInterruptsOfABurstUnlessItIsTurnedOff() {
        assertThat(interruptsOfABurst()).isOne();
        assertThat(interruptsOfABurst("ipoib.rx_usecs=0")).isEqualTo(3);
    }

    @Test
    void anyPolicyCanModerateTheCqsUnlessTheReceiveSettingIsFixed() {
        assertThat(interruptsOfABurst("ipoib.cq.moderation=off")).isEqualTo(3);
        assertThat(interruptsOfABurst("ipoib.cq.moderation=fixed", "ipoib.cq.period_us=20"))
                .isOne();
        assertThat(interruptsOfABurst("ipoib.cq.moderation=fixed", "ipoib.cq.period_us=1"))
                .isGreaterThan(1);
        assertThat(interruptsOfABurst("ipoib.cq.moderation=fixed", "ipoib.rx_usecs=0"))
                .isEqualTo(3);
    }

    private static long interruptsOfABurst(String... settings) {
        Rig rig = introduced(settings);
        long before = rig.net(1).counters.interrupts;
        for (int i = 0; i < 3; i++) {
            rig.burst(0, rig.net(1).address(), 1, 10);
            rig.pass(3 * Time.MICROSECOND);
        }
        rig.pass(Time.MILLISECOND);
        return rig.net(1).counters.interrupts - before;
    }

    private static void send(Rig rig, int port, int count) {
        IpStack stack = rig.stacks.get(0);
        for (int i = 0; i < count; i++) {
            NetBuffer packet = stack.newPacket(Ipv4.UDP, rig.net(1).address(), Udp.HEADER_BYTES);
            Udp.write(packet, port, port);
            stack.transmit(packet);
        }
        rig.pass(Time.MILLISECOND);
    }

    private static long pollingPs(NetDevice net) {
        return net.channels.sum(channel -> channel.cpu.busyPs());
    }

    private static Rig introduced(String... settings) {
        Rig rig = new Rig("connectx-5", 2, Revision.CURRENT, settings);
        rig.introduce(0, 1);
        return rig;
    }
}
