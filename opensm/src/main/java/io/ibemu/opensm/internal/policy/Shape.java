package io.ibemu.opensm.internal.policy;

import java.util.regex.Pattern;

/** What may follow a keyword, as a pattern over the {@linkplain Token#kind kinds} of its tokens. */
enum Shape {
    NUMBER("n", "one number"),
    RANGES("n(?:-n)?(?:,n(?:-n)?)*+", "numbers or ranges, as in 7-9,0x1f"),
    RANGES_AND_SL("n(?:-n)?(?:,n(?:-n)?)*+:n", "numbers or ranges, a colon and an SL, as in 7-9,0x1f : 2"),
    NAME("t++", "one name"),
    NAMES("t++(?:,t++)*+", "names, joined by commas"),
    REMARK("t++", "some text"),
    NODE_TYPES("y(?:,y)*+", "CA, SWITCH, ROUTER, SELF or ALL, joined by commas"),
    PORTS("\\*|n(?:-n)?(?:,n(?:-n)?)*+", "port numbers or *"),
    WEIGHTS("n:n(?:,n:n)*+", "pairs such as 0:64,1:32"),
    VLS("n(?:,n){15}", "16 VLs");

    final Pattern kinds;
    final String wanted;

    Shape(String kinds, String wanted) {
        this.kinds = Pattern.compile(kinds);
        this.wanted = wanted;
    }
}
