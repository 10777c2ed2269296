package io.ibemu.harness.internal.cluster.live.verbs;

import io.ibemu.harness.internal.cluster.live.link.Struct;
import io.ibemu.harness.internal.cluster.live.link.Work;
import io.ibemu.verbs.AsyncEvent;
import io.ibemu.verbs.MemoryRegion;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.collections.Int2ObjectHashMap;

/** A cabled port as programs see it: a device with one port. The contexts of all its processes share it. */
public final class OpenPort {
    /** Its number in that device. */
    public static final int NUMBER = 1;

    public final IbDevice device;

    final List<UserContext> contexts = new ArrayList<>();
    final Int2ObjectHashMap<UserQp> qps = new Int2ObjectHashMap<>();

    /** Inline data waits here for the post that copies it. Its domain has no QP, so no key reaches it. */
    final MemoryRegion inlineRegion;

    final ByteBuffer inlineData;

    private final Map<Object, AsyncEvents> eventsBySource = new HashMap<>();

    OpenPort(IbDevice device) {
        this.device = device;
        inlineRegion = device.allocateProtectionDomain().registerMemory(Work.MAX_DATA_BYTES);
        inlineData = inlineRegion.buffer();
        device.onEvent(this::route);
    }

    /** What tells it from the cluster's other devices. */
    public int index() {
        return device.port().index();
    }

    public long nodeGuid() {
        return Devices.nodeGuid(device.port());
    }

    /** Writes a GID of its subnet. */
    public void writeGid(long guid, Struct into) {
        into.be64(device.queryPort().gidPrefix()).be64(guid);
    }

    /** @param source a QP, a CQ or an SRQ of the device */
    void listen(Object source, AsyncEvents events) {
        eventsBySource.put(source, events);
    }

    void forget(Object source) {
        eventsBySource.remove(source);
    }

    private void route(AsyncEvent event) {
        Object source = event.qp() != null ? event.qp() : event.cq() != null ? event.cq() : event.srq();
        if (source == null) {
            contexts.forEach(context -> context.portEvents.raise(event.type()));
        } else if (eventsBySource.containsKey(source)) {
            eventsBySource.get(source).raise(event.type());
        }
    }
}
