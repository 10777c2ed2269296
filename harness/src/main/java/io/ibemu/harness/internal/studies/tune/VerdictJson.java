package io.ibemu.harness.internal.studies.tune;

import io.ibemu.harness.internal.results.format.Json;
import io.ibemu.harness.internal.results.run.Simulation;
import java.util.List;
import java.util.Map;

/** The JSON of {@code ibemu tune}. */
public final class VerdictJson {
    private static final int FORMAT = 1;

    private VerdictJson() {}

    public static String write(Verdict verdict) {
        Map<String, Object> json = Json.object("format", FORMAT, "model_version", Simulation.MODEL_VERSION);
        json.put("goal", verdict.objective().goal());
        json.put("helps", verdict.helps());
        json.put("gain", verdict.helps() ? verdict.gain() : 1.0);
        json.put("changes", verdict.advice().stream().map(VerdictJson::fields).toList());
        json.put(
                "fresh_seeds",
                verdict.pairs().stream().map(pair -> pair.after().seed()).toList());
        json.put("rows", verdict.helps() ? verdict.comparisons() : List.of());
        json.put("tried", verdict.tried().stream().map(VerdictJson::fields).toList());
        json.put("findings", verdict.remainingFindings());
        json.put("notes", verdict.end().notes());
        return Json.write(json);
    }

    private static Map<String, Object> fields(Change change) {
        return Json.object("settings", change.settings(), "target", change.target().label, "lines", change.lines());
    }

    private static Map<String, Object> fields(Verdict.Try each) {
        return Json.object("step", each.step(), "settings", each.change().settings(), "gain", each.gain());
    }
}
