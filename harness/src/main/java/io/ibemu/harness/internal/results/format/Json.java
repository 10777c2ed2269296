package io.ibemu.harness.internal.results.format;

import com.google.gson.stream.JsonWriter;
import io.ibemu.core.kapi.text.Quantities;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes JSON that is the same, byte for byte, on every JDK. */
public final class Json {

    private Json() {}

    /** An object from names and values in turn, which keeps their order. */
    public static Map<String, Object> object(@Nullable Object... namesAndValues) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            Object value = namesAndValues[i + 1];
            if (value != null) {
                object.put(String.valueOf(namesAndValues[i]), value);
            }
        }
        return object;
    }

    /**
     * Writes maps, collections, records (with their components in snake case), numbers, booleans and text, and a final
     * newline. Null fields are left out, and a number that is not finite becomes null.
     */
    public static String write(Object value) {
        StringWriter text = new StringWriter();
        try (JsonWriter json = new JsonWriter(text)) {
            json.setIndent("  ");
            write(json, value);
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        return text + "\n";
    }

    private static void write(JsonWriter json, Object value) throws IOException, ReflectiveOperationException {
        if (value instanceof Map<?, ?> map) {
            json.beginObject();
            for (Map.Entry<?, ?> field : map.entrySet()) {
                if (field.getValue() != null) {
                    write(json.name(String.valueOf(field.getKey())), field.getValue());
                }
            }
            json.endObject();
        } else if (value instanceof Collection<?> items) {
            json.beginArray();
            for (Object item : items) {
                write(json, item);
            }
            json.endArray();
        } else if (value instanceof Record record) {
            write(json, fields(record));
        } else if (value instanceof Double number) {
            json.jsonValue(Double.isFinite(number) ? Quantities.formatExactly(number) : "null");
        } else if (value instanceof Number || value instanceof Boolean) {
            json.jsonValue(value.toString());
        } else {
            json.value(value.toString());
        }
    }

    private static Map<String, Object> fields(Record record) throws ReflectiveOperationException {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (RecordComponent component : record.getClass().getRecordComponents()) {
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            fields.put(
                    component.getName().replaceAll("(?=[A-Z])", "_").toLowerCase(Locale.ROOT), accessor.invoke(record));
        }
        return fields;
    }
}
