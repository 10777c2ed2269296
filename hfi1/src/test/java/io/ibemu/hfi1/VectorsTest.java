package io.ibemu.hfi1;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.core.testing.Prerequisites;
import io.ibemu.core.testing.Tsv;
import io.ibemu.hfi1.PioAllocation.ContextType;
import io.ibemu.hfi1.internal.config.EvenPool;
import io.ibemu.hfi1.internal.config.Parameters;
import io.ibemu.hfi1.internal.config.PioDemand;
import io.ibemu.hfi1.internal.config.PioLayout;
import io.ibemu.hfi1.internal.config.SmallKernel;
import io.ibemu.hfi1.internal.selection.DlidTable;
import io.ibemu.hfi1.internal.selection.EngineChooser;
import io.ibemu.hfi1.internal.selection.VlMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The production classes against the output of the original C. */
@Tag("vectors")
class VectorsTest {
    @Test
    void enginesAreDealtToVls() {
        for (Tsv.Row row : read("sdma_engine_map")) {
            String engines = IntStream.range(0, 16)
                    .mapToObj(selector -> String.valueOf(map(row).pick(row.intValue("vl"), selector)))
                    .collect(Collectors.joining(","));
            assertThat(engines).as("%s", row).isEqualTo(row.text("engine_by_selector"));
        }
    }

    @ParameterizedTest
    @EnumSource(Revision.class)
    void requestsGetTheirEngines(Revision revision) {
        Map<String, EngineChooser> choosers = new HashMap<>();
        Map<String, DlidTable> tables = new HashMap<>();
        for (Tsv.Row row : read("sdma_dlid")) {
            int dlid = row.intValue("dlid");
            DlidTable table = tables.computeIfAbsent(row.text("sequence"), name -> new DlidTable());
            int engine = choosers.computeIfAbsent(
                            row.text("sequence"),
                            name -> new EngineChooser(ModuleParameters.NONE, revision, 16, 1, new Notes()))
                    .home(map(row), row.intValue("vl"), 0, row.intValue("ctxt"), row.intValue("subctxt"), dlid);
            assertThat(table.offsetOf(dlid)).as("%s", row).isEqualTo(row.intValue("selector"));
            assertThat(engine)
                    .as("%s", row)
                    .isEqualTo(row.intValue(revision == Revision.BEFORE ? "engine_before" : "engine_after"));
        }
    }

    @Test
    void pioMemoryIsDivided() {
        Map<String, Revision> variants =
                Map.of("before", Revision.BEFORE, "patch", Revision.PATCH, "v61", Revision.CURRENT);
        for (Tsv.Row row : read("pio_credits")) {
            Revision revision = variants.get(row.text("variant"));
            PioLayout layout = new PioLayout(revision, parameters(row), ModuleParameters.NONE, new Notes());
            PioDemand demand = layout.demand();
            // The vectors also size the types that got no context, which the driver never asks about.
            PioAllocation.Division unasked = (revision == Revision.BEFORE ? new EvenPool() : new SmallKernel())
                    .divide(demand, (name, fallback, min, max) -> fallback);
            int mtuBytes = row.intValue("max_mtu");
            Map<String, Integer> actual = new HashMap<>();
            for (ContextType type : List.of(ContextType.KERNEL, ContextType.VL15, ContextType.ACK, ContextType.USER)) {
                String name = type.name().toLowerCase(Locale.ROOT);
                boolean exists = demand.contexts(type) > 0;
                actual.put(name + "_count", demand.contexts(type));
                actual.put(name + "_credits", exists ? layout.credits(type, 0) : unasked.credits(type, 0));
                actual.put(
                        name + "_thresh",
                        exists
                                ? layout.returnThreshold(type, 0, mtuBytes)
                                : unasked.returnThreshold(type, 0, mtuBytes));
            }
            if (revision == Revision.BEFORE) {
                // Linux then counted the context of VL15 among the kernel's.
                actual.put("kernel_count", demand.contexts(ContextType.KERNEL) + demand.contexts(ContextType.VL15));
                actual.put("vl15_count", 0);
            }
            actual.put("vl15_thresh_2048", unasked.returnThreshold(ContextType.VL15, 0, 2048));
            actual.put("contexts", demand.contexts());
            actual.put("unused_blocks", layout.unusedBlocks());
            actual.forEach((column, value) ->
                    assertThat(value).as("%s of %s", column, row).isEqualTo(row.intValue(column)));
        }
    }

    /** The vectors give the counts of contexts as they are after the driver's cuts, those of netdev among the users'. */
    private static Parameters parameters(Tsv.Row row) {
        return Rig.parameters(
                Revision.PATCH,
                "num_vls=" + row.text("num_vls"),
                "krcvqs=" + (row.intValue("kernel_rcv") - 1),
                "num_user_contexts=" + row.text("user_rcv"),
                "piothreshold=" + row.text("piothreshold"),
                "max_mtu=" + row.text("max_mtu"),
                "user_credit_return_threshold=" + row.text("user_pct"),
                row.intValue("sdma") == 0 ? Rig.SDMA_OFF : "num_sdma=16");
    }

    private static VlMap map(Tsv.Row row) {
        return new VlMap(row.intValue("engines"), row.intValue("num_vls"), row.intValue("map_vls"));
    }

    private static List<Tsv.Row> read(String name) {
        return Tsv.read(Prerequisites.reference("kernel/vectors/" + name + ".tsv"));
    }
}
