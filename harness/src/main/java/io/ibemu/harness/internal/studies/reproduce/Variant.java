package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.harness.internal.input.scenario.Scenario;
import java.util.List;
import java.util.function.UnaryOperator;

/** A named change to an example. */
record Variant(String label, UnaryOperator<Scenario> change) {
    static final Variant AS_IT_STANDS = of("as it stands");

    /** One that a user would make with {@code --set}. */
    static Variant of(String label, String... assignments) {
        return new Variant(label, scenario -> {
            Scenario changed = scenario;
            for (String assignment : assignments) {
                changed = changed.with(assignment);
            }
            return changed;
        });
    }

    /** Every one of some, followed by every one of others. */
    static List<Variant> cross(List<Variant> first, List<Variant> second) {
        return first.stream().flatMap(one -> second.stream().map(one::then)).toList();
    }

    Variant then(Variant next) {
        return new Variant(label + ", " + next.label, scenario -> next.change.apply(change.apply(scenario)));
    }
}
