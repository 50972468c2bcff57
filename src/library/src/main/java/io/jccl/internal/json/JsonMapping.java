package io.jccl.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Converts the values of one class to and from JSON. The sender decodes what it has encoded, so a value that would not
 * arrive equal fails there, and not on the receiver.
 *
 * <p>This class refers to no class of Jackson's, so a program that uses only other codecs does not load Jackson.
 */
public abstract class JsonMapping<T> {
    private static final String TAG_START = "{\"" + DeclaredType.TAG_PREFIX;

    private static final ClassValue<DeclaredType> ROOTS = new ClassValue<>() {
        @Override
        protected DeclaredType computeValue(Class<?> type) {
            return new Schema(type).declaredType(type);
        }
    };

    private final DeclaredType root;
    private final String className;
    private final byte[] ownTag;

    protected JsonMapping(Class<T> type) {
        try {
            JsonFactories.shared();
        } catch (LinkageError unsuitable) {
            throw new IllegalStateException(
                    "Codec.json needs Jackson 2.13 or later; put its databind, core and annotations jars on the class path",
                    unsuitable);
        }
        root = ROOTS.get(type);
        className = type.getTypeName();
        ownTag = (TAG_START + className + "\":").getBytes(UTF_8);
    }

    public final String className() {
        return className;
    }

    /**
     * Wraps a value's JSON in an object that names this mapping's class. {@link #read} takes JSON with or without it.
     */
    public final byte[] withClassName(byte[] json) {
        return ByteBuffer.allocate(ownTag.length + json.length + 1)
                .put(ownTag)
                .put(json)
                .put((byte) '}')
                .array();
    }

    /** The name that {@link #withClassName} put in these bytes. */
    public static String classNameIn(byte[] named) {
        int start = Math.min(TAG_START.length(), named.length);
        int end = start;
        while (end < named.length && named[end] != '"') {
            end++;
        }
        return new String(named, start, end - start, UTF_8);
    }

    protected final byte[] write(T value) {
        try {
            byte[] json = JsonWriter.write(root, value, false);
            Object copy = parse(json);
            if (!Arrays.equals(json, JsonWriter.write(root, copy, false))) {
                // The difference may be only in the order of a set or map, so compare again in canonical order.
                JsonReader.requireSame(root, JsonWriter.write(root, value, true), JsonWriter.write(root, copy, true));
            }
            return json;
        } catch (Unmappable refused) {
            throw new IllegalArgumentException(
                    "value cannot be sent as JSON: " + refused.getMessage(), refused.getCause());
        }
    }

    @SuppressWarnings("unchecked") // The root type takes nothing else, and Class.cast would refuse a boxed primitive.
    protected final T read(byte[] json) {
        try {
            return (T) parse(json);
        } catch (Unmappable refused) {
            throw new IllegalArgumentException(
                    "bytes is not the JSON of a " + root.raw.getSimpleName() + "; use the codec that encoded them. "
                            + refused.getMessage(),
                    refused.getCause());
        }
    }

    private Object parse(byte[] json) {
        boolean named = json.length > ownTag.length
                && Arrays.equals(json, 0, ownTag.length, ownTag, 0, ownTag.length)
                && json[json.length - 1] == '}';
        return named
                ? JsonReader.read(root, json, ownTag.length, json.length - 1)
                : JsonReader.read(root, json, 0, json.length);
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof JsonMapping<?> mapping && mapping.root.raw == root.raw;
    }

    @Override
    public final int hashCode() {
        return className.hashCode();
    }
}
