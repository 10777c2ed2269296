package io.ibemu.harness.internal.workloads.mpi.library;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A rank's environment. It remembers which variables were asked for, so that the rest can be passed over or refused. */
public final class Variables {
    private static final int MOST_TYPOS = 2;

    private final Map<String, String> values;
    private final Spread spread;
    private final Origin origin;
    private final Set<String> asked = new LinkedHashSet<>();
    private boolean usesDc;

    public Variables(Map<String, String> values, Spread spread, Origin origin) {
        this.values = values;
        this.spread = spread;
        this.origin = origin;
    }

    public Spread spread() {
        return spread;
    }

    /** The rank sends over DC, so the variables of that transport matter. */
    public void useDc() {
        usesDc = true;
    }

    /** The first of these spellings that is set. */
    public Optional<Setting> find(String... names) {
        asked.addAll(List.of(names));
        for (String name : names) {
            String value = values.get(name);
            if (value != null && !value.isBlank()) {
                return Optional.of(setting(name, value.strip()));
            }
        }
        return Optional.empty();
    }

    public NameList list(String... names) {
        return NameList.of(find(names).orElse(setting(names[0], "")));
    }

    public int integer(String name, int fallback, int min, int max) {
        Optional<Setting> found = find(name);
        return found.isPresent() ? (int) found.get().integer(min, max) : fallback;
    }

    /** Whether a variable of a family is set that could change a result. */
    public boolean tunes(String prefix) {
        for (Map.Entry<String, String> entry : values.entrySet()) {
            if (entry.getKey().startsWith(prefix) && couldMatter(entry)) {
                return true;
            }
        }
        return false;
    }

    /** Refuses the variables that a library heeds and nobody has asked for, and notes those that it does not heed. */
    public void settle(Library library, Notes notes) {
        List<String> passedOver = new ArrayList<>();
        for (Map.Entry<String, String> entry : values.entrySet()) {
            String name = entry.getKey();
            if (asked.contains(name) || VariableKinds.isForTheLauncher(name)) {
                continue;
            }
            boolean matters = library.usesTcp()
                    ? VariableKinds.mattersOverTcp(name, entry.getValue())
                    : couldMatter(entry) || (usesDc && VariableKinds.tunesDc(name, entry.getValue()));
            if (library.heeds(name) && matters && !VariableKinds.isIdle(name, entry.getValue(), spread)) {
                throw refusal(
                        setting(name, entry.getValue()), "may change the result, and is not modelled; " + advice(name));
            }
            passedOver.add(name);
        }
        if (!passedOver.isEmpty()) {
            notes.add(
                    origin,
                    "these variables cannot change the result, and are passed over: " + String.join(", ", passedOver));
        }
    }

    public static InputException refusal(Setting variable, String causeAndAdvice) {
        return new InputException(variable.origin(), variable.key() + "=" + variable.text() + " " + causeAndAdvice);
    }

    private String advice(String name) {
        return Spelling.nearest(name, asked)
                .filter(known -> Spelling.edits(known, name) <= MOST_TYPOS)
                .map(known -> "remove it, or write " + known + " if you meant that")
                .orElse("remove it");
    }

    private static boolean couldMatter(Map.Entry<String, String> variable) {
        return !VariableKinds.isForTheLauncher(variable.getKey())
                && !VariableKinds.isHarmless(variable.getKey(), variable.getValue());
    }

    private Setting setting(String name, String value) {
        return new Setting(name, value, origin, Path.of(""));
    }
}
