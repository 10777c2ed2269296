package io.ibemu.core.topology;

import java.util.List;
import java.util.Objects;

/**
 * A computer that workloads can run on.
 *
 * @param name unique within a topology
 * @param adapters at least one, each with a cable
 */
public record Host(String name, List<Node> adapters) {
    public Host {
        adapters = List.copyOf(adapters);
    }

    /** The port that programs use unless told otherwise: the first cabled one of the first adapter. */
    public Port defaultPort() {
        return Objects.requireNonNull(adapters.get(0).firstCabledPort(), "no cable");
    }

    /**
     * What {@code ibv_devices} calls one of its adapters. A description such as {@code node1 mlx5_2} gives the name.
     * Otherwise it is taken to be {@code mlx5_} and a number from 0, which for {@code node1 HCA-3} is 2.
     */
    public String deviceName(Node adapter) {
        return DeviceNames.of(this, adapter);
    }

    /**
     * Whether a program that asks for a device by name gets this adapter. Where the topology does not give the name,
     * only its number counts, and a host's one adapter without any number answers to all.
     */
    public boolean answersTo(Node adapter, String device) {
        return DeviceNames.match(this, adapter, device);
    }
}
