package io.jccl.internal.json;

import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map: an object if all its keys are ordinary strings, and otherwise an array of pairs. */
record MapForm(DeclaredType keys, DeclaredType values, SequenceForm pairs) implements Form {
    /**
     * Longer keys are not used as JSON names, because Jackson limits a name's length and caches the names that it
     * reads.
     */
    private static final int MAX_NAME_LENGTH = 256;

    @Override
    public void write(JsonWriter out, Object value) throws IOException {
        Map<?, ?> map = (Map<?, ?>) value;
        if (out.canonical || !keys.takes(String.class) || !map.keySet().stream().allMatch(MapForm::isName)) {
            pairs.write(out, map);
            return;
        }
        out.generator.writeStartObject();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            out.generator.writeFieldName((String) entry.getKey());
            out.write(values, entry.getValue());
        }
        out.generator.writeEndObject();
    }

    @Override
    public Object read(JsonReader in) throws IOException {
        if (!in.isInObject() || !keys.takes(String.class)) {
            return pairs.read(in);
        }
        List<@Nullable Object> entries = new ArrayList<>();
        for (; in.parser.currentToken() == JsonToken.FIELD_NAME; in.parser.nextToken()) {
            String key = in.parser.currentName();
            in.parser.nextToken();
            entries.add(new AbstractMap.SimpleEntry<String, @Nullable Object>(key, in.read(values)));
        }
        return pairs.build().apply(entries);
    }

    /**
     * Whether a key is safe as a JSON name. Jackson refuses an unpaired surrogate in one, and some versions confuse
     * names that contain NUL.
     */
    private static boolean isName(@Nullable Object key) {
        return key instanceof String name
                && name.length() <= MAX_NAME_LENGTH
                && !name.startsWith(DeclaredType.TAG_PREFIX)
                && name.chars().allMatch(unit -> unit > 0 && unit < Character.MIN_SURROGATE);
    }
}
