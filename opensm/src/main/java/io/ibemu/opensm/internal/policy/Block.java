package io.ibemu.opensm.internal.policy;

import io.ibemu.core.Origin;
import java.util.List;
import java.util.Optional;

/** What stands between a word such as {@code qos-level} and its {@code end-qos-level}. */
record Block(String name, Origin origin, List<Field> fields, List<Block> children) {
    List<Field> all(String... keywords) {
        List<String> wanted = List.of(keywords);
        return fields.stream().filter(field -> wanted.contains(field.keyword())).toList();
    }

    Optional<Field> find(String keyword) {
        return all(keyword).stream().findFirst();
    }

    /** The first field that has one of the keywords. */
    Field required(String... keywords) throws Rejection {
        List<Field> found = all(keywords);
        if (found.isEmpty()) {
            throw new Rejection(origin, "this " + name + " has no '" + keywords[0] + "'; add one");
        }
        return found.get(0);
    }

    /** Those of all its fields with a keyword. */
    Ranges ranges(String keyword) {
        return new Ranges(all(keyword).stream()
                .flatMap(field -> field.ranges().parts().stream())
                .toList());
    }

    /** The blocks of a name, at any depth, in the file's order. */
    List<Block> blocks(String wanted) {
        return name.equals(wanted)
                ? List.of(this)
                : children.stream()
                        .flatMap(child -> child.blocks(wanted).stream())
                        .toList();
    }
}
