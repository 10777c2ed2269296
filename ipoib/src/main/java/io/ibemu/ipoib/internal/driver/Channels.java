package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.subnet.Join;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.verbs.kapi.device.IbPd;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What an interface has on its adapter. The first channel's QP is the interface's address. Each other channel is opened
 * when the host first learns of a flow that hashes to it, which is before that flow's data, so that an idle one costs
 * nothing. They take their cores in that order, from the last one down.
 */
final class Channels {
    final IbPd pd;
    final AdapterOffloads offloads;
    final List<Channel> open = new ArrayList<>();
    final Channel first;

    private final NetDevice net;
    private final int interfaceIndex;
    private final @Nullable Channel[] byHash;
    private final SendMemory shortSends;
    private final SendMemory longSends;

    /** @param interfaceIndex the interface's number among its host's */
    Channels(NetDevice net, int interfaceIndex) {
        this.net = net;
        this.interfaceIndex = interfaceIndex;
        Machine machine = net.device.machine();
        pd = net.device.allocateProtectionDomain();
        byHash = new Channel[Math.min(net.settings.rings().channels(), machine.cores())];
        offloads = new AdapterOffloads(
                byHash.length, machine.random("rss " + interfaceIndex).nextLong(), net.buffers.carriesPayload());
        shortSends = new SendMemory(pd, net.buffers, net.device.port().mtuCapBytes());
        longSends = new SendMemory(pd, net.buffers, NetBuffer.LINK_HEADER_BYTES + Ipv4.MAX_BYTES);
        first = at(0);
    }

    /** The channel of a flow with a peer. Ports of 0 stand for all that has none, such as fragments. */
    Channel ofFlow(int remoteAddress, int remotePort, int localPort) {
        return at(offloads.hash(remoteAddress, remotePort, localPort));
    }

    SendMemory memoryFor(NetBuffer packet) {
        return shortSends.holds(packet) ? shortSends : longSends;
    }

    void start(Join.Member group) {
        open.forEach(channel -> channel.start(group));
        first.qp.attachMulticast(group.mlid());
    }

    long sum(ToLongFunction<Channel> measure) {
        long sum = 0;
        for (int i = 0; i < open.size(); i++) {
            sum += measure.applyAsLong(open.get(i));
        }
        return sum;
    }

    long most(ToLongFunction<Channel> measure) {
        return open.stream().mapToLong(measure).max().orElseThrow();
    }

    /** Any other region of the domain must have been closed. */
    void close() {
        open.forEach(Channel::close);
        shortSends.close();
        longSends.close();
        pd.close();
    }

    private Channel at(int hash) {
        Channel channel = byHash[hash];
        if (channel == null) {
            Machine machine = net.device.machine();
            int index = open.size();
            channel = new Channel(
                    net, pd, index, machine.cpu(Math.floorMod(-1 - interfaceIndex - index, machine.cores())));
            byHash[hash] = channel;
            open.add(channel);
            if (byHash.length > 1 || net.settings.offloads().largeSend()) {
                channel.qp.offload(offloads);
            }
            if (net.hasCarrier()) {
                channel.start(Objects.requireNonNull(net.group.member()));
            }
            offloads.route(hash, channel.qp.number());
        }
        return channel;
    }
}
