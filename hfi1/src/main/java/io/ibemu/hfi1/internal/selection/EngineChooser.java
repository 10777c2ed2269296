package io.ibemu.hfi1.internal.selection;

import io.ibemu.core.Notes;
import io.ibemu.core.PluginException;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.core.kapi.module.ModuleParameters.Setting;
import io.ibemu.core.kapi.module.PluginChoice;
import io.ibemu.core.plugin.Gauged;
import io.ibemu.core.plugin.PluginParameters;
import io.ibemu.hfi1.BalancedSelection;
import io.ibemu.hfi1.BalancedSelection.Balancer;
import io.ibemu.hfi1.BalancedSelection.Request;
import io.ibemu.hfi1.EngineSelection;
import io.ibemu.hfi1.internal.config.ChipSize;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One host's choice of engines for user requests: its selection plug-in, and in Linux 6.1 the engines tied to CPUs. */
public final class EngineChooser {
    private static final String TABLE = "sdma";
    private static final Pattern CPU_RANGE = Pattern.compile("(\\d{1,4})(?:-(\\d{1,4}))?");

    private static final PluginChoice.Kind<EngineSelection> KIND = new PluginChoice.Kind<>(
            EngineSelection.class, "SDMA engine selection", EngineSelection::name, EngineChooser::newBalancer);

    private final PluginChoice<EngineSelection> selection;
    private final EngineSelection.Selector selector;
    private final boolean balances;

    /** For each CPU, a bit for each engine that is tied to it; empty if none is. */
    private int[] tiedEngines = {};

    public EngineChooser(ModuleParameters parameters, Revision revision, int engines, int cores, Notes notes) {
        for (int engine = 0; engine < ChipSize.ENGINES; engine++) {
            Setting cpus = parameters.find(TABLE, "cpu_list" + engine).orElse(null);
            if (cpus == null) {
                continue;
            }
            if (revision != Revision.CURRENT) {
                cpus.passOver("only the 'current' revision of sdma-dlid ties engines to CPUs", notes);
            } else if (engine >= engines) {
                cpus.passOver("only " + engines + " engines are in use", notes);
            } else {
                tie(engine, cpus, cores);
            }
        }
        String usual = revision == Revision.BEFORE ? ByContext.NAME : ByDlid.NAME;
        selection = new PluginChoice<>(KIND, parameters, TABLE + ".selection", usual, notes);
        selector = selection.plugin().get().newSelector();
        balances = selection.plugin().get() instanceof BalancedSelection;
    }

    /** The name of the plug-in. */
    public String name() {
        return selection.name();
    }

    public Gauged selector() {
        return selector;
    }

    /** Whether the plug-in is a {@link BalancedSelection}. */
    public boolean balances() {
        return balances;
    }

    /** That of one port. A selection that has none leaves each request at its home. */
    public Balancer newBalancer() {
        return newBalancer(selection.plugin().get(), selection);
    }

    /** The error for a wrong answer of the plug-in. */
    public PluginException fault(String deed) {
        return selection.plugin().fault(deed);
    }

    /** A bit for each engine that a process may take if it is pinned to a CPU. */
    public int allowed(VlMap map, int vl, int cpu) {
        int ofVl = vl >= map.dataVls() ? 1 : ((1 << map.count(vl)) - 1) << map.first(vl);
        int tied = cpu < tiedEngines.length ? tiedEngines[cpu] & ofVl : 0;
        return tied != 0 ? tied : ofVl;
    }

    /** The one of those that the selector gives. */
    public int home(VlMap map, int vl, int cpu, int context, int subcontext, int dlid) {
        int allowed = allowed(map, vl, cpu);
        int selected = selector.select(context, subcontext, dlid);
        for (int skip = VlMap.fold(selected, Integer.bitCount(allowed)); skip > 0; skip--) {
            allowed &= allowed - 1;
        }
        return Integer.numberOfTrailingZeros(allowed);
    }

    private static Balancer newBalancer(EngineSelection selection, PluginParameters parameters) {
        return selection instanceof BalancedSelection balanced ? balanced.newBalancer(parameters) : Request::home;
    }

    private void tie(int engine, Setting cpus, int cores) {
        tiedEngines = Arrays.copyOf(tiedEngines, cores);
        for (String part : cpus.value().split(",", -1)) {
            Matcher range = CPU_RANGE.matcher(part.strip());
            if (!range.matches()) {
                throw cpus.refuse("is not a list of CPUs such as 0-3,8");
            }
            int first = Integer.parseInt(range.group(1));
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (first > last || last >= cores) {
                throw cpus.refuse("is not within the host's CPUs, 0-" + (cores - 1));
            }
            for (int cpu = first; cpu <= last; cpu++) {
                tiedEngines[cpu] |= 1 << engine;
            }
        }
    }
}
