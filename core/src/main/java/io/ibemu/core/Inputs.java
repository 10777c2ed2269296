package io.ibemu.core;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A user's files. Each is read once and then remembered, so a pipe can serve many runs, a file that is edited meanwhile
 * changes nothing, and a journal can hold exactly what its run read. Any thread may use it.
 */
public final class Inputs {
    /** What the name {@code -} stands for. */
    public static final String STANDARD_INPUT = "/dev/stdin";

    private static final byte[] LISTING = {};

    /** Room for about twenty fabrics of 8,192 hosts with their routes, or two of the largest. */
    private static final long MEMO_BYTES = 512 << 20;

    /** Shared with all forks, and the lock of both maps. */
    private final Map<Path, byte[]> remembered;

    private final Map<Path, byte[]> used = new LinkedHashMap<>();
    private final Memo memo;

    public Inputs() {
        this(new HashMap<>(), Memo.NONE);
    }

    private Inputs(Map<Path, byte[]> remembered, Memo memo) {
        this.remembered = remembered;
        this.memo = memo;
    }

    /** Inputs that have one file already, which need not be on any disk. */
    public static Inputs holding(Path file, byte[] bytes) {
        return new Inputs(new HashMap<>(Map.of(nameOf(file), bytes.clone())), Memo.NONE);
    }

    /** Shares all that is remembered, now and later, but starts a list of its own for {@link #used}. */
    public Inputs fork() {
        return new Inputs(remembered, memo);
    }

    /** A fork for many runs, which with its own forks also shares a {@link #memo}. */
    public Inputs forkWithMemo() {
        return new Inputs(remembered, new Memo(MEMO_BYTES));
    }

    /** Keeps the topologies and routes that are made from these inputs, if they serve many runs. */
    public Memo memo() {
        return memo;
    }

    /** Counts what was read through a fork as read through this. */
    public void addUsed(Inputs fork) {
        if (fork.remembered != remembered) {
            throw new IllegalArgumentException("only inputs that share their files can share their use");
        }
        synchronized (remembered) {
            used.putAll(fork.used);
        }
    }

    /** A file's bytes, which the caller must not change; or, of a file over the limit, one byte more than that. */
    public byte[] read(Path file, int limitBytes) throws IOException {
        Path name = nameOf(file);
        synchronized (remembered) {
            byte[] bytes = remembered.get(name);
            if (bytes == null) {
                bytes = readAtMost(limitBytes + 1, name);
                remembered.put(name, bytes);
            }
            used.put(name, bytes);
            return bytes;
        }
    }

    /** Whether a file or folder is there, or was when it was read. */
    public boolean exists(Path file) {
        synchronized (remembered) {
            return remembered.containsKey(nameOf(file)) || Files.exists(file);
        }
    }

    public boolean isFolder(Path path) {
        return !isDash(path) && Files.isDirectory(path);
    }

    /** What a folder holds, in order of name. */
    public List<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            synchronized (remembered) {
                used.put(nameOf(folder), LISTING);
            }
            return entries.sorted().toList();
        } catch (IOException e) {
            throw new InputException(Origin.of(folder), "the folder cannot be read (" + e + "); check its permissions");
        }
    }

    /** Whether some bytes of {@link #used} stand for a folder. */
    public static boolean isListing(byte[] bytes) {
        return bytes == LISTING;
    }

    /** The files that were read through this, and the folders listed, by absolute name and in order of first use. */
    public Map<Path, byte[]> used() {
        synchronized (remembered) {
            return new LinkedHashMap<>(used);
        }
    }

    /** Those of {@link #used} that could not be read again. */
    public List<Path> pipes() {
        return used().keySet().stream()
                .filter(name ->
                        name.toString().equals(STANDARD_INPUT) || !(Files.isRegularFile(name) || isFolder(name)))
                .toList();
    }

    /** Whether a file was read through this or a fork, under this name or through a link. */
    public boolean includes(Path file) {
        synchronized (remembered) {
            return Files.exists(file) && remembered.keySet().stream().anyMatch(input -> isSame(input, file));
        }
    }

    /** Standard input is not opened by its name, which fails for a socket and after {@code su}. */
    private static byte[] readAtMost(int bytes, Path name) throws IOException {
        if (name.equals(Path.of(STANDARD_INPUT))) {
            return System.in.readNBytes(bytes);
        }
        try (InputStream in = Files.newInputStream(name)) {
            return in.readNBytes(bytes);
        }
    }

    private static boolean isSame(Path input, Path file) {
        try {
            return Files.isSameFile(input, file);
        } catch (IOException gone) {
            return false;
        }
    }

    /** A {@code ..} stays, since after a link it does not lead to the folder that holds the link. */
    private static Path nameOf(Path file) {
        Path name = isDash(file) ? file.resolveSibling(STANDARD_INPUT) : file.toAbsolutePath();
        return name.toString().contains("/..") ? name : name.normalize();
    }

    private static boolean isDash(Path file) {
        return file.toString().equals("-");
    }
}
