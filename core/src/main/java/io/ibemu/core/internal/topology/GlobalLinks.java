package io.ibemu.core.internal.topology;

/**
 * The cables between the groups of a Dragonfly+. A group lists its own by how far round the other group lies, and deals
 * that list to its spines in turn.
 *
 * @param spines of one group
 * @param perPair the cables between any two groups
 */
record GlobalLinks(int groups, int spines, int perPair) {
    /** The fewest that give each spine the same number of global ports, and one for each of its leaves at least. */
    static int usualPerPair(int groups, int leaves, int spines) {
        int portsPerSpine = leaves;
        while (portsPerSpine * spines % (groups - 1) != 0) {
            portsPerSpine++;
        }
        return portsPerSpine * spines / (groups - 1);
    }

    int portsOf(int spine) {
        return ((groups - 1) * perPair + spines - 1 - spine) / spines;
    }

    /** The spine of {@code group} that has one of its cables to {@code other}. */
    int spine(int group, int other, int cable) {
        return place(group, other, cable) % spines;
    }

    /** Which of that spine's global ports has the cable, from 0. */
    int port(int group, int other, int cable) {
        return place(group, other, cable) / spines;
    }

    private int place(int group, int other, int cable) {
        return Math.floorMod(other - group - 1, groups) * perPair + cable;
    }
}
