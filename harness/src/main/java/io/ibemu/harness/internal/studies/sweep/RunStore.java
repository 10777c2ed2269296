package io.ibemu.harness.internal.studies.sweep;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.files.OutputFolder;
import io.ibemu.harness.internal.results.format.ResultJson;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finished runs on disk: {@code ID.toml} repeats one, and {@code ID.json} is its result. Any thread may use it. */
final class RunStore {
    static final String SCENARIO_SUFFIX = ".toml";
    private static final String RESULT_SUFFIX = ".json";

    private final Path path;
    private final OutputFolder folder;
    private boolean closed;

    /** A name stands for one content, so writing a file again loses nothing. */
    RunStore(Path path) {
        this.path = path;
        folder = OutputFolder.open(path, true);
    }

    Path path() {
        return path;
    }

    /** The ids that have a result. A listing, unlike a look at one name, is not answered from an NFS client's cache. */
    Set<String> finished() {
        return Arrays.stream(Objects.requireNonNullElse(path.toFile().list(), new String[0]))
                .filter(name -> name.endsWith(RESULT_SUFFIX))
                .map(name -> name.substring(0, name.length() - RESULT_SUFFIX.length()))
                .collect(Collectors.toSet());
    }

    long countFinished(List<SweepPlan.Run> runs) {
        return runs.stream().map(SweepPlan.Run::id).filter(finished()::contains).count();
    }

    /** Empty if the result is missing or damaged: either way, the run has to be made. */
    Optional<Sample> load(String id) {
        try {
            return Optional.of(Sample.of(ResultJson.read(folder.resolve(id + RESULT_SUFFIX))));
        } catch (InputException e) {
            return Optional.empty();
        }
    }

    void saveScenario(SweepPlan.Run run) {
        write(run.id() + SCENARIO_SUFFIX, run.toml());
    }

    void saveResult(String id, RunResult result) {
        write(id + RESULT_SUFFIX, ResultJson.write(result));
    }

    synchronized void write(String name, String text) {
        if (!closed) {
            folder.write(name, text);
        }
    }

    /** Waits for a write that is under way, and drops later ones: the process is about to end. */
    synchronized void close() {
        closed = true;
    }
}
