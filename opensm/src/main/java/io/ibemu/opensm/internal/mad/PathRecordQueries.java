package io.ibemu.opensm.internal.mad;

import io.ibemu.core.kapi.mad.Codes;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.topology.Port;
import io.ibemu.opensm.Bound;
import io.ibemu.opensm.PathFilter;
import io.ibemu.opensm.SubnetManager;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** PathRecords as they are asked for and answered on the wire. */
final class PathRecordQueries {
    /** In the MTU, rate and packet life of an answer. */
    static final int EXACTLY = 2 << 6;

    private static final int RECORD_BYTES = 64;
    private static final int REVERSIBLE_BIT = 0x80;

    /** Keeps a query with no ends, which nothing matches, from holding up other clients. */
    private static final int MOST_PAIRS = 100_000;

    /** A component's bit in the mask, and the offset of its value. A selector's bit is the one before its value's. */
    private enum Component {
        SERVICE_ID_HIGH(0, 0),
        SERVICE_ID_LOW(1, 4),
        DESTINATION_GUID(2, 16),
        SOURCE_GUID(3, 32),
        DLID(4, 40),
        SLID(5, 42),
        REVERSIBLE(11, 49),
        PATH_COUNT(12, 49),
        PKEY(13, 50),
        QOS_CLASS(14, 52),
        SL(15, 53),
        MTU(17, 54),
        RATE(19, 55),
        LIFE(21, 56);

        final int bit;
        final int offset;

        Component(int bit, int offset) {
            this.bit = bit;
            this.offset = offset;
        }
    }

    private final SubnetManager sm;
    private final List<Port> endPorts;

    PathRecordQueries(SubnetManager sm, List<Port> endPorts) {
        this.sm = sm;
        this.endPorts = endPorts;
    }

    /** The matching records; empty if the query has an undefined MTU or rate, or half a service ID. */
    Optional<Stream<ByteBuffer>> answer(SaQuery query, boolean single) {
        Optional<Bound> mtu = Bound.ofMtuByte(query.u8(Component.MTU.offset));
        Optional<Bound> rate = Bound.ofRateByte(query.u8(Component.RATE.offset));
        if ((selects(query, Component.MTU) && mtu.isEmpty())
                || (selects(query, Component.RATE) && rate.isEmpty())
                || query.has(Component.SERVICE_ID_HIGH.bit) != query.has(Component.SERVICE_ID_LOW.bit)) {
            return Optional.empty();
        }
        PathFilter filter = new PathFilter(
                selects(query, Component.MTU) ? mtu.orElseThrow() : null,
                selects(query, Component.RATE) ? rate.orElseThrow() : null,
                selects(query, Component.LIFE) ? Bound.ofLifeByte(query.u8(Component.LIFE.offset)) : null,
                query.has(Component.PKEY.bit) ? query.u16(Component.PKEY.offset) : null,
                query.has(Component.SL.bit) ? query.u8(Component.SL.offset) & 0xF : null,
                query.has(Component.REVERSIBLE.bit) && query.u8(Component.REVERSIBLE.offset) >= REVERSIBLE_BIT,
                query.has(Component.SERVICE_ID_HIGH.bit)
                        ? query.template().getLong(Component.SERVICE_ID_HIGH.offset)
                        : null,
                query.has(Component.QOS_CLASS.bit) ? query.u16(Component.QOS_CLASS.offset) >> 4 : null);
        List<Port> sources = ends(query, Component.SOURCE_GUID, Component.SLID);
        List<Port> destinations = ends(query, Component.DESTINATION_GUID, Component.DLID);
        int asked = query.has(Component.PATH_COUNT.bit) ? query.u8(Component.PATH_COUNT.offset) & 0x7F : 0;
        int mostPerPair = single ? 1 : asked > 0 ? asked : Byte.MAX_VALUE;
        return Optional.of(LongStream.range(0, Math.min(MOST_PAIRS, (long) sources.size() * destinations.size()))
                .boxed()
                .flatMap(pair -> between(
                        sources.get((int) (pair / destinations.size())),
                        destinations.get((int) (pair % destinations.size())),
                        query,
                        filter,
                        mostPerPair))
                .map(this::encode));
    }

    private Stream<PathRecord> between(Port source, Port destination, SaQuery query, PathFilter filter, int most) {
        if (!query.has(Component.SLID.bit) && !query.has(Component.DLID.bit)) {
            return sm.paths(source, destination, filter, most).stream();
        }
        return lids(source, query, Component.SLID)
                .flatMap(slid ->
                        lids(destination, query, Component.DLID).flatMap(dlid -> sm.path(slid, dlid, filter).stream()))
                .limit(most);
    }

    private Stream<Integer> lids(Port port, SaQuery query, Component lid) {
        return query.has(lid.bit)
                ? Stream.of(query.u16(lid.offset))
                : IntStream.range(sm.lid(port), sm.lid(port) + (1 << sm.lmc(port)))
                        .boxed();
    }

    private List<Port> ends(SaQuery query, Component guid, Component lid) {
        Stream<Port> ports = query.has(lid.bit) ? sm.port(query.u16(lid.offset)).stream() : endPorts.stream();
        return ports.filter(port ->
                        !query.has(guid.bit) || port.guid() == query.template().getLong(guid.offset))
                .toList();
    }

    private static boolean selects(SaQuery query, Component value) {
        return query.has(value.bit) && query.has(value.bit - 1);
    }

    private ByteBuffer encode(PathRecord path) {
        return ByteBuffer.allocate(RECORD_BYTES)
                .putLong(0) // ServiceID
                .putLong(sm.gidPrefix())
                .putLong(sm.port(path.dlid()).orElseThrow().guid())
                .putLong(sm.gidPrefix())
                .putLong(sm.port(path.slid()).orElseThrow().guid())
                .putShort((short) path.dlid())
                .putShort((short) path.slid())
                .put(Component.REVERSIBLE.offset, (byte) REVERSIBLE_BIT)
                .putShort(Component.PKEY.offset, (short) path.pkey())
                .put(Component.SL.offset, (byte) path.sl())
                .put(Component.MTU.offset, (byte) (EXACTLY | Codes.mtuCode(path.mtuBytes())))
                .put(Component.RATE.offset, (byte) (EXACTLY | Codes.rateCode(path.rateGbps())))
                .put(Component.LIFE.offset, (byte) (EXACTLY | path.packetLife()));
    }
}
