package io.ibemu.opensm.internal.partitions;

import io.ibemu.core.Notes;
import io.ibemu.core.kapi.mad.Codes;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Port;
import io.ibemu.opensm.BroadcastGroup;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.internal.files.NamedFiles;
import io.ibemu.opensm.internal.options.Key;
import io.ibemu.opensm.internal.partitions.Partition.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The partitions of a subnet, and the P_Keys that they give each port. */
public final class Partitions {
    /** The membership bit of a P_Key. */
    public static final int FULL_MEMBER = 0x8000;

    private static final int DEFAULT_KEY = 0x7FFF;
    private static final int IPOIB_QKEY = 0x0B1B;
    private static final int LAST_MULTICAST_LID = 0xFFFE;

    /** By key with its bytes swapped, the order in which OpenSM keeps them. */
    private final Map<Integer, Partition> partitions = new TreeMap<>();

    /** Every multicast group so far. Each has taken an MLID. */
    private final Set<Mgid> mgids = new HashSet<>();

    private final List<BroadcastGroup> groups = new ArrayList<>();
    private final Map<String, Partition> byName = new HashMap<>();
    private final Port smPort;
    private final boolean allowBoth;

    /** The ports that some partition names by GUID. The others, but for the SM's, share two P_Key tables. */
    private final Set<Long> named = new HashSet<>();

    private @Nullable List<Integer> ofOtherAdapters;
    private @Nullable List<Integer> ofOtherSwitches;
    private int lowestFreeKey = 1;
    private int entries;

    private Partitions(Port smPort, boolean allowBoth) {
        this.smPort = smPort;
        this.allowBoth = allowBoth;
    }

    /** After an error in the file, the default partition keeps the SL and the groups that it had got by then, and no other stays. */
    public static Partitions of(Options options, Port smPort, Notes notes) {
        Partitions all = new Partitions(smPort, options.flag("allow_both_pkeys"));
        Partition usual = all.define("Default", DEFAULT_KEY);
        usual.add(Partition.Keyword.ALL, all.membership(Kind.LIMITED, false));
        usual.add(Partition.Keyword.SELF, all.membership(Kind.FULL, false));
        Optional<TextFile> file = NamedFiles.readIfThere(
                options, Key.PARTITION_CONFIG_FILE, "partitions.conf", "every port is in the default partition", notes);
        if (file.isEmpty() || !new PartitionFile(file.get(), all, options.flag("qos"), notes).read()) {
            all.partitions.values().forEach(Partition::removeMembers);
            usual.add(Partition.Keyword.ALL, all.membership(Kind.FULL, false));
            all.addGroups(usual, Mgid.BROADCAST, new GroupFlags());
        }
        all.partitions.values().removeIf(Partition::isEmpty);
        all.groups.removeIf(group -> all.find(group.pkey()) == null);
        for (Partition partition : all.partitions.values()) {
            all.named.addAll(partition.guids());
        }
        return all;
    }

    /** In order of MLID. */
    public List<BroadcastGroup> broadcastGroups() {
        return List.copyOf(groups);
    }

    /** A port's P_Key table: first the last partition to ask for that place, or else the default one. */
    public List<Integer> pkeys(Port port) {
        if (port.guid() == smPort.guid() || (!named.isEmpty() && named.contains(port.guid()))) {
            return tableOf(port);
        }
        if (port.node().isSwitch()) {
            ofOtherSwitches = ofOtherSwitches == null ? tableOf(port) : ofOtherSwitches;
            return ofOtherSwitches;
        }
        ofOtherAdapters = ofOtherAdapters == null ? tableOf(port) : ofOtherAdapters;
        return ofOtherAdapters;
    }

    private List<Integer> tableOf(Port port) {
        List<Integer> pkeys = new ArrayList<>(1);
        int first = 0;
        int latest = -2;
        for (Partition partition : partitions.values()) {
            Partition.Membership member = partition.membership(port, smPort);
            if (member != null) {
                if (member.kind() == Kind.BOTH) {
                    pkeys.add(partition.key);
                }
                int claim = member.atIndex0() ? member.order() : partition.key == DEFAULT_KEY ? -1 : -2;
                first = claim > latest ? pkeys.size() : first;
                latest = Math.max(latest, claim);
                pkeys.add(pkey(partition, member));
            }
        }
        pkeys.add(0, pkeys.remove(first));
        return List.copyOf(pkeys);
    }

    /** Without their membership bits. */
    public IntStream keys() {
        return partitions.values().stream().mapToInt(partition -> partition.key);
    }

    /** The key of the first partition that has a name. */
    public OptionalInt keyOf(String name) {
        return partitions.values().stream()
                .filter(partition -> partition.name.equals(name))
                .mapToInt(partition -> partition.key)
                .findFirst();
    }

    public boolean isMember(Port port, int pkey) {
        Partition partition = find(pkey);
        return partition != null && partition.membership(port, smPort) != null;
    }

    /** The P_Key of a path: the one asked, or else the source's in the first partition in which the two can talk; 0 if none. */
    public int sharedPkey(Port source, Port destination, @Nullable Integer asked) {
        if (asked != null) {
            Partition partition = find(asked);
            return partition != null && sourcePkey(partition, source, destination) != 0 ? asked : 0;
        }
        int lastResort = 0;
        for (Partition partition : partitions.values()) {
            int pkey = sourcePkey(partition, source, destination);
            if (pkey != 0 && !(allowBoth && isOverlooked(partition, source, destination))) {
                return pkey;
            }
            lastResort = lastResort == 0 ? pkey : lastResort;
        }
        return lastResort;
    }

    public int sl(int pkey) {
        Partition partition = find(pkey);
        return partition == null ? 0 : partition.sl;
    }

    int count() {
        return partitions.size();
    }

    /** The partition with a key, made if need be. Key 0 stands for the one of that name, or else the lowest key unused. */
    Partition define(String name, int pkey) {
        int key = pkey & DEFAULT_KEY;
        if (key == 0) {
            Partition namesake = byName.get(name);
            if (namesake != null) {
                return namesake;
            }
            while (find(lowestFreeKey) != null) {
                lowestFreeKey++;
            }
            key = lowestFreeKey;
        }
        Partition partition = find(key);
        if (partition == null) {
            partition = new Partition(name.isEmpty() ? "0x%04x".formatted(key) : name, key);
            partitions.put(place(key), partition);
            byName.merge(partition.name, partition, (a, b) -> place(a.key) < place(b.key) ? a : b);
        }
        return partition;
    }

    /** The next entry of the file. */
    Partition.Membership membership(Kind kind, boolean atIndex0) {
        return new Partition.Membership(kind == Kind.BOTH && !allowBoth ? Kind.FULL : kind, atIndex0, entries++);
    }

    /** Makes a group in each of its scopes, unless it is there. IP groups need the broadcast group, which IPoIB joins. */
    void addGroups(Partition partition, Mgid given, GroupFlags flags) {
        int pkey = partition.key | FULL_MEMBER;
        Mgid broadcast = Mgid.BROADCAST.withPkey(pkey);
        int scopes = flags.scopes != 0 ? flags.scopes : 1 << GroupFlags.LINK_LOCAL_SCOPE;
        for (int scope = 0; scope < GroupFlags.SCOPES; scope++) {
            Mgid gid = (given.isIp() ? given.withPkey(pkey) : given).withScope(scope);
            int mlid = Subnet.FIRST_MULTICAST_LID + mgids.size();
            if ((scopes >> scope & 1) != 0
                    && (!gid.isIp() || gid.equals(broadcast.withScope(scope)) || mgids.contains(broadcast))
                    && mlid <= LAST_MULTICAST_LID
                    && mgids.add(gid)
                    && gid.equals(broadcast)) {
                groups.add(new BroadcastGroup(
                        partition.name,
                        mlid,
                        flags.qkey != 0 ? flags.qkey : IPOIB_QKEY,
                        pkey,
                        flags.sl,
                        Codes.mtuBytes(flags.mtuCode),
                        Codes.rateGbps(flags.rateCode)));
            }
        }
    }

    /** Of a source's two keys, OpenSM tries the limited one first, against the first of the destination's. */
    private int sourcePkey(Partition partition, Port source, Port destination) {
        Partition.Membership from = partition.membership(source, smPort);
        Partition.Membership to = partition.membership(destination, smPort);
        if (from == null || to == null || !(from.full() || to.full())) {
            return 0;
        }
        return from.kind() == Kind.BOTH && to.kind() == Kind.FULL ? partition.key : pkey(partition, from);
    }

    /** OpenSM's first search stops at two limited keys, and misses that one of the ports has the full key too. */
    private boolean isOverlooked(Partition partition, Port source, Port destination) {
        return Stream.of(source, destination)
                .flatMap(port -> Stream.ofNullable(partition.membership(port, smPort)))
                .map(Partition.Membership::kind)
                .sorted()
                .toList()
                .equals(List.of(Kind.BOTH, Kind.LIMITED));
    }

    private @Nullable Partition find(int pkey) {
        return partitions.get(place(pkey & DEFAULT_KEY));
    }

    private static int place(int key) {
        return Character.reverseBytes((char) key);
    }

    private static int pkey(Partition partition, Partition.Membership member) {
        return partition.key | (member.full() ? FULL_MEMBER : 0);
    }
}
