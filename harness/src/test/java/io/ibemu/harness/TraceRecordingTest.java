package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import io.ibemu.harness.TraceEvents.Event;
import io.ibemu.harness.internal.results.files.Overwrite;
import io.ibemu.harness.internal.results.trace.RunTracer;
import io.ibemu.harness.internal.results.trace.TraceFile;
import io.ibemu.harness.internal.results.trace.TraceScope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class TraceRecordingTest {
    /** Reading the file checks that it is JSON, and that no slices overlap. */
    @Property(tries = 40)
    void skipsTrialsAndTheLimitLeaveATraceThatPerfettoTakes(@ForAll long seed) throws IOException {
        SplittableRandom random = new SplittableRandom(seed);
        EventLoop loop = new EventLoop();
        long limitBytes = random.nextLong(4000, 40_000);
        Topology topology = Topologies.generate("star:hosts=2", new LinkRate(4, LinkSpeed.EDR));
        RunTracer tracer = new RunTracer(new TraceScope(List.of(), null, limitBytes), topology, loop);
        Track ring = tracer.track("node0", () -> "ring");
        Track engine = tracer.track("node0", () -> "engine");
        Path path = Files.createTempFile("trace", ".json");
        try (TraceFile file = new TraceFile(
                tracer, path, new Overwrite(true, Runs.scenario("format = 1").inputs()))) {
            long engineFreePs = 0;
            long lastSkipPs = 0;
            for (int step = 0; step < 300; step++) {
                loop.skipTo(loop.nowPs() + random.nextLong(5000));
                switch (random.nextInt(9)) {
                    case 0, 1 -> ring.begin("full");
                    case 2, 3 -> ring.end();
                    case 4, 5 -> ring.counter("depth", random.nextInt(3));
                    case 6, 7 -> {
                        long startPs = Math.max(engineFreePs, loop.nowPs());
                        engineFreePs = startPs + random.nextLong(20_000);
                        engine.slice("packet", startPs, engineFreePs);
                    }
                    default -> {
                        long triedPs = random.nextBoolean() ? 0 : loop.nowPs() - lastSkipPs;
                        tracer.witness().skipping(triedPs, random.nextLong(60_000));
                        lastSkipPs = loop.nowPs();
                    }
                }
            }
            file.save();
            assertThat(Files.size(path)).isLessThanOrEqualTo(limitBytes);
            TraceEvents trace = new TraceEvents(path);
            assertThat(trace.all).isNotEmpty();
            for (Event skip : trace.marks("skipped")) {
                assertThat(trace.of("node0", "ring", "full"))
                        .noneMatch(full ->
                                Math.max(full.startNs(), skip.startNs()) < Math.min(full.endNs(), skip.endNs()));
            }
        } finally {
            Files.delete(path);
        }
    }
}
