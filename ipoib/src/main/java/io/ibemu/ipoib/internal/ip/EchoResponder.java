package io.ibemu.ipoib.internal.ip;

import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.ipoib.internal.packet.Echo;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import java.util.ArrayDeque;

/** Answers the pings of one channel, in a softirq. */
final class EchoResponder extends Task {
    /** Linux's default for {@code netdev_max_backlog}. */
    private static final int MAX_WAITING = 1000;

    private final IpStack stack;
    private final ArrayDeque<NetBuffer> requests = new ArrayDeque<>(0);

    EchoResponder(IpStack stack, Cpu cpu) {
        super(cpu, Priority.SOFTIRQ);
        this.stack = stack;
    }

    void answer(NetBuffer request) {
        if (requests.size() == MAX_WAITING) {
            stack.overflow(request);
            return;
        }
        requests.addLast(request);
        if (requests.size() == 1) {
            wake();
        }
    }

    int held() {
        return requests.size();
    }

    @Override
    protected String name() {
        return "echo reply";
    }

    @Override
    protected long begin() {
        return stack.costs().sendPs
                + stack.packetsOf(requests.getFirst()) * stack.net().costs().transmitPs();
    }

    @Override
    protected boolean finish() {
        NetBuffer packet = requests.removeFirst();
        stack.address(packet, Ipv4.ICMP, Ipv4.source(packet));
        Echo.write(packet, false, Echo.id(packet), Echo.sequence(packet));
        stack.transmit(packet);
        return !requests.isEmpty();
    }
}
