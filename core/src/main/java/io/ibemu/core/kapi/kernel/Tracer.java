package io.ibemu.core.kapi.kernel;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives out the tracks of a trace. It only listens, so a run is the same with it and without. */
@FunctionalInterface
public interface Tracer {
    Tracer NONE = (host, name) -> null;

    /** A new track; null, without asking for its name, if the host is not traced. */
    @Nullable
    Track track(String host, Supplier<String> name);
}
