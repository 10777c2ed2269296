package io.ibemu.harness.internal.cluster.serve;

import io.ibemu.core.kapi.mad.BareFabric;
import io.ibemu.core.kapi.mad.Mad;
import io.ibemu.core.kapi.mad.SmpAttribute;
import io.ibemu.core.subnet.Join;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The last step of bringing a fabric up: each adapter's port joins the IPoIB broadcast group of its first partition, as on a
 * cluster that has booted, and the manager writes the groups' trees.
 */
final class BroadcastJoins {
    /** An engine that finds no tree for a group writes nothing, and only its log says so. */
    private static final Duration TREE_PATIENCE = Duration.ofSeconds(10);

    private static final int MLIDS_PER_BLOCK = SmpAttribute.BYTES / Short.BYTES;
    private static final int PARTITION_MASK = 0x7FFF;

    /** What a switch's table holds for 32 MLIDs and 16 ports. */
    private record Block(Node node, int number, int portGroup) {
        ByteBuffer read(BareFabric fabric) {
            ByteBuffer data = ByteBuffer.allocate(SmpAttribute.BYTES);
            fabric.agents().get(SmpAttribute.MULTICAST_FORWARDING_TABLE, portGroup << 28 | number, node.port(0), data);
            return data.clear();
        }
    }

    private record Outcome(int pkey, Join join) {}

    private final ManagerSeat seat;
    private final RemoteSa sa;
    private final Map<Port, Outcome> outcomes = new LinkedHashMap<>();

    BroadcastJoins(ManagerSeat seat, RemoteSa sa) {
        this.seat = seat;
        this.sa = sa;
    }

    /** @param subnet for its addresses and P_Keys, which the manager has written by now */
    void joinAll(Subnet subnet) {
        List<Port> ports = subnet.topology().adapters().stream()
                .flatMap(adapter -> adapter.cabledPorts().stream())
                .filter(subnet::reaches)
                .toList();
        List<Mad> answers = sa.askAll(ports.stream()
                .map(port -> SaRequest.join(subnet.lid(port), subnet.gidPrefix(), port.guid(), firstPkey(subnet, port)))
                .toList());
        for (int i = 0; i < ports.size(); i++) {
            outcomes.put(ports.get(i), new Outcome(firstPkey(subnet, ports.get(i)), joinOf(answers.get(i))));
        }
    }

    /**
     * Waits for the trees, and returns whether the switches hold what the manager means them to. It routes a group anew
     * while ports join, and the result must not depend on how far it has come.
     */
    boolean awaitTrees(Subnet subnet, Duration patience) {
        int smLid = subnet.lid(subnet.smPort());
        if (!SaRequest.routesMulticast(sa.ask(SaRequest.classPortInfo(smLid)))) {
            return true;
        }
        Map<Integer, List<Port>> members = new TreeMap<>();
        outcomes.forEach((port, outcome) -> {
            if (outcome.join() instanceof Join.Member member
                    && port.peer().node().isSwitch()) {
                members.computeIfAbsent(member.mlid(), unused -> new ArrayList<>())
                        .add(port);
            }
        });
        // A group of one has no tree.
        members.values().removeIf(ports -> ports.size() < 2);
        seat.await(
                () -> members.entrySet().stream().allMatch(group -> leadsTo(group.getKey(), group.getValue())),
                TREE_PATIENCE);
        List<Block> blocks = blocksOf(subnet, members.keySet());
        List<SaRequest> requests = blocks.stream()
                .map(block -> SaRequest.multicastBlock(
                        smLid, subnet.lid(block.node().port(0)), block.number(), block.portGroup()))
                .toList();
        List<Mad> meant = sa.askAll(requests);
        return seat.await(
                () -> IntStream.range(0, blocks.size()).allMatch(i -> holds(blocks.get(i), meant.get(i))), patience);
    }

    Join of(Port port, int pkey) {
        Outcome outcome = outcomes.get(port);
        return outcome != null && ((outcome.pkey() ^ pkey) & PARTITION_MASK) == 0
                ? outcome.join()
                : new Join.Refused(
                        "under an external subnet manager, a port joins only the group of its first partition");
    }

    private static int firstPkey(Subnet subnet, Port port) {
        return subnet.pkeys(port).stream().findFirst().orElse(Subnet.DEFAULT_PKEY);
    }

    private static Join joinOf(Mad answer) {
        return SaRequest.status(answer) == Mad.OK
                ? SaRequest.memberOf(answer)
                : new Join.Refused("the subnet manager answered with status 0x%04x; its opensm.log says why"
                        .formatted(SaRequest.status(answer)));
    }

    private boolean leadsTo(int mlid, List<Port> members) {
        int group = mlid - Subnet.FIRST_MULTICAST_LID;
        return members.stream().map(Port::peer).allMatch(exit -> {
            Block block = new Block(exit.node(), group / MLIDS_PER_BLOCK, exit.number() / Short.SIZE);
            int mask = seat.read(block::read).getChar(group % MLIDS_PER_BLOCK * Short.BYTES);
            return (mask >> (exit.number() % Short.SIZE) & 1) != 0;
        });
    }

    private static List<Block> blocksOf(Subnet subnet, Set<Integer> mlids) {
        List<Block> blocks = new ArrayList<>();
        mlids.stream()
                .map(mlid -> (mlid - Subnet.FIRST_MULTICAST_LID) / MLIDS_PER_BLOCK)
                .distinct()
                .forEach(number -> {
                    for (Node node : subnet.topology().switches()) {
                        for (int group = 0;
                                subnet.reaches(node.port(0)) && group <= node.portCount() / Short.SIZE;
                                group++) {
                            blocks.add(new Block(node, number, group));
                        }
                    }
                });
        return blocks;
    }

    /** The manager has no record for a block that it does not use. */
    private boolean holds(Block block, Mad meant) {
        return SaRequest.status(meant) != Mad.OK || seat.read(block::read).equals(SaRequest.multicastBlockOf(meant));
    }
}
