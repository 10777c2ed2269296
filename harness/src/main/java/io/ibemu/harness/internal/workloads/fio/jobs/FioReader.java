package io.ibemu.harness.internal.workloads.fio.jobs;

import io.ibemu.core.InputException;
import io.ibemu.core.Inputs;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.harness.internal.input.command.Overrides;
import io.ibemu.harness.internal.input.command.ToolArguments;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.input.command.ToolOptions;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Reads a fio command line and the job files that it names. */
public final class FioReader {
    private static final int MAX_JOBS = 1024;
    private static final String GLOBAL = "global";
    private static final String ENGINE = "--ioengine=";

    private static final ToolOptions OPTIONS = ToolOptions.of(OptionTable.options().stream()
                    .map(option -> "--" + String.join(" --", option.spellings()) + (option.isSwitch() ? "=?" : "="))
                    .toArray(String[]::new))
            .and("-x --section=", "-r --readonly")
            // These shape only what fio prints.
            .and("-o --output=", "--output-format=", "-m --minimal", "--append-terse=?", "--terse-version=", "--debug=")
            .and("--eta=", "--eta-interval=", "--eta-newline=", "--status-interval=", "--bandwidth-log=?")
            .and("--alloc-size=", "--max-jobs=", "--aux-path=", "--warnings-fatal", "--idle-prof=")
            .refusing(
                    "runs no job; remove it",
                    "-h --help",
                    "-v --version",
                    "--cmdhelp=?",
                    "--enghelp=?",
                    "--showcmd",
                    "--parse-only",
                    "--cpuclock-test",
                    "--crctest=?",
                    "--memcpytest=?",
                    "--inflate-log=",
                    "--merge-blktrace-only",
                    "--latency-log=")
            .refusing(
                    "hands the jobs to other hosts; remove it, and name those hosts in the workload's 'from'",
                    "--client=",
                    "--server=?",
                    "--daemonize=",
                    "--remote-config=")
            .refusing(
                    "ends the jobs from outside; remove it, and give them a runtime",
                    "--trigger=",
                    "--trigger-file=",
                    "--trigger-timeout=",
                    "--trigger-remote=")
            .longOnly();

    private final ToolCommand command;
    private final JobOverrides overrides;
    private final Variables variables;
    private final Inputs inputs;
    private final Notes notes;
    private final List<JobOptions> jobs = new ArrayList<>();
    private final Set<String> seenNames = new LinkedHashSet<>();
    private JobOptions globals;
    private List<String> sections = List.of();

    private FioReader(ToolCommand command, JobOverrides overrides, Site site, Inputs inputs, Notes notes) {
        this.command = command;
        this.overrides = overrides;
        this.inputs = inputs;
        this.notes = notes;
        variables = new Variables(command.environment(), site);
        globals = newGlobals();
    }

    /** The jobs, in order. */
    public static List<FioJob> read(ToolCommand command, Overrides overrides, Site site, Inputs inputs, Notes notes) {
        JobOverrides ofJobs = new JobOverrides(overrides, notes);
        // Another engine's options are unknown here, so the engine is the better thing to name.
        command.arguments().stream()
                .filter(word -> word.startsWith(ENGINE) && !word.contains("$") && !ofJobs.setsEngine())
                .forEach(word -> Engine.named(command.setting("ioengine", word.substring(ENGINE.length()))));
        ToolArguments arguments =
                OPTIONS.parse(command, overrides.only(name -> !JobOverrides.isJobOption(name)), notes);
        List<JobOptions> sections = new FioReader(command, ofJobs, site, inputs, notes).read(arguments);
        return JobList.make(sections, site, arguments.has("--readonly"));
    }

    /** As in fio, the command line's global options and its {@code --section} reach only the first file. */
    private List<JobOptions> read(ToolArguments arguments) {
        sections = arguments.all("--section").stream().map(Setting::text).toList();
        readOptions(arguments);
        List<Setting> files = arguments.operands();
        if (!files.isEmpty()) {
            readFile(files.get(0), false);
        }
        checkSections();
        sections = List.of();
        for (int i = 1; i < files.size(); i++) {
            globals = newGlobals();
            readFile(files.get(i), true);
        }
        if (jobs.isEmpty()) {
            throw new InputException(
                    command.origin(), "fio has no job; give a job file, or start one with --name, as in --name=test");
        }
        jobs.forEach(overrides::finish);
        return jobs;
    }

    private JobOptions newGlobals() {
        JobOptions options = new JobOptions(GLOBAL, command.origin(), notes);
        overrides.start(options);
        return options;
    }

    private void readOptions(ToolArguments arguments) {
        JobOptions current = globals;
        for (ToolArguments.Word word : arguments.inOrder()) {
            String key = word.option().replace("--", "");
            String value = Objects.requireNonNullElse(word.value(), "");
            if (key.equals("name")) {
                current = open(value, command.origin());
            } else if (OptionTable.find(key).isPresent()) {
                overrides.offer(
                        new Setting(
                                key, value, command.origin(), command.source().folder()),
                        current);
            }
        }
    }

    /** A later file starts when all before it has ended. */
    private void readFile(Setting name, boolean later) {
        Setting file = new Setting("fio's job file", name.text(), name.origin(), name.folder());
        List<JobFile.Section> all = new JobFile(file, this::isWanted, variables, inputs, notes).read();
        if (all.stream().allMatch(section -> isGlobal(section.name()))) {
            throw new InputException(Origin.of(file.path()), "this file has no fio job; add a section such as [job1]");
        }
        boolean waits = later;
        for (JobFile.Section section : all) {
            JobOptions options = open(section.name(), section.origin());
            if (waits && !isGlobal(section.name())) {
                options.put(new Setting("stonewall", "", section.origin(), file.folder()));
                waits = false;
            }
            section.options().forEach(given -> overrides.offer(given, options));
        }
    }

    private JobOptions open(String name, Origin origin) {
        if (isGlobal(name)) {
            return globals;
        }
        if (name.isBlank() || jobs.size() == MAX_JOBS) {
            throw new InputException(
                    origin,
                    name.isBlank()
                            ? "this job has no name; give it one"
                            : "more than " + MAX_JOBS + " jobs; use numjobs for those that are alike");
        }
        if (name.strip().equalsIgnoreCase(GLOBAL)) {
            throw new InputException(
                    origin,
                    "fio would run '" + name + "' as a job; write global in lower case, with no space before it");
        }
        seenNames.add(name);
        JobOptions job = globals.inherit(name, origin);
        if (isWanted(name)) {
            jobs.add(job);
        }
        return job;
    }

    private boolean isWanted(String name) {
        return sections.isEmpty() || isGlobal(name) || sections.contains(name);
    }

    private static boolean isGlobal(String name) {
        return name.startsWith(GLOBAL);
    }

    private void checkSections() {
        for (String section : sections) {
            if (!seenNames.contains(section)) {
                throw new InputException(
                        command.origin(),
                        "no job of fio's first file is named '" + section + "'; "
                                + Spelling.advice(section, seenNames));
            }
        }
    }
}
