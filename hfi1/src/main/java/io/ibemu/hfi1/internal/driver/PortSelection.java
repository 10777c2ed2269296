package io.ibemu.hfi1.internal.driver;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.core.kapi.module.Plugin;
import io.ibemu.core.plugin.Gauged;
import io.ibemu.hfi1.BalancedSelection.Balancer;
import io.ibemu.hfi1.BalancedSelection.Engine;
import io.ibemu.hfi1.BalancedSelection.Request;
import io.ibemu.hfi1.internal.selection.EngineChooser;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** Puts the user requests of one port to the host's selection, and shows what that decides. */
public final class PortSelection implements Instrumented {
    private final Hfi hfi;
    private final EngineChooser chooser;
    private final Balancer balancer;
    private final Gauged state;
    private final @Nullable Track track;
    private final Int2ObjectHashMap<List<Engine>> enginesByMask = new Int2ObjectHashMap<>();
    private long movedRequests;

    PortSelection(Hfi hfi) {
        this.hfi = hfi;
        chooser = hfi.chooser();
        balancer = chooser.newBalancer();
        state = new Gauged() {
            @Override
            public void gauges(Gauges out) {
                chooser.selector().gauges(out);
                balancer.gauges(out);
            }
        };
        track = hfi.machine().track(this::where);
        hfi.machine().register(this);
        if (Plugin.isUsers(chooser.selector()) || Plugin.isUsers(balancer)) {
            hfi.machine().runUsersPolicy("the SDMA engine selection " + chooser.name());
        }
    }

    /** Those that a process on a CPU may take. Listing them brings them into being. */
    public List<Engine> engines(int vl, int cpu) {
        int mask = chooser.allowed(hfi.engineMap(), vl, cpu);
        List<Engine> engines = enginesByMask.get(mask);
        if (engines == null) {
            engines = IntStream.range(0, Integer.SIZE)
                    .filter(number -> (mask >>> number & 1) != 0)
                    .<Engine>mapToObj(hfi::engine)
                    .toList();
            enginesByMask.put(mask, engines);
        }
        return engines;
    }

    public SdmaEngine choose(Request request) {
        Engine chosen = balancer.choose(request);
        if (chooser.balances() && !request.engines().contains(chosen)) {
            throw chooser.fault("returned an engine from choose() that is not among those of the request");
        }
        if (track != null) {
            show(track, request, chosen);
        }
        return (SdmaEngine) chosen;
    }

    /** A request has taken one engine while an earlier one of its flow was still in another. */
    public void countMovedRequest() {
        movedRequests++;
    }

    long movedRequests() {
        return movedRequests;
    }

    @Override
    public void counters(Consumer<Readings> out) {}

    @Override
    public long longestBusyPs() {
        return 0;
    }

    @Override
    public void gauges(Consumer<Readings> out) {
        out.accept(new Readings(Part.SDMA_ENGINE, where()).withGauges(chooser.name(), state));
    }

    private String where() {
        return hfi.name() + " sdma selection";
    }

    private void show(Track shown, Request request, Engine chosen) {
        shown.with("context", request.context())
                .with("subcontext", request.subcontext())
                .with("dlid", request.dlid())
                .with("vl", request.vl())
                .with("bytes", request.bytes())
                .with("expected", request.isExpected());
        if (chooser.balances()) {
            request.engines().forEach(each -> shown.with("sdma" + each.number() + "_queued_bytes", each.queuedBytes()));
            request.pending().ifPresent(pending -> shown.with("pending", pending.number()));
            shown.with("home", request.home().number());
        }
        shown.with("engine", chosen.number())
                .with("queued_bytes", chosen.queuedBytes())
                .instant("select");
        shown.gauges(chooser.name(), state);
    }
}
