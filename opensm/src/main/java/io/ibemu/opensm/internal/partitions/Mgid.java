package io.ibemu.opensm.internal.partitions;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A multicast GID. That of an IP group is {@code ff1S:SIGNATURE:PKEY:...}, where S is the scope. */
record Mgid(long high, long low) {
    static final Mgid BROADCAST = new Mgid(0xff12_401b_ffff_0000L, 0xffff_ffffL);

    private static final int WORDS = 8;

    /** Reads one that is written as an IPv6 address. */
    static Optional<Mgid> parse(String text) {
        String[] halves = text.split("::", -1);
        List<String> words = words(halves[0]);
        if (halves.length == 2) {
            List<String> tail = words(halves[1]);
            words.addAll(Collections.nCopies(Math.max(1, WORDS - words.size() - tail.size()), "0"));
            words.addAll(tail);
        }
        if (halves.length > 2
                || words.size() != WORDS
                || !words.stream().allMatch(w -> w.matches("\\p{XDigit}{1,4}"))) {
            return Optional.empty();
        }
        Mgid gid = new Mgid(join(words.subList(0, WORDS / 2)), join(words.subList(WORDS / 2, WORDS)));
        return gid.high >>> 56 == 0xFF ? Optional.of(gid) : Optional.empty();
    }

    // Written out, since the first call of a record's own equals or hashCode adds 20 ms to a run.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Mgid gid && high == gid.high && low == gid.low;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(31 * high + low);
    }

    boolean isIp() {
        long signature = high >>> 32 & 0xFFFF;
        return signature == 0x401b || signature == 0x601b;
    }

    int pkey() {
        return (int) (high >>> 16) & 0xFFFF;
    }

    Mgid withPkey(int pkey) {
        return new Mgid((high & ~(0xFFFFL << 16)) | (long) pkey << 16, low);
    }

    Mgid withScope(int scope) {
        return new Mgid((high & ~(0xFL << 48)) | (long) scope << 48, low);
    }

    private static List<String> words(String text) {
        return text.isEmpty() ? new ArrayList<>() : new ArrayList<>(List.of(text.split(":", -1)));
    }

    private static long join(List<String> words) {
        return words.stream().mapToLong(word -> Long.parseLong(word, 16)).reduce(0, (a, b) -> a << 16 | b);
    }
}
