package io.ibemu.harness.internal.cluster.live.link;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A call of the library: arguments that are taken in their order, a body, and the answer that is to go back. */
public final class Request {
    private static final int ARGUMENTS = 10;
    private static final int HEADER_BYTES = 2 * Integer.BYTES + ARGUMENTS * Long.BYTES;

    static final int MAX_BYTES = HEADER_BYTES + Struct.MAX_BYTES;

    public final Verb verb;
    public final Struct body;
    public final Struct answer = new Struct();

    private final long[] arguments = new long[ARGUMENTS];
    private int taken;

    private Request(ByteBuffer from) {
        int bodyBytes = from.getInt();
        verb = Verb.values()[from.getInt()];
        Arrays.setAll(arguments, i -> from.getLong());
        body = Struct.of(from, bodyBytes);
    }

    /** Takes the next from a buffer; null if it is not all there. A wake-up has done its work by coming. */
    static @Nullable Request next(ByteBuffer from) {
        while (from.remaining() >= HEADER_BYTES) {
            int bodyBytes = from.getInt(from.position());
            int verb = from.getInt(from.position() + Integer.BYTES);
            Corruption.unless(
                    bodyBytes >= 0 && bodyBytes <= Struct.MAX_BYTES && verb >= 0 && verb <= Verb.CM_COMMAND.ordinal(),
                    "its socket");
            if (from.remaining() < HEADER_BYTES + bodyBytes) {
                return null;
            }
            if (verb != Verb.WAKE.ordinal()) {
                return new Request(from);
            }
            from.position(from.position() + HEADER_BYTES + bodyBytes);
        }
        return null;
    }

    public long nextLong() {
        return arguments[taken++];
    }

    public int nextInt() {
        return (int) nextLong();
    }

    /** In the first call on a socket, its descriptor in the process. */
    public int descriptor() {
        return (int) arguments[ARGUMENTS - 1];
    }
}
