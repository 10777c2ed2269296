package io.ibemu.opensm.internal.mad;

import java.nio.ByteBuffer;

/**
 * What an SA request asks for.
 *
 * @param mask a bit for each component of the record that is to count
 * @param template the record that gives their values
 */
record SaQuery(long mask, ByteBuffer template) {
    boolean has(int component) {
        return (mask >>> component & 1) != 0;
    }

    int u8(int offset) {
        return template.get(offset) & 0xFF;
    }

    int u16(int offset) {
        return template.getChar(offset);
    }

    /** Whether a record agrees in each component asked for, given the sizes in bytes of its first components. */
    boolean matches(ByteBuffer record, int... sizes) {
        int offset = 0;
        for (int component = 0; component < sizes.length; offset += sizes[component++]) {
            if (has(component)
                    && !record.slice(offset, sizes[component]).equals(template.slice(offset, sizes[component]))) {
                return false;
            }
        }
        return true;
    }
}
