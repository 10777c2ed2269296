package io.ibemu.harness.internal.cluster.live.link;

import java.util.Comparator;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** A process's resources. No handle is given twice in a cluster, so one that is stale or another's finds nothing. */
public final class Handles {
    /** The most that a process may hold of all kinds together. */
    public static final int MAX_RESOURCES = 1 << 18;

    private final IntSupplier unused;
    private final Int2ObjectHashMap<Resource> resources = new Int2ObjectHashMap<>();

    /** Takes its handles from a supply of rising numbers above 0. */
    public Handles(IntSupplier unused) {
        this.unused = unused;
    }

    /** Makes a resource for a new handle. */
    public <T extends Resource> T add(IntFunction<T> create) {
        Refusal.unless(hasRoom(), Refusal.Errno.ENOMEM);
        int handle = unused.getAsInt();
        T resource = create.apply(handle);
        resources.put(handle, resource);
        return resource;
    }

    public boolean hasRoom() {
        return resources.size() < MAX_RESOURCES;
    }

    public <T extends Resource> @Nullable T find(int handle, Class<T> type) {
        Resource resource = resources.get(handle);
        return type.isInstance(resource) ? type.cast(resource) : null;
    }

    public <T extends Resource> T get(int handle, Class<T> type) {
        T resource = find(handle, type);
        if (resource == null) {
            throw new Refusal(Refusal.Errno.EINVAL);
        }
        return resource;
    }

    /** The same where 0 stands for none. */
    public <T extends Resource> @Nullable T optional(int handle, Class<T> type) {
        return handle == 0 ? null : get(handle, type);
    }

    public void destroy(int handle, Struct farewell) {
        get(handle, Resource.class).destroy(farewell);
        resources.remove(handle);
    }

    /** Destroys one that nobody will ask about, unless it is gone. */
    public void discard(int handle) {
        if (resources.containsKey(handle)) {
            destroy(handle, new Struct());
        }
    }

    /** The latest go first, since a resource depends only on earlier ones. */
    public void discardIf(Predicate<Resource> doomed) {
        resources.keySet().stream()
                .filter(handle -> doomed.test(resources.get(handle)))
                .sorted(Comparator.reverseOrder())
                .toList()
                .forEach(this::discard);
    }
}
