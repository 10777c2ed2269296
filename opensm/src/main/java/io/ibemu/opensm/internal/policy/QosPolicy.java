package io.ibemu.opensm.internal.policy;

import io.ibemu.core.topology.Port;
import io.ibemu.opensm.PathFilter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules of a policy file, in the order in which they are tried. */
public final class QosPolicy {
    public static final QosPolicy NONE = new QosPolicy(List.of());

    /** The last is the default, which matches all. */
    private final List<Rule> rules;

    QosPolicy(List<Rule> rules) {
        this.rules = rules;
    }

    /** Null if there is no policy. */
    public @Nullable Level level(Port source, Port destination, PathFilter query) {
        for (int i = 0; i < rules.size(); i++) {
            if (rules.get(i).matches(source, destination, query)) {
                return rules.get(i).level();
            }
        }
        return null;
    }

    /** A bit for the SL of each rule. */
    public int slMask() {
        return rules.stream().mapToInt(rule -> 1 << rule.level().sl()).reduce(0, (some, more) -> some | more);
    }
}
