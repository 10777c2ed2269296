package io.ibemu.core.subnet;

/**
 * How the switches of a subnet use their {@link PortGroups}.
 *
 * @param slMask a bit for each SL whose packets may take any port of a group
 * @param healsItself whether a switch takes another port of the group when that of its table is dead, and tells its
 *     neighbours when it has none left. A packet that may be reordered avoids a dead port in any case
 * @param detourVlOffset what a detour adds to the VL of a packet's SL
 */
public record AdaptiveRouting(int slMask, boolean healsItself, int detourVlOffset, PortChoice choice) {

    public boolean spreads(int sl) {
        return (slMask >> sl & 1) != 0;
    }
}
