package io.ibemu.harness.internal.cluster.live.link;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.agrona.BitUtil;

/** A C structure that is read or written field by field. Each field is aligned as the compiler does it, and the rest is zeros. */
public final class Struct {
    /** {@code MAX_BODY_BYTES}. */
    public static final int MAX_BYTES = 1024;

    private final ByteBuffer bytes = ByteBuffer.allocate(MAX_BYTES).order(ByteOrder.nativeOrder());

    /** One to read, from the next bytes of a buffer. */
    public static Struct of(ByteBuffer source, int length) {
        Struct struct = new Struct();
        source.get(struct.bytes.array(), 0, length);
        return struct;
    }

    public int u8() {
        return Byte.toUnsignedInt(bytes.get());
    }

    public int u16() {
        return Short.toUnsignedInt(aligned(Short.BYTES).getShort());
    }

    /** A field in network order. */
    public int be16() {
        return u8() << Byte.SIZE | u8();
    }

    public int u32() {
        return aligned(Integer.BYTES).getInt();
    }

    public long u64() {
        return aligned(Long.BYTES).getLong();
    }

    public byte[] bytes(int length) {
        byte[] field = new byte[length];
        bytes.get(field);
        return field;
    }

    /** The rest, as a string that ends with a zero or with the structure. */
    public String text() {
        return new String(bytes(bytes.remaining()), StandardCharsets.UTF_8).split("\0", 2)[0];
    }

    public Struct u8(int value) {
        bytes.put((byte) value);
        return this;
    }

    public Struct u16(int value) {
        aligned(Short.BYTES).putShort((short) value);
        return this;
    }

    public Struct be16(int value) {
        return u8(value >> Byte.SIZE).u8(value);
    }

    public Struct u32(int value) {
        aligned(Integer.BYTES).putInt(value);
        return this;
    }

    public Struct u64(long value) {
        aligned(Long.BYTES).putLong(value);
        return this;
    }

    /** It is not aligned, since the kernel's structures hold GIDs as bytes. */
    public Struct be64(long value) {
        return bytes(ByteBuffer.allocate(Long.BYTES).putLong(value).array());
    }

    public Struct bytes(byte[] field) {
        bytes.put(field);
        return this;
    }

    /** An array of so many characters, of which the last is always zero. */
    public Struct text(String text, int length) {
        return bytes(Arrays.copyOf(text.getBytes(StandardCharsets.UTF_8), length - 1))
                .u8(0);
    }

    public Struct skip(int length) {
        bytes.position(bytes.position() + length);
        return this;
    }

    /** What has been written. */
    public ByteBuffer written() {
        return bytes.duplicate().flip();
    }

    private ByteBuffer aligned(int size) {
        return bytes.position(BitUtil.align(bytes.position(), size));
    }
}
