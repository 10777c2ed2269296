package io.ibemu.core.kapi.subnet;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;

/** A port's IP address is 10.0.0.0 plus its LID. */
public final class PortAddresses {
    /** 10.0.0.0 as a number. */
    public static final int NETWORK = 10 << 24;

    private PortAddresses() {}

    public static InetAddress of(int lid) {
        try {
            return InetAddress.getByAddress(
                    ByteBuffer.allocate(Integer.BYTES).putInt(NETWORK | lid).array());
        } catch (UnknownHostException e) {
            throw new AssertionError("four bytes are an address", e);
        }
    }
}
