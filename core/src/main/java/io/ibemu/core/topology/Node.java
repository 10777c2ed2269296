package io.ibemu.core.topology;

import java.util.ArrayList;
import java.util.List;

/** A switch or a channel adapter. Immutable, and equal only to itself. */
public final class Node {
    private static final int AGGREGATION_NODE_DEVICE_ID = 0xcf09;

    /** What a node is. */
    public enum Kind {
        SWITCH,
        ADAPTER
    }

    /**
     * What a node says about itself. Ids that the source does not give are 0.
     *
     * @param portCount external ports, which are numbered from 1
     */
    public record Info(
            Kind kind,
            long guid,
            long systemImageGuid,
            int vendorId,
            int deviceId,
            String description,
            int portCount) {}

    private final int index;
    private final Info info;
    private final Port[] ports;

    Node(int index, Info info, int firstPortIndex) {
        this.index = index;
        this.info = info;
        ports = new Port[info.portCount() + 1];
        for (int number = 0; number < ports.length; number++) {
            ports[number] = new Port(this, number, firstPortIndex + number);
        }
    }

    /** The place in {@link Topology#nodes()}. */
    public int index() {
        return index;
    }

    public Info info() {
        return info;
    }

    public boolean isSwitch() {
        return info.kind() == Kind.SWITCH;
    }

    /** Whether this adapter is really the SHARP engine inside a switch. */
    public boolean isAggregationNode() {
        return info.deviceId() == AGGREGATION_NODE_DEVICE_ID || description().contains("Aggregation Node");
    }

    public long guid() {
        return info.guid();
    }

    public String description() {
        return info.description();
    }

    public int portCount() {
        return info.portCount();
    }

    /** A port by number. Port 0 is a switch's management port; an adapter's port 0 is never used. */
    public Port port(int number) {
        return ports[number];
    }

    /** The ports that have a cable, by number. */
    public List<Port> cabledPorts() {
        List<Port> cabled = new ArrayList<>(portCount());
        for (Port port : ports) {
            if (port.isCabled()) {
                cabled.add(port);
            }
        }
        return cabled;
    }

    @Override
    public String toString() {
        return description();
    }
}
