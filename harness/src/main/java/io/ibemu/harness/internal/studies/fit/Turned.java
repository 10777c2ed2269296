package io.ibemu.harness.internal.studies.fit;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The positions of the dials that have been turned, in the order in which they were chosen. */
record Turned(Map<Dial, Double> positions) {
    static final Turned NONE = new Turned(Map.of());

    double at(Dial dial) {
        return positions.getOrDefault(dial, 0.0);
    }

    boolean has(Dial dial) {
        return positions.containsKey(dial);
    }

    Turned with(Dial dial, double position) {
        Map<Dial, Double> changed = new LinkedHashMap<>(positions);
        changed.put(dial, dial.clamped(position));
        return new Turned(changed);
    }

    Turned without(Dial dial) {
        Map<Dial, Double> changed = new LinkedHashMap<>(positions);
        changed.remove(dial);
        return new Turned(changed);
    }

    /** Those that an optimiser can move. */
    List<Dial> smooth() {
        return positions.keySet().stream().filter(dial -> !dial.isThreshold()).toList();
    }

    /** The profile's values, by key. */
    Map<String, String> constants() {
        Map<String, String> constants = new LinkedHashMap<>();
        positions.forEach((dial, position) -> constants.put(dial.key(), dial.valueAt(position)));
        return constants;
    }
}
