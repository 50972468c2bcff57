package io.jccl.internal.json;

import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** An array of any kind but bytes. */
record ArrayForm(Class<?> component, DeclaredType elements) implements Form {
    private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

    @Override
    public void write(JsonWriter out, Object array) throws IOException {
        switch (array) {
            case double[] doubles -> out.generator.writeArray(doubles, 0, doubles.length);
            case long[] longs -> out.generator.writeArray(longs, 0, longs.length);
            case int[] ints -> out.generator.writeArray(ints, 0, ints.length);
            default -> {
                out.generator.writeStartArray();
                for (int i = 0, length = Array.getLength(array); i < length; i++) {
                    out.write(elements, array instanceof Object[] objects ? objects[i] : Array.get(array, i));
                }
                out.generator.writeEndArray();
            }
        }
    }

    @Override
    public Object read(JsonReader in) throws IOException {
        in.expect(in.parser.currentToken() == JsonToken.START_ARRAY, "an array");
        int capacity = 4;
        int length = 0;
        Object array = Array.newInstance(component, capacity);
        while (in.parser.nextToken() != JsonToken.END_ARRAY) {
            if (length == capacity) {
                capacity = (int) Math.min(MAX_LENGTH, 2L * capacity);
                array = resized(array, length, capacity);
            }
            set(array, length++, in.read(elements));
        }
        return resized(array, length, length);
    }

    /** {@link Array#set} is a slow native call, so the commonest kinds of array are stored to directly. */
    private static void set(Object array, int index, @Nullable Object element) {
        switch (array) {
            case Object[] objects when element != null -> objects[index] = element;
            case double[] doubles when element instanceof Double number -> doubles[index] = number;
            case long[] longs when element instanceof Long number -> longs[index] = number;
            case int[] ints when element instanceof Integer number -> ints[index] = number;
            default -> Array.set(array, index, element);
        }
    }

    private Object resized(Object array, int used, int length) {
        Object other = Array.newInstance(component, length);
        System.arraycopy(array, 0, other, 0, used);
        return other;
    }
}
