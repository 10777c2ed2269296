package io.ibemu.opensm.internal.mad;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.mad.Codes;
import io.ibemu.core.kapi.mad.Mad;
import io.ibemu.core.kapi.mad.ManagementAgents;
import io.ibemu.core.kapi.mad.SmpAttribute;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.opensm.BroadcastGroup;
import io.ibemu.opensm.SubnetManager;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The subnet administrator's side of {@code saquery}, with records that it reads from the nodes' SMAs.
 * Record sizes are rounded up to 8 bytes, as in a table.
 */
public final class SaAgent {
    private static final int RMPP_FLAGS = 26;
    private static final int RECORD_WORDS = 44;
    private static final int COMPONENT_MASK = 48;
    private static final int DATA = 56;
    private static final int DATA_BYTES = 200;

    /** libumad2sim keeps 224 bytes of a MAD, and never asks for a second. */
    private static final int DELIVERED_BYTES = 224 - DATA;

    private static final int NODE_RECORD = 0x11;
    private static final int PORT_INFO_RECORD = 0x12;
    private static final int SWITCH_INFO_RECORD = 0x14;
    private static final int FORWARDING_RECORD = 0x15;
    private static final int SM_INFO_RECORD = 0x18;
    private static final int LINK_RECORD = 0x20;
    private static final int PATH_RECORD = 0x35;
    private static final int MEMBER_RECORD = 0x38;

    private static final int INVALID_REQUEST = 0x0200;
    private static final int NO_RECORDS = 0x0300;
    private static final int TOO_MANY_RECORDS = 0x0400;

    /** In ClassPortInfo: a PortInfoRecord query matches single capability bits. */
    private static final int MATCHES_CAPABILITY_BITS = 0x2000;

    private static final int CAPABILITY_MASK_COMPONENT = 7;

    private final SubnetManager sm;
    private final ManagementAgents nodes;
    private final Consumer<String> log;
    private final List<Port> endPorts;
    private final PathRecordQueries paths;

    public SaAgent(SubnetManager sm, ManagementAgents nodes, Consumer<String> log) {
        this.sm = sm;
        this.nodes = nodes;
        this.log = log;
        endPorts = IntStream.rangeClosed(1, sm.graph().maxLid())
                .boxed()
                .flatMap(lid -> sm.port(lid).stream())
                .distinct()
                .toList();
        paths = new PathRecordQueries(sm, endPorts);
    }

    /** Fills in the answer, and returns the status. */
    public int answer(Mad mad) {
        if (mad.method() != Mad.GET && mad.method() != Mad.GET_TABLE) {
            return Mad.UNSUPPORTED;
        }
        ByteBuffer template = ByteBuffer.allocate(DATA_BYTES).put(0, mad.body(), DATA, DATA_BYTES);
        SaQuery query = new SaQuery(mad.body().getLong(COMPONENT_MASK), template);
        ByteBuffer data = mad.blank(DATA, DATA_BYTES);
        return switch (mad.attribute()) {
            case Mad.CLASS_PORT_INFO -> {
                data.put((byte) 1).put((byte) 2).putShort((short) MATCHES_CAPABILITY_BITS);
                yield Mad.OK;
            }
            case NODE_RECORD -> send(mad, nodeRecords(query));
            case PORT_INFO_RECORD -> send(mad, portInfoRecords(query));
            case SWITCH_INFO_RECORD -> send(mad, switchInfoRecords(query));
            case FORWARDING_RECORD -> send(mad, forwardingRecords(query));
            case SM_INFO_RECORD -> send(mad, smInfoRecords(query));
            case LINK_RECORD -> send(mad, linkRecords(query));
            case MEMBER_RECORD -> send(mad, groupRecords(query));
            case PATH_RECORD -> answerPaths(mad, query);
            default -> Mad.UNSUPPORTED;
        };
    }

    /** A setting of paths that is not modelled leaves the other answers right. */
    private int answerPaths(Mad mad, SaQuery query) {
        try {
            return paths.answer(query, mad.method() == Mad.GET)
                    .map(records -> send(mad, records))
                    .orElse(INVALID_REQUEST);
        } catch (InputException e) {
            log.accept("a PathRecord query is refused: " + e.getMessage());
            return Mad.UNSUPPORTED;
        }
    }

    private int send(Mad mad, Stream<ByteBuffer> matching) {
        List<ByteBuffer> records =
                matching.limit(DELIVERED_BYTES / Long.BYTES + 1).toList();
        if (mad.method() == Mad.GET && records.size() != 1) {
            return records.isEmpty() ? NO_RECORDS : TOO_MANY_RECORDS;
        }
        int size = records.isEmpty() ? Long.BYTES : records.get(0).capacity();
        int count = Math.min(records.size(), DELIVERED_BYTES / size);
        if (count < records.size()) {
            log.accept("an SA table was cut after record " + count
                    + ", which is all that libumad2sim can carry; ask for one LID or one pair");
        }
        for (int i = 0; i < count; i++) {
            mad.body().put(DATA + i * size, records.get(i).array());
        }
        mad.body().putShort(RECORD_WORDS, (short) (size / Long.BYTES));
        if (mad.method() == Mad.GET_TABLE) {
            mad.body().put(RMPP_FLAGS, (byte) 1);
            mad.body().limit(DATA + count * size);
        }
        return Mad.OK;
    }

    private Stream<ByteBuffer> nodeRecords(SaQuery query) {
        return asked(query)
                .map(port -> {
                    ByteBuffer record = record(112, port);
                    nodes.get(SmpAttribute.NODE_INFO, 0, port, record.slice(4, 40));
                    nodes.get(SmpAttribute.NODE_DESCRIPTION, 0, port, record.slice(44, SmpAttribute.BYTES));
                    return record;
                })
                .filter(record -> withoutLid(query).matches(record, 2, 2, 1, 1, 1, 1, 8, 8, 8, 2, 2, 4, 1, 3, 64));
    }

    private Stream<ByteBuffer> portInfoRecords(SaQuery query) {
        int wanted = query.has(CAPABILITY_MASK_COMPONENT) ? query.template().getInt(24) : 0;
        return asked(query)
                .flatMap(SaAgent::portsBehind)
                .map(port -> {
                    ByteBuffer record = record(72, port).put(2, (byte) port.number());
                    nodes.get(SmpAttribute.PORT_INFO, port.number(), port, record.slice(4, SmpAttribute.BYTES));
                    return record;
                })
                .filter(record -> withoutLid(query).matches(record, 2, 1) && (record.getInt(24) & wanted) == wanted);
    }

    private Stream<ByteBuffer> switchInfoRecords(SaQuery query) {
        return asked(query).filter(port -> port.node().isSwitch()).map(port -> {
            ByteBuffer record = record(24, port);
            nodes.get(SmpAttribute.SWITCH_INFO, 0, port, record.slice(4, 20));
            return record;
        });
    }

    private Stream<ByteBuffer> forwardingRecords(SaQuery query) {
        int blocks = sm.graph().maxLid() / SmpAttribute.BYTES + 1;
        return asked(query)
                .filter(port -> port.node().isSwitch())
                .flatMap(port -> IntStream.range(0, blocks)
                        .filter(block -> !query.has(1) || block == query.u16(2))
                        .mapToObj(block -> {
                            ByteBuffer record = record(72, port).putShort(2, (short) block);
                            nodes.get(
                                    SmpAttribute.LINEAR_FORWARDING_TABLE,
                                    block,
                                    port,
                                    record.slice(8, SmpAttribute.BYTES));
                            return record;
                        }));
    }

    private Stream<ByteBuffer> smInfoRecords(SaQuery query) {
        ByteBuffer record = record(32, sm.smPort());
        nodes.get(SmpAttribute.SM_INFO, 0, sm.smPort(), record.slice(4, 21));
        return Stream.of(record).filter(only -> query.matches(only, 2));
    }

    private Stream<ByteBuffer> linkRecords(SaQuery query) {
        return asked(query)
                .flatMap(SaAgent::portsBehind)
                .filter(Port::isCabled)
                .map(port -> record(8, port)
                        .put(2, (byte) port.number())
                        .put(3, (byte) port.peer().number())
                        .putShort(4, (short) sm.lid(port.peer())))
                .filter(record -> withoutLid(query).matches(record, 2, 1, 1, 2));
    }

    /** No host runs, so the groups have no members. */
    private Stream<ByteBuffer> groupRecords(SaQuery query) {
        return sm.broadcastGroups().stream()
                .map(this::groupRecord)
                .filter(record -> query.matches(record, 16, 16, 4, 2));
    }

    private ByteBuffer groupRecord(BroadcastGroup group) {
        return ByteBuffer.allocate(56)
                .putInt(0, 0xff12_401b) // The MGID of IPv4 broadcast, with link-local scope.
                .putShort(4, (short) group.pkey())
                .putInt(12, -1)
                .putInt(32, group.qkey())
                .putShort(36, (short) group.mlid())
                .put(38, (byte) (PathRecordQueries.EXACTLY | Codes.mtuCode(group.mtuBytes())))
                .putShort(40, (short) group.pkey())
                .put(42, (byte) (PathRecordQueries.EXACTLY | Codes.rateCode(group.rateGbps())))
                .put(43, (byte) (PathRecordQueries.EXACTLY | (int) sm.options().number("subnet_timeout")))
                .put(44, (byte) (group.sl() << 4))
                .put(48, (byte) 0x20); // Scope
    }

    /** The ports that a query is about, for the records that start with a LID. Any of a port's LIDs finds it. */
    private Stream<Port> asked(SaQuery query) {
        return query.has(0) ? sm.port(query.u16(0)).stream() : endPorts.stream();
    }

    private static SaQuery withoutLid(SaQuery query) {
        return new SaQuery(query.mask() & ~1L, query.template());
    }

    private ByteBuffer record(int bytes, Port port) {
        return ByteBuffer.allocate(bytes).putShort(0, (short) sm.lid(port));
    }

    private static Stream<Port> portsBehind(Port endPort) {
        Node node = endPort.node();
        return node.isSwitch() ? IntStream.rangeClosed(0, node.portCount()).mapToObj(node::port) : Stream.of(endPort);
    }
}
