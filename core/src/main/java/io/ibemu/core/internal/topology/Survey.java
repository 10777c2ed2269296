package io.ibemu.core.internal.topology;

import io.ibemu.core.Origin;
import io.ibemu.core.internal.text.Guids;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a topology file claims, in any of its formats, before the claims are checked against each other. */
final class Survey {
    /** How a file refers to a node: by GUID or, in a hand-written file, by name. */
    static final class Key {
        private final long guid;
        private final String name;

        Key(long guid, String name) {
            this.guid = guid;
            this.name = guid == 0 ? name : "";
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key && guid == key.guid && name.equals(key.name);
        }

        @Override
        public int hashCode() {
            return Long.hashCode(guid) ^ name.hashCode();
        }

        @Override
        public String toString() {
            return guid == 0 ? name : Guids.format(guid);
        }
    }

    /** A node that the file defines. */
    static final class Entry {
        final Origin origin;
        final Node.Kind kind;
        final String description;
        final List<Cable> cables = new ArrayList<>();
        boolean router;
        long guid;
        long systemImageGuid;
        int vendorId;
        int deviceId;
        int portCount;

        /** The GUID of a switch's port 0, or 0. */
        long portGuid;

        /** The LID of a switch, or 0. */
        int lid;

        /** What the entry became; null if it was left out. */
        @Nullable
        Node node;

        Entry(Origin origin, Node.Kind kind, String description) {
            this.origin = origin;
            this.kind = kind;
            this.description = description.strip();
        }
    }

    /** A cable as one of its ends lists it. GUIDs and LIDs that the line does not give are 0. */
    static final class Cable {
        final Origin origin;
        final int port;
        final Key peer;
        final int peerPort;
        long portGuid;
        int lid;
        long peerPortGuid;
        boolean peerIsSwitch;
        String peerDescription = "";

        @Nullable
        LinkRate rate;

        Cable(Origin origin, int port, Key peer, int peerPort) {
            this.origin = origin;
            this.port = port;
            this.peer = peer;
            this.peerPort = peerPort;
        }
    }

    final Map<Key, Entry> entries = new LinkedHashMap<>();

    /** The node and port that the file was made from, or 0. */
    long initiatingNodeGuid;

    long initiatingPortGuid;

    private final Map<String, Optional<LinkRate>> ratesByName = new HashMap<>();
    private int ports;
    private int cables;

    void add(Key key, Entry entry) {
        entries.put(key, entry);
    }

    void add(Entry entry, Cable cable) {
        Limits.check(0, ++cables, cable.origin);
        entry.cables.add(cable);
    }

    /** Gives a node at least this many ports. */
    void widen(Entry entry, int portCount, Origin origin) {
        Limits.checkPortCount(portCount, origin);
        ports += Math.max(0, portCount - entry.portCount);
        entry.portCount = Math.max(entry.portCount, portCount);
        Limits.check(entries.size(), ports, origin);
    }

    /** The rate that a word such as {@code 4xEDR} names, if any. */
    @Nullable
    LinkRate rate(String name) {
        Optional<LinkRate> rate = ratesByName.get(name);
        if (rate == null) {
            rate = LinkRate.parse(name);
            ratesByName.put(name, rate);
        }
        return rate.orElse(null);
    }
}
