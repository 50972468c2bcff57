package io.jccl.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one value. It adds the tags that name classes, and refuses cycles and too deep a nesting. */
final class JsonWriter {
    /** Bounds the stack: writing and reading recurse, and so do the equals and hashCode of most values. */
    static final int MAX_DEPTH = 1000;

    final JsonGenerator generator;

    /** Whether sets and maps are written in an order that depends only on their contents. */
    final boolean canonical;

    private final List<Object> enclosing = new ArrayList<>();

    private JsonWriter(JsonGenerator generator, boolean canonical) {
        this.generator = generator;
        this.canonical = canonical;
    }

    static byte[] write(DeclaredType root, @Nullable Object value, boolean canonical) {
        ByteArrayBuilder bytes = new ByteArrayBuilder();
        try (JsonGenerator generator = JsonFactories.shared().createGenerator(bytes)) {
            try {
                new JsonWriter(generator, canonical).write(root, value);
            } catch (IOException | RuntimeException failure) {
                throw Unmappable.at(root, generator.getOutputContext(), true, failure);
            }
        } catch (IOException failure) {
            throw new Unmappable("Jackson fails with " + failure, failure);
        }
        return bytes.toByteArray();
    }

    void write(DeclaredType declared, @Nullable Object value) throws IOException {
        if (value == null) {
            generator.writeNull();
            return;
        }
        DeclaredType.Filling filling = declared.fillingFor(value);
        boolean nests = !(filling.form() instanceof ScalarForm);
        if (nests) {
            enter(value);
        }
        if (filling.tag() != null) {
            generator.writeStartObject();
            generator.writeFieldName(filling.tag());
        }
        filling.form().write(this, value);
        if (filling.tag() != null) {
            generator.writeEndObject();
        }
        if (nests) {
            enclosing.removeLast();
        }
    }

    /** Writes the elements in the order of their JSON. */
    void writeSorted(DeclaredType declared, Iterable<?> elements) throws IOException {
        List<String> texts = new ArrayList<>();
        for (Object element : elements) {
            texts.add(new String(write(declared, element, true), UTF_8));
        }
        texts.sort(null);
        for (String text : texts) {
            generator.writeRawValue(text);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void enter(Object value) {
        for (Object outer : enclosing) {
            if (outer == value) {
                throw new Unmappable("refers to a " + value.getClass().getSimpleName()
                        + " that holds it, and JSON has no cycles; send an index or a key in its place");
            }
        }
        if (enclosing.size() == MAX_DEPTH) {
            throw new Unmappable("is nested over " + MAX_DEPTH + " deep; send a long chain as a List");
        }
        enclosing.add(value);
    }
}
