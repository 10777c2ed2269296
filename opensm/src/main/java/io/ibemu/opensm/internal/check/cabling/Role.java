package io.ibemu.opensm.internal.check.cabling;

import io.ibemu.core.topology.Port;

/**
 * What a host's port is for, as far as its description tells. Ports of one role are meant to be cabled alike.
 *
 * @param family the host's name without its digits: {@code gpu} for {@code gpu017 mlx5_2}
 * @param device the rest of the description
 */
record Role(String family, String device, int portNumber) {
    static Role of(Port port) {
        String description = port.node().description();
        int space = description.indexOf(' ');
        StringBuilder family = new StringBuilder();
        for (int i = 0; i < (space < 0 ? description.length() : space); i++) {
            if (!Character.isDigit(description.charAt(i))) {
                family.append(description.charAt(i));
            }
        }
        return new Role(
                family.toString(),
                space < 0 ? "" : description.substring(space + 1).strip(),
                port.number());
    }

    /** The port's name within its host. */
    String label() {
        return portNumber == 1 ? device : (device + " port " + portNumber).strip();
    }
}
