package io.ibemu.harness.internal.workloads;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** The workloads on the class path. */
public final class PlugIns {
    public static final List<Tool> TOOLS = load(Tool.class);
    static final List<WorkloadKind> KINDS = load(WorkloadKind.class);

    private PlugIns() {}

    private static <T> List<T> load(Class<T> plugIn) {
        List<T> found = new ArrayList<>();
        ServiceLoader.load(plugIn, PlugIns.class.getClassLoader()).forEach(found::add);
        return List.copyOf(found);
    }
}
