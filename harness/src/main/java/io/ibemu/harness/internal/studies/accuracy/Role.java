package io.ibemu.harness.internal.studies.accuracy;

/** How much of a table the model was allowed to see. Only {@link #HELD_OUT} shows what to expect on another cluster. */
enum Role {
    /** Nothing was chosen by looking at any table of its cluster. */
    HELD_OUT("held-out cluster"),
    /** It was not fitted, but another table of its cluster was. */
    SAME_CLUSTER("not fitted, on a fitted cluster"),
    /** A constant or a mechanism was chosen to match it. */
    FITTED("fitted");

    final String heading;

    Role(String heading) {
        this.heading = heading;
    }
}
