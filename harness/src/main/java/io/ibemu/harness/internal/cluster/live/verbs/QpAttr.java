package io.ibemu.harness.internal.cluster.live.verbs;

import io.ibemu.harness.internal.cluster.live.link.Struct;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The bytes of an {@code ibv_qp_attr}, by field. */
final class QpAttr {
    private final ByteBuffer bytes;

    QpAttr() {
        this(new byte[QpField.STRUCT_BYTES]);
    }

    QpAttr(byte[] struct) {
        bytes = ByteBuffer.wrap(struct).order(ByteOrder.nativeOrder());
    }

    /** A copy in which the fields of a mask are another's. */
    QpAttr with(QpAttr other, int mask) {
        QpAttr merged = new QpAttr(bytes.array().clone());
        for (QpField field : QpField.values()) {
            if (field.isIn(mask)) {
                merged.bytes.put(field.offset, other.bytes, field.offset, field.bytes);
            }
        }
        return merged;
    }

    int get(QpField field) {
        return switch (field.bytes) {
            case Byte.BYTES -> Byte.toUnsignedInt(bytes.get(field.offset));
            case Short.BYTES -> Short.toUnsignedInt(bytes.getShort(field.offset));
            default -> bytes.getInt(field.offset);
        };
    }

    /** A field that is a structure itself. */
    Struct struct(QpField field) {
        return Struct.of(bytes.slice(field.offset, field.bytes), field.bytes);
    }

    /** For a field of 32 bits. */
    void set(QpField field, int value) {
        bytes.putInt(field.offset, value);
    }

    void set(QpField field, Struct value) {
        bytes.put(field.offset, value.written(), 0, field.bytes);
    }

    void writeTo(Struct into) {
        into.bytes(bytes.array());
    }
}
