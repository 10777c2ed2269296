package io.ibemu.harness.internal.studies.sweep;

import io.ibemu.core.InputException;
import io.ibemu.core.Inputs;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.harness.internal.input.command.ShellWords;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.studies.Progress;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes each run a task of a Slurm job array. The nodes must see the store and this ibemu. */
final class SlurmRunner implements Runner {
    private static final String MAIN_CLASS = "io.ibemu.harness.Main";

    /** JVM options that would make every task open the same port or file. */
    private static final Pattern NOT_FOR_TASKS = Pattern.compile("-(agent|javaagent|Dibemu\\.(terminal|pipe)).*");

    /** It would keep {@code sbatch} from printing the job's id. */
    private static final Pattern QUIET = Pattern.compile("-Q|--qu(i|ie|iet)?");

    private final Slurm slurm;
    private final RunStore store;
    private final List<String> sbatchOptions;
    private final int atOnce;
    private final Consumer<String> log;

    SlurmRunner(RunStore store, List<String> sbatchOptions, int atOnce, Consumer<String> log) {
        this.slurm = new Slurm();
        this.store = store;
        this.sbatchOptions = sbatchOptions;
        this.atOnce = atOnce;
        this.log = log;
    }

    /** The work of one task: runs a scenario of a store on the files of an archive, and saves the result beside it. */
    static void task(Path scenarioFile, Path inputArchive) {
        String id = String.valueOf(scenarioFile.getFileName()).replace(RunStore.SCENARIO_SUFFIX, "");
        String toml = TextFile.read(scenarioFile, TextFile.SMALL_LIMIT_BYTES).text();
        try (FileSystem files = FileSystems.newFileSystem(inputArchive)) {
            RunResult result = LocalRunner.simulate(
                    id, Scenario.parse(toml, "", files.getPath("/")), new Fingerprint(), done -> {});
            new RunStore(scenarioFile.toAbsolutePath().resolveSibling(""), new Inputs()).saveResult(id, result);
        } catch (IOException e) {
            throw new InputException(Origin.of(inputArchive), "cannot be read (" + e + "); start the sweep again");
        }
    }

    /** One array follows another, so that a large sweep also stays within a user's limit of queued jobs. */
    @Override
    public List<Sample> run(List<SweepPlan.Run> runs, Progress progress) {
        int limit = slurm.maxArrayTasks();
        List<Sample> samples = new ArrayList<>();
        for (int first = 0; first < runs.size(); first += limit) {
            List<SweepPlan.Run> chunk = runs.subList(first, Math.min(runs.size(), first + limit));
            log.accept("submitting runs " + (first + 1) + " to " + (first + chunk.size()) + " of " + runs.size());
            String job = submit(chunk, () -> progress.update((double) store.countFinished(runs) / runs.size()));
            Set<String> finished = store.finished();
            for (int task = 0; task < chunk.size(); task++) {
                String id = chunk.get(task).id();
                Optional<Sample> sample = finished.contains(id) ? store.load(id) : Optional.empty();
                samples.add(sample.isPresent() ? sample.get() : failure(job + "_" + task));
            }
        }
        return samples;
    }

    @Override
    public void cancel() {
        slurm.cancel();
    }

    private String submit(List<SweepPlan.Run> chunk, Runnable meanwhile) {
        chunk.forEach(store::saveScenario);
        String inputs = "inputs-"
                + Fingerprint.ofText(chunk.stream().map(SweepPlan.Run::id).collect(Collectors.joining())) + ".zip";
        store.saveInputs(inputs, chunk);
        String script = script(chunk, inputs);
        String name = "array-" + Fingerprint.ofText(script) + ".sh";
        store.write(name, script);
        List<String> arguments = new ArrayList<>(List.of("--job-name=ibemu-sweep"));
        sbatchOptions.stream().filter(QUIET.asMatchPredicate().negate()).forEach(arguments::add);
        arguments.add("--array=0-" + (chunk.size() - 1) + (atOnce < chunk.size() ? "%" + atOnce : ""));
        arguments.addAll(List.of("--output=" + logPattern(), name));
        try {
            return slurm.submitAndWait(store.path(), arguments, meanwhile);
        } finally {
            store.delete(inputs);
        }
    }

    /** Slurm reads the whole path as a pattern, in which a backslash cannot be spelled. */
    private String logPattern() {
        String folder = store.path().toAbsolutePath().toString();
        if (folder.contains("\\")) {
            throw new InputException(
                    Origin.of(folder), "Slurm cannot log to a path with a backslash; choose another --out");
        }
        return folder.replace("%", "%%") + "/slurm-%A_%a.log";
    }

    /** Names and values stay in the scenario files. The script holds only hexadecimal ids and quoted paths. */
    private String script(List<SweepPlan.Run> chunk, String inputs) {
        return """
                #!/bin/sh
                # Task N of this array makes run N of the list, counted from 0.
                set -eu
                cd %s
                set -- %s
                shift "$SLURM_ARRAY_TASK_ID"
                exec %s sweep --task "$1%s" --task-inputs %s
                """.formatted(
                        ShellWords.join(List.of(store.path().toAbsolutePath().toString())),
                        chunk.stream().map(SweepPlan.Run::id).collect(Collectors.joining(" \\\n    ")),
                        ShellWords.join(thisProgram()),
                        RunStore.SCENARIO_SUFFIX,
                        inputs);
    }

    /** The command that starts this very build again, on the same JVM. */
    private static List<String> thisProgram() {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(NOT_FOR_TASKS.asMatchPredicate().negate())
                .forEach(command::add);
        String classPath = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> new File(entry).getAbsolutePath())
                .collect(Collectors.joining(File.pathSeparator));
        boolean packaged = classPath.endsWith(".jar") && !classPath.contains(File.pathSeparator);
        command.addAll(packaged ? List.of("-jar", classPath) : List.of("-cp", classPath, MAIN_CLASS));
        return command;
    }

    private Sample failure(String task) {
        Path file = store.path().resolve("slurm-" + task + ".log");
        String cause;
        try {
            cause = TextFile.read(file, TextFile.SMALL_LIMIT_BYTES)
                            .text()
                            .lines()
                            .filter(line -> !line.isBlank() && !line.startsWith("\t"))
                            .reduce((earlier, last) -> last)
                            .orElse("it was killed, and said nothing")
                    + " (see " + file + ")";
        } catch (InputException e) {
            cause = "it left no log, so it was cancelled in the queue, or its node does not see " + store.path();
        }
        return Sample.failed("Slurm task " + task + " failed: " + cause);
    }
}
