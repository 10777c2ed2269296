package io.ibemu.harness.internal.results.trace;

import io.ibemu.harness.internal.results.files.OutputFile;
import io.ibemu.harness.internal.results.files.Overwrite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The file that a trace streams to. A disk that fills ends the trace, but not the run. */
public final class TraceFile implements AutoCloseable {
    private static final String OPTION = "--trace";

    private final RunTracer tracer;
    private final Path path;
    private final OutputFile file;

    public TraceFile(RunTracer tracer, Path path, Overwrite overwrite) {
        this.tracer = tracer;
        this.path = path;
        file = new OutputFile(path, overwrite, OPTION);
        try {
            tracer.streamTo(file.stream());
        } catch (IOException e) {
            file.close();
            throw OutputFile.unwritable(path, OPTION, e);
        }
    }

    /** Puts the file in place once the run is over, and returns notes of what it holds. */
    public List<String> save() {
        try {
            tracer.finish();
            file.seal();
            file.publish();
        } catch (IOException e) {
            throw OutputFile.unwritable(path, OPTION, e);
        }
        return tracer.notes(path);
    }

    @Override
    public void close() {
        file.close();
    }
}
