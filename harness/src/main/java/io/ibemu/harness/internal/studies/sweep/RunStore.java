package io.ibemu.harness.internal.studies.sweep;

import io.ibemu.core.InputException;
import io.ibemu.core.Inputs;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.files.OutputFolder;
import io.ibemu.harness.internal.results.files.Overwrite;
import io.ibemu.harness.internal.results.format.ResultJson;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finished runs on disk: {@code ID.toml} repeats one, {@code ID.json} is its result, and {@code ID.sum} shows
 * that to be undamaged. Any thread may use it.
 */
final class RunStore {
    static final String SCENARIO_SUFFIX = ".toml";
    private static final String RESULT_SUFFIX = ".json";
    private static final String CHECKSUM_SUFFIX = ".sum";

    private final Path path;
    private final Inputs inputs;
    private final OutputFolder folder;
    private boolean closed;

    /** A name stands for one content, so writing a file again loses nothing. */
    RunStore(Path path, Inputs inputs) {
        this.inputs = inputs;
        this.path = path;
        folder = OutputFolder.open(path, new Overwrite(true, inputs));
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
            Path file = folder.resolve(id + RESULT_SUFFIX);
            String json = TextFile.read(file, TextFile.LARGE_LIMIT_BYTES).text();
            TextFile checksum = TextFile.read(folder.resolve(id + CHECKSUM_SUFFIX), TextFile.SMALL_LIMIT_BYTES);
            return checksum.text().equals(checksumOf(id, json))
                    ? Optional.of(Sample.of(ResultJson.parse(json, Origin.of(file))))
                    : Optional.empty();
        } catch (InputException e) {
            return Optional.empty();
        }
    }

    void saveScenario(SweepPlan.Run run) {
        String name = run.id() + SCENARIO_SUFFIX;
        if (!inputs.includes(folder.resolve(name))) {
            write(name, run.toml());
        }
    }

    void saveResult(String id, RunResult result) {
        String json = ResultJson.write(result);
        write(id + CHECKSUM_SUFFIX, checksumOf(id, json));
        write(id + RESULT_SUFFIX, json);
    }

    /** Saves what some runs read, for other machines to make them from. */
    synchronized void saveInputs(String name, List<SweepPlan.Run> runs) {
        Map<Path, byte[]> files = new LinkedHashMap<>();
        runs.forEach(run -> files.putAll(run.scenario().inputs().used()));
        if (!closed) {
            folder.writeArchive(name, files);
        }
    }

    void delete(String name) {
        folder.resolve(name).toFile().delete();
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

    /** It covers the id, so that another run's result does not pass under this name. */
    private static String checksumOf(String id, String json) {
        return Fingerprint.ofText(id + json) + "\n";
    }
}
