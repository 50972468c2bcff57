package io.jccl.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads one value. */
final class JsonReader {
    final JsonParser parser;
    private int depth;

    private JsonReader(JsonParser parser) {
        this.parser = parser;
    }

    static Object read(DeclaredType root, byte[] json, int start, int end) {
        try (JsonParser parser = JsonFactories.shared().createParser(json, start, end - start)) {
            try {
                Object value = parser.nextToken() == null ? null : new JsonReader(parser).read(root);
                if (value == null || parser.nextToken() != null) {
                    throw new Unmappable(value == null ? "is null or missing" : "is followed by more");
                }
                return value;
            } catch (IOException | RuntimeException failure) {
                throw Unmappable.at(root, parser.getParsingContext(), false, failure);
            }
        } catch (IOException failure) {
            throw new Unmappable("Jackson fails with " + failure, failure);
        }
    }

    /** Names the first place where a value's JSON differs from that of the copy that was made from it. */
    static void requireSame(DeclaredType root, byte[] original, byte[] copy) {
        if (Arrays.equals(original, copy)) {
            return;
        }
        try (JsonParser sent = JsonFactories.shared().createParser(original);
                JsonParser made = JsonFactories.shared().createParser(copy)) {
            boolean same = true;
            while (same && sent.nextToken() != null) {
                same = sent.currentToken() == made.nextToken() && sent.getText().equals(made.getText());
            }
            throw Unmappable.at(
                    root,
                    sent.getParsingContext(),
                    false,
                    new Unmappable(
                            "would arrive changed; let its constructor keep a value that it has made as it is, or do the change in a factory method"));
        } catch (IOException failure) {
            throw new Unmappable("Jackson fails with " + failure, failure);
        }
    }

    /** The parser is on the value's first token, and is left on its last. */
    @Nullable
    Object read(DeclaredType declared) throws IOException {
        if (parser.currentToken() == JsonToken.VALUE_NULL) {
            expect(!declared.raw.isPrimitive(), "a number or a boolean");
            return null;
        } else if (depth++ > JsonWriter.MAX_DEPTH) {
            throw new Unmappable("is nested over " + JsonWriter.MAX_DEPTH + " deep");
        }
        stepIntoObject();
        Object value;
        if (parser.currentToken() == JsonToken.FIELD_NAME
                && parser.currentName().startsWith(DeclaredType.TAG_PREFIX)) {
            Form form = declared.formTagged(parser.currentName());
            parser.nextToken();
            stepIntoObject();
            value = form.read(this);
            expect(parser.nextToken() == JsonToken.END_OBJECT, "one value for its class");
        } else {
            value = declared.formUntagged(parser.currentToken()).read(this);
        }
        depth--;
        return value;
    }

    boolean isInObject() {
        return parser.currentToken() == JsonToken.FIELD_NAME || parser.currentToken() == JsonToken.END_OBJECT;
    }

    void expect(boolean found, String what) throws IOException {
        if (!found) {
            throw new Unmappable("has " + parser.getText() + " in place of " + what);
        }
    }

    /** Steps inside an object, because only its first name tells whether it is a class tag. */
    private void stepIntoObject() throws IOException {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            parser.nextToken();
        }
    }
}
