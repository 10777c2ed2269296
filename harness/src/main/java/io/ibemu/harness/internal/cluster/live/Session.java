package io.ibemu.harness.internal.cluster.live;

import io.ibemu.core.topology.Host;
import io.ibemu.harness.internal.cluster.live.cm.CmChannel;
import io.ibemu.harness.internal.cluster.live.link.EventSocket;
import io.ibemu.harness.internal.cluster.live.link.Handles;
import io.ibemu.harness.internal.cluster.live.link.Line;
import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.harness.internal.cluster.live.link.Request;
import io.ibemu.harness.internal.cluster.live.link.SharedPage;
import io.ibemu.harness.internal.cluster.live.link.Work;
import io.ibemu.harness.internal.cluster.live.memory.ProcessMemory;
import io.ibemu.harness.internal.cluster.live.verbs.Posts;
import io.ibemu.harness.internal.cluster.live.verbs.VerbsCalls;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A process that has called the library, and all that it holds until it hangs up. */
final class Session {
    final int handle;
    final long pid;
    final SharedPage page;

    private final Site site;
    private final Line control;
    private final Handles handles;
    private final Consumer<Work> postSend;
    private final Consumer<Work> postReceive;
    private final Map<Integer, CmChannel> cmChannels = new HashMap<>();
    private final List<Integer> emptiedSockets = new ArrayList<>();

    /** Null until its copier has attached. */
    private @Nullable ProcessMemory memory;

    private @Nullable VerbsCalls verbs;

    Session(Site site, Line control, long pid) {
        this.site = site;
        this.control = control;
        this.pid = pid;
        handle = site.unusedHandles().getAsInt();
        page = new SharedPage(site.folder(), handle);
        handles = new Handles(site.unusedHandles());
        Posts posts = new Posts(handles);
        postSend = posts::send;
        postReceive = posts::receive;
    }

    void attachCopier(Line copier, long pageAddress) {
        Refusal.unlessValid(memory == null);
        memory = new ProcessMemory(pid, page, pageAddress, copier);
        verbs = new VerbsCalls(site.devices(), handles, memory, site.folder());
    }

    /** Returns what to do when the process closes the socket. */
    Runnable openEvents(Line line, Request call) {
        int descriptor = call.descriptor();
        EventSocket socket = handles.add(number -> new EventSocket(number, line, () -> emptiedSockets.add(descriptor)));
        call.answer.u32(socket.handle);
        return () -> handles.discard(socket.handle);
    }

    boolean takeSends() {
        return page.sends.drain(postSend);
    }

    boolean takeReceives() {
        return page.receives.drain(postReceive);
    }

    /** Returns when all that its devices have written is in its memory. */
    void flush() {
        if (memory != null) {
            memory.flush();
        }
    }

    boolean isStalled() {
        return memory != null && memory.isStalled();
    }

    void publish() {
        if (verbs != null) {
            verbs.publish();
        }
    }

    void serve(Request call) {
        Refusal.unlessValid(verbs != null);
        switch (call.verb) {
            case GET_EVENT -> handles.get(call.nextInt(), EventSocket.class).take(call.answer);
            case DESTROY -> handles.destroy(call.nextInt(), call.answer);
            case OPEN_CM -> openCm(call.nextInt(), site.devices().host(call.body.text()));
            case CM_COMMAND -> cmChannel(call.nextInt()).serve(call);
            default -> Objects.requireNonNull(verbs).serve(call);
        }
    }

    /** The event sockets that have run empty since this was last asked. */
    List<Integer> takeEmptiedSockets() {
        List<Integer> emptied = List.copyOf(emptiedSockets);
        emptiedSockets.clear();
        return emptied;
    }

    /** Frees all that it holds, as the kernel does when a process ends. */
    void close() {
        handles.discardIf(resource -> true);
        if (memory != null) {
            memory.close();
        }
        control.close();
        page.close();
    }

    private void openCm(int handleOfSocket, Host host) {
        EventSocket socket = handles.get(handleOfSocket, EventSocket.class);
        CmChannel channel = new CmChannel(socket, host, handles, site.addresses());
        cmChannels.put(handleOfSocket, channel);
        socket.onClose(() -> {
            cmChannels.remove(handleOfSocket);
            channel.close();
        });
    }

    private CmChannel cmChannel(int handleOfSocket) {
        CmChannel channel = cmChannels.get(handleOfSocket);
        if (channel == null) {
            throw new Refusal(Refusal.Errno.EINVAL);
        }
        return channel;
    }
}
