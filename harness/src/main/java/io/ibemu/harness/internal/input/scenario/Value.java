package io.ibemu.harness.internal.input.scenario;

import io.ibemu.core.Origin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A node of a scenario's immutable tree. */
sealed interface Value permits Setting, Value.Table, Value.Array {
    Origin origin();

    /** Keys in the order in which they were written. */
    record Table(Map<String, Value> entries, Origin origin) implements Value {
        static Table empty(Origin origin) {
            return new Table(Map.of(), origin);
        }

        /** A copy with one key set or, for null, removed. */
        Table with(String key, @Nullable Value value) {
            Map<String, Value> copy = new LinkedHashMap<>(entries);
            copy.compute(key, (k, old) -> value);
            return new Table(copy, origin);
        }

        /** What addresses this table in an array. */
        Optional<String> name() {
            return entries.get("name") instanceof Setting name ? Optional.of(name.text()) : Optional.empty();
        }
    }

    /** Either settings or tables. */
    record Array(List<Value> items, Origin origin) implements Value {
        boolean holdsTables() {
            return !items.isEmpty() && items.get(0) instanceof Table;
        }
    }
}
