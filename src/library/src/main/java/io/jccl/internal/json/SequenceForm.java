package io.jccl.internal.json;

import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A value that is an array of its parts in JSON: a collection, an {@code Optional}, a map's entry, or a map as its
 * entries.
 *
 * @param partTypes the declared type of each part. The last applies to all further parts
 */
record SequenceForm(
        List<DeclaredType> partTypes,
        Function<Object, Iterable<?>> takeApart,
        Function<List<@Nullable Object>, Object> build)
        implements Form {
    @Override
    public void write(JsonWriter out, Object value) throws IOException {
        out.generator.writeStartArray();
        if (out.canonical && (value instanceof Set || value instanceof Map)) {
            out.writeSorted(partType(0), takeApart.apply(value));
        } else {
            int index = 0;
            for (Object part : takeApart.apply(value)) {
                out.write(partType(index++), part);
            }
        }
        out.generator.writeEndArray();
    }

    @Override
    public Object read(JsonReader in) throws IOException {
        in.expect(in.parser.currentToken() == JsonToken.START_ARRAY, "an array");
        List<@Nullable Object> parts = new ArrayList<>();
        while (in.parser.nextToken() != JsonToken.END_ARRAY) {
            parts.add(in.read(partType(parts.size())));
        }
        return build.apply(parts);
    }

    private DeclaredType partType(int index) {
        return partTypes.get(Math.min(index, partTypes.size() - 1));
    }
}
