package io.jccl.internal.plan.parse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads JSON as people save it: any Unicode encoding, comments, trailing commas, and keys in any letter case. */
public final class Json {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_YAML_COMMENTS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_SINGLE_QUOTES,
                    JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();

    // About what the parts of a tree take of the heap.
    private static final int VALUE_BYTES = 48;
    private static final int STRING_BYTES = 48;
    private static final int MAP_BYTES = 128;
    private static final int ENTRY_BYTES = 48;

    private final JsonParser parser;
    private int values;
    private long heapBytes;

    private Json(JsonParser parser) {
        this.parser = parser;
    }

    /** Throws a {@link Refusal} that gives the cause and the line. */
    public static synchronized Node read(Path file) {
        if (Files.isDirectory(file)) {
            throw Refusal.invalid("it is a folder; name a file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(Limits.FILE_BYTES + 1);
            if (bytes.length > Limits.FILE_BYTES) {
                throw Refusal.invalid("the file is over the limit of " + (Limits.FILE_BYTES >> 20) + " MiB");
            }
            return parse(bytes);
        } catch (NoSuchFileException missing) {
            throw Refusal.invalid("there is no such file");
        } catch (IOException unreadable) {
            throw Refusal.invalid("it cannot be read: " + Refusal.printable(unreadable.toString()));
        }
    }

    private static Node parse(byte[] bytes) throws IOException {
        try (JsonParser parser = FACTORY.createParser(bytes)) {
            if (parser.nextToken() == null) {
                throw Refusal.invalid("line 1: the file is empty");
            }
            Node top = new Json(parser).value("the file", 0);
            if (parser.nextToken() != null) {
                throw Refusal.invalid("line " + parser.currentTokenLocation().getLineNr()
                        + ": more follows the closing brace; a file holds one object");
            }
            return top;
        } catch (JsonProcessingException malformed) {
            JsonLocation at = malformed.getLocation();
            String cause = String.valueOf(malformed.getOriginalMessage());
            boolean cutOff = malformed instanceof JsonEOFException || cause.contains("end-of-input");
            throw Refusal.invalid((at == null ? "" : "line " + at.getLineNr() + ", column " + at.getColumnNr() + ": ")
                    + (cutOff
                            ? "the file ends before its JSON does; it may have been cut off"
                            : "not JSON: " + Refusal.printable(cause)));
        }
    }

    private Node value(String name, int depth) throws IOException {
        int line = parser.currentTokenLocation().getLineNr();
        if (depth > Limits.NESTING || ++values > Limits.VALUES) {
            throw Refusal.invalid("line " + line + ": over the limit of "
                    + (depth > Limits.NESTING ? Limits.NESTING + " levels of nesting" : Limits.VALUES + " values"));
        }
        take(VALUE_BYTES, line);
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            List<Node> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(value(name, depth + 1));
            }
            return new Node(name, line, List.copyOf(items));
        } else if (parser.currentToken() != JsonToken.START_OBJECT) {
            take(STRING_BYTES + 2L * parser.getTextLength(), line);
            return new Node(name, line, parser.getText());
        }
        Map<String, Node> fields = new HashMap<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String key = parser.currentName().strip().toLowerCase(Locale.ROOT);
            if (parser.nextToken() != JsonToken.VALUE_NULL) {
                take((fields.isEmpty() ? MAP_BYTES : 0) + ENTRY_BYTES + 2L * key.length(), line);
                Node field = value(key, depth + 1);
                // Only a key that is looked up is an error to repeat: people repeat "comment".
                fields.merge(key, field, (_, second) -> second.asRepeated());
            }
        }
        return new Node(name, line, fields.isEmpty() ? Map.of() : fields);
    }

    private void take(long bytes, int line) {
        heapBytes += bytes;
        if (heapBytes > Runtime.getRuntime().maxMemory() / 4) {
            throw Refusal.invalid("line " + line + ": reading it would take over a quarter of the heap, which has "
                    + (Runtime.getRuntime().maxMemory() >> 20)
                    + " MiB; if the file is meant to be so large, raise -Xmx");
        }
    }
}
